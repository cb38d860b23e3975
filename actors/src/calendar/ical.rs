//! iCalendar (RFC 5545): the busy times in a server's events, and our meetings as its events.

use calcard::{
    common::{PartialDateTime, timezone::Tz},
    icalendar::{
        ICalendar, ICalendarComponent as Component, ICalendarComponentType as Kind,
        ICalendarProperty as Property, ICalendarStatus, ICalendarTransparency, dates::TimeOrDelta,
    },
};
use jiff::tz::TimeZone;

use super::{
    dav::Trouble,
    wall_clock::{self, WallClock, first_time, is_event},
};
use crate::{
    policy::limits::DAY,
    store::CalendarEntry,
    wire::{calendar::Interval, time::Timestamp},
};

/// The most occurrences that one answer may stand for, counted from the start of each series.
const MOST_OCCURRENCES: usize = 200_000;

pub(super) const UNREADABLE: Trouble =
    Trouble::Unreadable("one of its events cannot be understood");

/// The times in or across `window` that `objects` take. An all-day event, or one with no zone, is
/// in the owner's `zone`.
pub fn busy<'a>(
    objects: impl Iterator<Item = &'a String>,
    zone: &TimeZone,
    window: Interval,
) -> Result<Vec<Interval>, Trouble> {
    let (mut busy, mut budget) = (Vec::new(), MOST_OCCURRENCES);
    for object in objects {
        let mut calendar = ICalendar::parse(object).map_err(|_| UNREADABLE)?;
        let clock = WallClock::adopt(&mut calendar, zone, window.end + DAY * 2)?;
        calendar.components.iter_mut().for_each(tidy);
        keep_first_occurrence(&mut calendar);
        let expanded = calendar.expand_dates(Tz::Floating, budget);
        // It stops at the budget without saying so, and excluded occurrences count too.
        let excluded =
            calendar.components.iter().flat_map(|event| event.properties(&Property::Exdate));
        let spent = expanded.events.len() + excluded.map(|entry| entry.values.len()).sum::<usize>();
        budget = budget
            .checked_sub(spent + 1)
            .ok_or(Trouble::Unreadable("its events repeat too often"))?;
        if !expanded.errors.is_empty() {
            return Err(UNREADABLE);
        }
        for occurrence in expanded.events {
            let first = occurrence.start.timestamp();
            let start = clock.instant(first).ok_or(UNREADABLE)?;
            // Days go by the clock, and hours as they pass.
            let end = match occurrence.end {
                TimeOrDelta::Time(end) => clock.instant(end.timestamp()),
                TimeOrDelta::Delta(length) if length.num_seconds() % wall_clock::DAY == 0 => {
                    clock.instant(first + length.num_seconds())
                }
                TimeOrDelta::Delta(length) => Some(start + length.to_std().unwrap_or_default()),
            };
            let block = Interval { start, end: end.ok_or(UNREADABLE)? };
            if takes_time(&calendar.components[occurrence.comp_id as usize])
                && block.overlaps(window)
            {
                busy.push(block);
            }
        }
    }
    busy.sort_unstable();
    busy.dedup();
    Ok(busy)
}

/// Drops what would make the library lose an occurrence.
fn tidy(event: &mut Component) {
    // It matches a moved occurrence to its series only if the two have the same sequence number.
    event.entries.retain(|entry| entry.name != Property::Sequence);
    // Some programs write an event of one day as ending on that day.
    let day = first_time(event, &Property::Dtstart).filter(|start| !start.has_time());
    if day.is_some() && day == first_time(event, &Property::Dtend) {
        event.entries.retain(|entry| entry.name != Property::Dtend);
    }
}

/// Adds a series' start to its dates, unless it was moved or removed. Calendars show it even if it
/// does not fit the rule, and the library would not.
fn keep_first_occurrence(calendar: &mut ICalendar) {
    let is_series = |event: &Component| is_event(event) && event.has_property(&Property::Rrule);
    let Some(series) = calendar.components.iter().position(is_series) else { return };
    let Some(start) = first_time(&calendar.components[series], &Property::Dtstart).cloned() else {
        return;
    };
    let is_excepted = (calendar.components.iter().flat_map(|event| &event.entries))
        .filter(|entry| matches!(entry.name, Property::Exdate | Property::RecurrenceId))
        .flat_map(|entry| &entry.values)
        .any(|value| value.as_partial_date_time() == Some(&start));
    if !is_excepted {
        calendar.components[series].add_property(Property::Rdate, start);
    }
}

fn takes_time(event: &Component) -> bool {
    let is_an_instant = first_time(event, &Property::Dtstart)
        .is_some_and(PartialDateTime::has_time)
        && !event.has_property(&Property::Dtend)
        && !event.has_property(&Property::Duration);
    is_event(event)
        && !is_an_instant
        && event.status() != Some(&ICalendarStatus::Cancelled)
        && event.transparency() != Some(&ICalendarTransparency::Transparent)
}

/// `entry` as an iCalendar object. Its times are in UTC, which no change of clocks moves.
pub fn object(entry: &CalendarEntry, now: Timestamp) -> String {
    let utc =
        |time: Timestamp| PartialDateTime::from_utc_timestamp(time.as_millis().div_euclid(1000));
    let mut event = Component::new(Kind::VEvent);
    event.add_uid(&entry.id.to_string());
    event.add_dtstamp(utc(now));
    event.add_property(Property::Dtstart, utc(entry.starts_at));
    event.add_property(Property::Dtend, utc(entry.ends_at));
    for (property, text) in
        [(Property::Summary, &entry.title), (Property::Location, &entry.location)]
    {
        if let Some(text) = text {
            let lines = text.replace("\r\n", "\n").replace('\r', "\n");
            event.add_property(
                property,
                lines.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), " "),
            );
        }
    }
    let mut root = Component { component_ids: vec![1], ..Component::new(Kind::VCalendar) };
    root.add_property(Property::Version, "2.0");
    root.add_property(Property::Prodid, "-//Bot Social//EN");
    ICalendar { components: vec![root, event] }.to_string()
}
