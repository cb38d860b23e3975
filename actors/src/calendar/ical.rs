//! iCalendar (RFC 5545): the busy times in a server's events, and our meetings as its events.

use calcard::{
    common::{PartialDateTime, timezone::Tz},
    icalendar::{
        ICalendar, ICalendarComponent as Component, ICalendarComponentType as Kind,
        ICalendarProperty as Property, ICalendarStatus, ICalendarTransparency, ICalendarValue,
        dates::TimeOrDelta,
    },
};
use chrono::DateTime;
use jiff::tz::{Offset, TimeZone};

use super::dav::Trouble;
use crate::{
    policy::limits::DAY,
    store::CalendarEntry,
    wire::{calendar::Interval, time::Timestamp},
};

/// The most occurrences that one answer may stand for, counted from the start of each series.
const MOST_OCCURRENCES: usize = 200_000;

const UNREADABLE: Trouble = Trouble::Unreadable("one of its events cannot be understood");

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
        let zones = zones_of(&calendar)?;
        for (event, own_zone) in calendar.components.iter_mut().zip(&zones) {
            prepare(event, *own_zone, window.end + DAY * 2)?;
        }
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
            let index = occurrence.comp_id as usize;
            let end = match occurrence.end {
                TimeOrDelta::Time(end) => Some(end),
                TimeOrDelta::Delta(length) => occurrence.start.checked_add_signed(length),
            };
            // The library also leaves floating a time that a change of clocks skips or repeats.
            let own_zone = zones[index].name().and_then(|name| TimeZone::get(&name).ok());
            let place =
                |time: Option<DateTime<Tz>>| instant(time?, own_zone.as_ref().unwrap_or(zone));
            let (start, end) = place(Some(occurrence.start)).zip(place(end)).ok_or(UNREADABLE)?;
            let block = Interval { start, end };
            if takes_time(&calendar.components[index]) && block.overlaps(window) {
                busy.push(block);
            }
        }
    }
    Ok(busy)
}

/// The zone in which each component starts. One that is not known could be hours off, so it is refused.
fn zones_of(calendar: &ICalendar) -> Result<Vec<Tz>, Trouble> {
    let resolver = calendar.build_tz_resolver();
    let zone = |component: &Component| match component
        .property(&Property::Dtstart)
        .and_then(|start| start.tz_id())
    {
        Some(name) => resolver
            .resolve(name)
            .ok_or(Trouble::Unreadable("one of its events is in an unknown time zone")),
        None => Ok(Tz::Floating),
    };
    calendar.components.iter().map(zone).collect()
}

/// Puts an event in the terms in which the library expands it rightly, and no further than `horizon`.
fn prepare(event: &mut Component, zone: Tz, horizon: Timestamp) -> Result<(), Trouble> {
    // It matches a moved occurrence to its series only if the two have the same sequence number.
    event.entries.retain(|entry| entry.name != Property::Sequence);
    for value in event.properties_mut(&Property::Rrule).flat_map(|entry| &mut entry.values) {
        let ICalendarValue::RecurrenceRule(rule) = value else { return Err(UNREADABLE) };
        let horizon = horizon.as_millis() / 1000;
        // It compares UNTIL, which is in UTC, with times on the event's own clock.
        let until = rule.until.as_ref().map(|until| {
            let last = until
                .to_date_time_with_tz(zone)
                .ok_or(UNREADABLE)?
                .with_timezone(&zone)
                .naive_local()
                .and_utc()
                .timestamp();
            Ok::<_, Trouble>(if until.has_time() { last } else { last + 86_399 })
        });
        rule.until = Some(PartialDateTime::from_naive_timestamp(
            until.transpose()?.unwrap_or(horizon).min(horizon),
        ));
    }
    Ok(())
}

fn instant(time: DateTime<Tz>, zone: &TimeZone) -> Option<Timestamp> {
    let as_if_exact = jiff::Timestamp::from_second(time.timestamp()).ok()?;
    let is_floating = time.timezone().is_floating();
    Some(
        if is_floating {
            zone.to_timestamp(Offset::UTC.to_datetime(as_if_exact)).ok()?
        } else {
            as_if_exact
        }
        .into(),
    )
}

fn takes_time(event: &Component) -> bool {
    let start = event
        .property(&Property::Dtstart)
        .and_then(|start| start.values.first()?.as_partial_date_time());
    let is_an_instant = start.is_some_and(PartialDateTime::has_time)
        && !event.has_property(&Property::Dtend)
        && !event.has_property(&Property::Duration);
    event.component_type == Kind::VEvent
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
            event.add_property(property, text.replace(char::is_control, " "));
        }
    }
    let mut root = Component { component_ids: vec![1], ..Component::new(Kind::VCalendar) };
    root.add_property(Property::Version, "2.0");
    root.add_property(Property::Prodid, "-//Bot Social//EN");
    ICalendar { components: vec![root, event] }.to_string()
}
