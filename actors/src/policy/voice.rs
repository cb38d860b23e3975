//! The pace and the loops of one Bot in one room. Nobody else's lines count against it.

use std::{collections::VecDeque, num::NonZeroU32, time::Duration};

use super::{
    limits::{self, DAY, MINUTE},
    loops::{MEMORY, Trace},
};
use crate::wire::time::Timestamp;

/// For how long saying the same again is a repeat.
const REPEAT_SPAN: Duration = Duration::from_mins(5);

/// How far back any line matters.
pub const HORIZON: Duration = DAY;

/// A Bot's lines of the last minute, and the few before them, oldest first.
#[derive(Debug, Default)]
pub struct Voice(VecDeque<(Timestamp, Trace)>);

impl FromIterator<(Timestamp, Trace)> for Voice {
    fn from_iter<I: IntoIterator<Item = (Timestamp, Trace)>>(lines: I) -> Self {
        Self(lines.into_iter().collect())
    }
}

/// Given the times of a Bot's lines from the newest back, says whether each still matters.
pub fn matters(now: Timestamp) -> impl FnMut(Timestamp) -> bool {
    let mut older = 0;
    move |at| {
        older += usize::from(at + MINUTE <= now);
        older <= MEMORY
    }
}

impl Voice {
    /// Whether it has drafted `limit` lines in the last minute.
    pub fn is_spent(&self, limit: NonZeroU32, now: Timestamp) -> bool {
        limits::is_full(self.0.len() - self.older_than_a_minute(now), limit)
    }

    /// Whether `next` repeats one of its last lines, or is its fourth pleasantry in a row.
    pub fn loops_with(&self, next: Trace, now: Timestamp) -> bool {
        let last = |span| self.0.iter().rev().take(MEMORY).filter(move |(at, _)| *at + span > now);
        last(REPEAT_SPAN).any(|(_, earlier)| next.repeats(*earlier))
            || next.is_small_talk()
                && last(HORIZON).filter(|(_, line)| line.is_small_talk()).count() == MEMORY
    }

    /// Adds its newest line.
    pub fn push(&mut self, trace: Trace, now: Timestamp) {
        self.0.drain(..self.older_than_a_minute(now).saturating_sub(MEMORY));
        self.0.push_back((now, trace));
    }

    /// Forgets a line that was refused after all.
    pub fn take_back(&mut self, trace: Trace, at: Timestamp) {
        if let Some(index) = self.0.iter().rposition(|line| *line == (at, trace)) {
            self.0.remove(index);
        }
    }

    /// Whether it has drafted anything after `since`.
    pub fn has_spoken(&self, since: Timestamp) -> bool {
        self.0.back().is_some_and(|(at, _)| *at > since)
    }

    fn older_than_a_minute(&self, now: Timestamp) -> usize {
        self.0.partition_point(|(at, _)| *at + MINUTE <= now)
    }
}
