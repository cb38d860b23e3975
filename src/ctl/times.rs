//! Times as the owner reads and types them.

use anyhow::{Context, Result, anyhow};
use clap::Args;
use jiff::{ZonedDateTime, civil::DateTime, tz::TimeZone};

use crate::client::{Timestamp, api::Interval};

/// The owner's time zone, unless it could not be read.
#[derive(Debug)]
pub struct Zone(Option<TimeZone>);

impl Zone {
    pub fn named(name: Option<&str>) -> Self {
        Self(name.and_then(|name| TimeZone::get(name).ok()))
    }

    pub fn name(&self) -> &str {
        self.0.as_ref().and_then(TimeZone::iana_name).unwrap_or("UTC")
    }

    /// Such as `Tue 5 Jan 2027 10:30 CET`.
    pub fn show(&self, time: Timestamp) -> String {
        let zone = self.0.as_ref().unwrap_or(&TimeZone::UTC).clone();
        time.in_zone(&zone).strftime("%a %-d %b %Y %H:%M %Z").to_string()
    }

    pub fn show_span(&self, Interval { start, end }: Interval) -> String {
        format!("{} to {}", self.show(start), self.show(end))
    }

    /// The time that `text` gives for `option`. With no offset, it is on the owner's clock.
    pub fn read(&self, option: &str, text: &str) -> Result<Timestamp> {
        let text = &tidy(text);
        if text.contains('[') {
            let zoned = text
                .parse::<ZonedDateTime>()
                .with_context(|| format!("{option}: cannot read `{text}`"))?;
            return Ok(zoned.timestamp().into());
        }
        if let Ok(time) = text.parse() {
            return Ok(time);
        }
        let wall_clock: DateTime = text.parse().map_err(|_| {
            anyhow!("{option}: cannot read `{text}`; write it as 2027-01-05T09:30 or 2027-01-05T09:30+01:00")
        })?;
        let zone = self.0.as_ref().with_context(|| {
            format!("{option}: add an offset such as Z, since the owner's time zone cannot be read")
        })?;
        let time = zone.to_ambiguous_timestamp(wall_clock).unambiguous().map_err(|_| {
            anyhow!("{option}: the clocks of {} skip or repeat {text}; add an offset", self.name())
        })?;
        Ok(time.into())
    }
}

/// `text` with two digits for its hour, and with its offset joined on.
fn tidy(text: &str) -> String {
    let text = text.trim();
    let Some((date, rest)) = text.split_once(['T', 't', ' ']) else { return text.to_owned() };
    let time: String = rest.split_whitespace().collect();
    let utc = ["UTC", "utc", "GMT", "gmt"].into_iter().find_map(|name| time.strip_suffix(name));
    let pad = if time.find(':') == Some(1) { "0" } else { "" };
    format!("{date}T{pad}{}", utc.map_or_else(|| time.clone(), |time| format!("{time}Z")))
}

/// A start and an end, as they were typed.
#[derive(Debug, Args)]
pub struct Span {
    /// Such as 2027-01-05T09:30. With no offset, it is in the owner's time zone.
    #[arg(long, value_name = "TIME")]
    start: String,
    /// In the same form.
    #[arg(long, value_name = "TIME")]
    end: String,
}

impl Span {
    pub fn of(start: Option<String>, end: Option<String>) -> Option<Self> {
        Some(Self { start: start?, end: end? })
    }

    pub fn read(&self, zone: &Zone) -> Result<Interval> {
        Ok(Interval {
            start: zone.read("--start", &self.start)?,
            end: zone.read("--end", &self.end)?,
        })
    }
}
