//! Instants and time zones.

use std::{
    fmt,
    ops::{Add, Sub},
    str::FromStr,
    time::Duration,
};

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use jiff::tz::TimeZone;

use super::{
    error::{Code, Error, Result},
    string_form,
};

/// An instant with millisecond precision, written in UTC as `2027-01-05T09:30:00.000Z`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::BigInt)]
pub struct Timestamp(i64);

impl Timestamp {
    /// Later than anything that will happen.
    pub const NEVER: Self = Self(i64::MAX);

    /// From milliseconds since the Unix epoch.
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    /// Milliseconds since the Unix epoch.
    pub const fn as_millis(self) -> i64 {
        self.0
    }

    /// The time from `earlier` to this instant; zero if it is not earlier.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).max(0).unsigned_abs())
    }

    /// Midnight UTC on the Monday of this instant's week.
    pub fn start_of_week(self) -> Self {
        const DAY: i64 = 86_400_000;
        // The epoch was a Thursday.
        Self(self.0 - (self.0 + 3 * DAY).rem_euclid(7 * DAY))
    }

    /// This instant in UTC, in a `strftime` format.
    pub fn format(self, format: &str) -> String {
        self.exact().strftime(format).to_string()
    }

    /// This instant on the clocks of `zone`.
    pub fn in_zone(self, zone: &TimeZone) -> jiff::ZonedDateTime {
        self.exact().to_zoned_datetime(zone.clone())
    }

    /// Such as `Tue 5 Jan 2027, 10:30 (Europe/Paris)`.
    pub(crate) fn for_people(self, zone: &TimeZone) -> String {
        self.in_zone(zone).strftime("%a %-d %b %Y, %H:%M (%Q)").to_string()
    }

    /// The first multiple of `step` since the epoch that is not before this instant.
    pub(crate) fn round_up(self, step: Duration) -> Self {
        Self(self.0.saturating_add((-self.0).rem_euclid(millis(step))))
    }

    fn exact(self) -> jiff::Timestamp {
        jiff::Timestamp::from_millisecond(self.0).unwrap_or(jiff::Timestamp::MAX)
    }
}

impl From<jiff::Timestamp> for Timestamp {
    fn from(exact: jiff::Timestamp) -> Self {
        Self(exact.as_millisecond())
    }
}

fn millis(span: Duration) -> i64 {
    span.as_millis().try_into().unwrap_or(i64::MAX)
}

impl Add<Duration> for Timestamp {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self(self.0.saturating_add(millis(span)))
    }
}

impl Sub<Duration> for Timestamp {
    type Output = Self;

    fn sub(self, span: Duration) -> Self {
        Self(self.0.saturating_sub(millis(span)))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", self.exact())
    }
}

impl FromStr for Timestamp {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let exact = text.trim().parse::<jiff::Timestamp>();
        exact
            .map(Self::from)
            .map_err(|_| "expected a date, time and offset, such as 2027-01-05T09:30:00Z")
    }
}

string_form!(Timestamp, { "type": "string", "format": "date-time" });

/// The IANA name of the zone that `text` names, in its usual spelling.
pub fn zone_name(text: &str) -> Result<String> {
    let zone = jiff::tz::db().get(text.trim()).ok();
    zone.and_then(|zone| zone.iana_name().map(str::to_owned)).ok_or_else(|| {
        Code::InvalidTimezone.because("timezone: give an IANA name, such as Europe/Paris or UTC")
    })
}

/// The zone with a name that [`zone_name`] gave.
pub fn zone(name: &str) -> Result<TimeZone> {
    TimeZone::get(name).map_err(Error::internal)
}

/// The name of this machine's zone, or `UTC` if it has none.
pub fn system_zone_name() -> String {
    TimeZone::system().iana_name().unwrap_or("UTC").to_owned()
}

/// The minutes since midnight that `H:MM` or `HH:MM` stands for. `24:00` is the day's end.
pub fn minute_of_day(text: &str) -> Option<u16> {
    let (hours, minutes) = text.split_once(':')?;
    let number = |digits: &str| {
        digits.parse::<u16>().ok().filter(|_| digits.bytes().all(|digit| digit.is_ascii_digit()))
    };
    let (hour, minute) = (
        number(hours).filter(|_| hours.len() <= 2)?,
        number(minutes).filter(|_| minutes.len() == 2)?,
    );
    Some(hour * 60 + minute).filter(|total| minute < 60 && *total <= 24 * 60)
}
