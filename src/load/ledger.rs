//! The check that every acknowledged line arrived once and in order.

use std::ops::RangeInclusive;

use serde::Serialize;

/// What a sender knows of one of its lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// The server said that it was delivered, so it must arrive.
    Acknowledged,
    /// The server refused or held it, so it must not arrive.
    Refused,
    /// No answer settled it, so it may arrive, and at any point.
    Unknown,
}

/// The lines of one sender that one client received, in the order of arrival.
#[derive(Debug, Clone, Default)]
pub struct Arrivals {
    /// Lines that follow each other share a run, so a sound client takes almost no memory.
    runs: Vec<RangeInclusive<u32>>,
}

/// The ways in which deliveries departed from the acknowledgements.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Faults {
    /// Acknowledged, and never received.
    pub missing: u64,
    /// Received again.
    pub repeated: u64,
    /// Received after a later line of the same sender.
    pub out_of_order: u64,
    /// Received, though refused or never sent.
    pub unexpected: u64,
}

impl Arrivals {
    /// Notes that the sender's `nth` line has come.
    pub fn push(&mut self, nth: u32) {
        match self.runs.last_mut() {
            Some(run) if run.end().checked_add(1) == Some(nth) => *run = *run.start()..=nth,
            _ => self.runs.push(nth..=nth),
        }
    }

    /// How many of the sender's lines it takes to reach the latest that has come.
    pub(super) fn reach(&self) -> usize {
        self.runs.iter().map(|run| *run.end() as usize + 1).max().unwrap_or(0)
    }
}

impl Faults {
    /// Adds how `arrivals` departs from the `fates` of the sender's lines.
    pub fn add(&mut self, fates: &[Fate], arrivals: &Arrivals) {
        let (mut seen, mut latest) = (vec![false; fates.len()], 0);
        for nth in arrivals.runs.iter().cloned().flatten().map(|nth| nth as usize) {
            match fates.get(nth) {
                None | Some(Fate::Refused) => self.unexpected += 1,
                Some(_) if std::mem::replace(&mut seen[nth], true) => self.repeated += 1,
                Some(Fate::Acknowledged) if nth < latest => self.out_of_order += 1,
                Some(_) => latest = latest.max(nth),
            }
        }
        let is_missing = |(fate, seen): &(&Fate, bool)| **fate == Fate::Acknowledged && !seen;
        self.missing += fates.iter().zip(seen).filter(is_missing).count() as u64;
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
