//! The hours in which an owner is not told of new cards.

use std::{fmt, str::FromStr};

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use jiff::{civil::Time, tz::TimeZone};

use crate::wire::time::{Timestamp, minute_of_day};

/// From `start` up to but not including `end`, on the owner's own clock. It may cross midnight.
#[derive(Debug, Clone, Copy, AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
pub struct QuietHours {
    start: Time,
    end: Time,
}

impl QuietHours {
    /// The hours between two different times of day.
    pub fn new(start: &str, end: &str) -> Option<Self> {
        let time = |text: &str| {
            let minute = minute_of_day(text.trim())?;
            Time::new((minute / 60).try_into().ok()?, (minute % 60).try_into().ok()?, 0, 0).ok()
        };
        Some(Self { start: time(start)?, end: time(end)? }).filter(|hours| hours.start != hours.end)
    }

    /// The start and the end, as `HH:MM`.
    pub fn bounds(self) -> (String, String) {
        [self.start, self.end].map(|time| time.strftime("%H:%M").to_string()).into()
    }

    /// When the quiet ends, if it is quiet `now` in the IANA zone `zone`.
    pub fn until(self, zone: &str, now: Timestamp) -> Option<Timestamp> {
        let zone = TimeZone::get(zone).ok()?;
        let local = zone.to_datetime(jiff::Timestamp::from_millisecond(now.as_millis()).ok()?);
        let (started, ended) = (local.time() >= self.start, local.time() >= self.end);
        let is_quiet = if self.start < self.end { started && !ended } else { started || !ended };
        let day = if ended { local.date().tomorrow().ok()? } else { local.date() };
        // When clocks go back the end comes twice, and the first may have passed.
        let end = zone.to_ambiguous_timestamp(day.to_datetime(self.end));
        let ends = [end.compatible(), end.later()].into_iter().flatten();
        ends.map(|end| Timestamp::from_millis(end.as_millisecond()))
            .find(|end| is_quiet && *end > now)
    }
}

impl fmt::Display for QuietHours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (start, end) = self.bounds();
        write!(f, "{start}-{end}")
    }
}

impl FromStr for QuietHours {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('-')
            .and_then(|(start, end)| Self::new(start, end))
            .ok_or("expected HH:MM-HH:MM")
    }
}
