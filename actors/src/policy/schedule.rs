//! What a friend may see of a calendar, and when two owners could meet.

use std::time::Duration;

use jiff::{
    ToSpan,
    civil::{Date, Weekday},
    tz::TimeZone,
};

use super::limits::{DAY, MINUTE};
use crate::wire::{
    calendar::Interval,
    capability::Scope,
    time::{Timestamp, minute_of_day},
};

const MOST_SUGGESTIONS: usize = 5;
const GRID: Duration = MINUTE.saturating_mul(30);

/// The same stretch of each day, in minutes from midnight on one owner's clock.
#[derive(Debug, Clone)]
pub struct Hours {
    zone: TimeZone,
    from: u16,
    to: u16,
}

impl Hours {
    /// From 09:00 to 18:00.
    pub fn working(zone: TimeZone) -> Self {
        Self { zone, from: 9 * 60, to: 18 * 60 }
    }

    /// Each day's stretch that can touch `window`, following daylight saving.
    fn days(&self, window: Interval) -> impl Iterator<Item = (Date, Interval)> {
        let [first, last] = [window.start, window.end].map(|time| time.in_zone(&self.zone).date());
        let at = |day: Date, minutes: u16| {
            let local = day.at(0, 0, 0, 0).checked_add(i32::from(minutes).minutes()).ok()?;
            self.zone.to_timestamp(local).ok().map(Timestamp::from)
        };
        let days = first.series(1.day()).take_while(move |day| *day <= last);
        days.filter_map(move |day| {
            Some((day, Interval { start: at(day, self.from)?, end: at(day, self.to)? }))
        })
    }

    fn on_weekdays(&self, window: Interval) -> Vec<Interval> {
        let weekdays = self
            .days(window)
            .filter(|(day, _)| !matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday));
        weekdays.map(|(_, stretch)| stretch).collect()
    }
}

/// The part of a calendar that a grant lays open to one question.
#[derive(Debug, Clone)]
pub struct Opening {
    pub window: Interval,
    hours: Option<Hours>,
}

impl Opening {
    /// What `scope` allows of `asked`, for an owner in `zone`. It never reaches into the past.
    pub fn new(scope: &Scope, zone: TimeZone, asked: Interval, now: Timestamp) -> Self {
        let start = asked.start.max(now).min(asked.end);
        let horizon =
            scope.window_days.map_or(Timestamp::NEVER, |days| now + DAY * days.get().into());
        let hours = scope.hours.as_deref().map(|hours| {
            let bounds = hours
                .split_once('-')
                .and_then(|(from, to)| minute_of_day(from).zip(minute_of_day(to)));
            let (from, to) = bounds.unwrap_or_default();
            Hours { zone, from, to }
        });
        Self { window: Interval { start, end: asked.end.min(horizon).max(start) }, hours }
    }

    fn stretches(&self) -> Vec<Interval> {
        match &self.hours {
            Some(hours) => hours
                .days(self.window)
                .filter_map(|(_, stretch)| stretch.within(self.window))
                .collect(),
            None => vec![self.window],
        }
    }

    /// What is left of it beside `busy`, which is in order.
    pub fn free(&self, busy: &[Interval]) -> Vec<Interval> {
        let mut free = Vec::new();
        for stretch in self.stretches() {
            let mut start = stretch.start;
            for block in busy.iter().filter_map(|block| block.within(stretch)) {
                free.push(Interval { start, end: block.start });
                start = start.max(block.end);
            }
            free.push(Interval { start, end: stretch.end });
        }
        free.retain(|stretch| stretch.start < stretch.end);
        free
    }

    /// The pieces of `busy` that lie in it, in order. With hours, that is one for each local day.
    pub fn cut(&self, busy: &[Interval]) -> Vec<Interval> {
        let mut pieces: Vec<_> = self
            .stretches()
            .iter()
            .flat_map(|open| busy.iter().filter_map(|block| block.within(*open)))
            .collect();
        pieces.sort_unstable();
        pieces
    }
}

/// The first slots of this `length` in `window` that start on a half hour and not before `now`,
/// lie in the asker's working hours and in what the `peer` has laid open, and avoid all that is `busy`.
pub fn suggest(
    window: Interval,
    length: Duration,
    own: &Hours,
    peer: Option<&Opening>,
    busy: &[Interval],
    now: Timestamp,
) -> Vec<Interval> {
    let bounds = peer.map_or(window, |peer| peer.window);
    let hours = peer.and_then(|peer| peer.hours.as_ref()).into_iter().chain([own]);
    let allowed: Vec<_> = hours.map(|hours| hours.on_weekdays(window)).collect();
    let starts = std::iter::successors(Some(bounds.start.max(now).round_up(GRID)), |start| {
        Some(*start + GRID)
    });
    starts
        .map(|start| Interval { start, end: start + length })
        .take_while(|slot| slot.end <= bounds.end)
        .filter(|slot| allowed.iter().all(|days| days.iter().any(|day| day.contains(*slot))))
        .filter(|slot| !busy.iter().any(|block| block.overlaps(*slot)))
        .take(MOST_SUGGESTIONS)
        .collect()
}
