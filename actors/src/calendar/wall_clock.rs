//! Putting all the times of an iCalendar object on one wall clock.
//!
//! The library expands a series rightly only if none of its times has a zone. Otherwise it takes UTC
//! for local time, subtracts times of different zones, and fails in an hour that the clocks skip.

use std::collections::HashMap;

use calcard::{
    common::{PartialDateTime, timezone::Tz},
    icalendar::{
        ICalendar, ICalendarComponent as Component, ICalendarComponentType as Kind,
        ICalendarEntry as Entry, ICalendarParameterName as Parameter, ICalendarPeriod as Period,
        ICalendarProperty as Property, ICalendarValue as Value,
    },
};
use jiff::tz::{Offset, TimeZone};

use super::{dav::Trouble, ical::UNREADABLE};
use crate::wire::time::Timestamp;

/// A reading of a wall clock, as seconds since it read 1970-01-01 00:00.
pub type Reading = i64;

pub const DAY: Reading = 86_400;

const TIMES: [Property; 5] =
    [Property::Dtstart, Property::Dtend, Property::Exdate, Property::Rdate, Property::RecurrenceId];

/// The clock on which an object's series repeats.
pub struct WallClock(TimeZone);

impl WallClock {
    /// Rewrites the events of `calendar` as readings of their series' clock, and ends each series by
    /// `horizon`. One with no zone goes by the clock of `home`.
    pub fn adopt(
        calendar: &mut ICalendar,
        home: &TimeZone,
        horizon: Timestamp,
    ) -> Result<Self, Trouble> {
        let zones = named_zones(calendar)?;
        let events = calendar.components.iter().filter(|event| is_event(event));
        let series = events.min_by_key(|event| event.has_property(&Property::RecurrenceId));
        let own = series.and_then(|series| {
            let name = series.property(&Property::Dtstart)?.tz_id();
            zone_of(first_time(series, &Property::Dtstart)?, name.map(|name| &zones[name]))
        });
        let clock = Self(own.unwrap_or_else(|| home.clone()));
        for event in calendar.components.iter_mut().filter(|event| is_event(event)) {
            for entry in event.entries.iter_mut().filter(|entry| TIMES.contains(&entry.name)) {
                clock.rewrite(entry, &zones).ok_or(UNREADABLE)?;
            }
            clock.bound(event, horizon).ok_or(UNREADABLE)?;
        }
        Ok(clock)
    }

    /// When it shows `reading`: the first time if it does so twice, and just after a skipped hour.
    pub fn instant(&self, reading: Reading) -> Option<Timestamp> {
        let shown = Offset::UTC.to_datetime(jiff::Timestamp::from_second(reading).ok()?);
        Some(self.0.to_timestamp(shown).ok()?.into())
    }

    fn reading_at(&self, instant: Timestamp) -> Reading {
        instant.as_millis().div_euclid(1000)
            + Reading::from(instant.in_zone(&self.0).offset().seconds())
    }

    /// What it shows at `time`, whose entry may have `named` a zone.
    fn reading_of(&self, time: &PartialDateTime, named: Option<&TimeZone>) -> Option<Reading> {
        let reading = time.to_date_time()?.date_time.and_utc().timestamp();
        match zone_of(time, named).filter(|zone| *zone != self.0) {
            Some(zone) => Some(self.reading_at(Self(zone).instant(reading)?)),
            None => Some(reading),
        }
    }

    fn rewrite(&self, entry: &mut Entry, zones: &HashMap<String, TimeZone>) -> Option<()> {
        let named = entry.tz_id().map(|name| &zones[name]);
        entry.params.retain(|parameter| parameter.name != Parameter::Tzid);
        let times = entry.values.iter_mut().flat_map(|value| match value {
            Value::PartialDateTime(time) => vec![&mut **time],
            Value::Period(Period::Range { start, end }) => vec![start, end],
            Value::Period(Period::Duration { start, .. }) => vec![start],
            _ => Vec::new(),
        });
        for time in times.filter(|time| time.has_time()) {
            *time = PartialDateTime::from_naive_timestamp(self.reading_of(time, named)?);
        }
        Some(())
    }

    /// Gives each rule an end on this clock. The library refuses one that is before the start.
    fn bound(&self, event: &mut Component, horizon: Timestamp) -> Option<()> {
        let Some(start) = first_time(event, &Property::Dtstart) else { return Some(()) };
        let (start, horizon) = (self.reading_of(start, None)?, self.reading_at(horizon));
        for value in event.properties_mut(&Property::Rrule).flat_map(|entry| &mut entry.values) {
            let Value::RecurrenceRule(rule) = value else { return None };
            let last = match &rule.until {
                Some(until) if until.has_time() => self.reading_of(until, None)?,
                Some(day) => self.reading_of(day, None)? + DAY - 1,
                None => horizon,
            };
            rule.until = Some(PartialDateTime::from_naive_timestamp(last.min(horizon).max(start)));
        }
        Some(())
    }
}

pub fn is_event(component: &Component) -> bool {
    component.component_type == Kind::VEvent
}

pub fn first_time<'a>(event: &'a Component, property: &Property) -> Option<&'a PartialDateTime> {
    event.property(property)?.values.first()?.as_partial_date_time()
}

fn fixed(seconds: i32) -> Option<TimeZone> {
    Offset::from_seconds(seconds).ok().map(TimeZone::fixed)
}

/// The zone that `time` is in. A date, or a floating time, is in none.
fn zone_of(time: &PartialDateTime, named: Option<&TimeZone>) -> Option<TimeZone> {
    match time.to_date_time().filter(|_| time.has_time())?.offset {
        Some(offset) => fixed(offset.local_minus_utc()),
        None => named.cloned(),
    }
}

/// Each zone that the events name. One that is not known could be hours off, so it is refused.
fn named_zones(calendar: &ICalendar) -> Result<HashMap<String, TimeZone>, Trouble> {
    let resolver = calendar.build_tz_resolver();
    let known = |name: &str| {
        let zone = match resolver.resolve(name)? {
            Tz::Tz(zone) => TimeZone::get(zone.name()).ok()?,
            Tz::Fixed(offset) => fixed(offset.local_minus_utc())?,
            Tz::Floating => return None,
        };
        Some((name.to_owned(), zone))
    };
    let entries =
        calendar.components.iter().filter(|event| is_event(event)).flat_map(|event| &event.entries);
    let names = entries.filter(|entry| TIMES.contains(&entry.name)).filter_map(Entry::tz_id);
    names
        .map(known)
        .collect::<Option<_>>()
        .ok_or(Trouble::Unreadable("one of its events is in an unknown time zone"))
}
