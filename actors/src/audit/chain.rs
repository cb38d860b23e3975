//! Linking records, and checking their links.

use crate::wire::{
    canonical,
    error::Result,
    fact::{Chained, Record},
};

/// What a check of the whole chain found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Integrity {
    Whole,
    /// This is the first record that is missing, altered or out of place.
    BrokenAt(i64),
}

/// The end of a chain.
#[derive(Debug, Clone)]
pub(super) struct Tip {
    pub seq: i64,
    pub hash: String,
}

impl Default for Tip {
    fn default() -> Self {
        Self { seq: 0, hash: "0".repeat(64) }
    }
}

impl Tip {
    /// Adds `record` to the chain.
    pub fn link(&mut self, mut record: Record) -> Result<Chained> {
        self.seq += 1;
        record.seq = self.seq;
        record.owners.sort_unstable();
        record.owners.dedup();
        let hash = canonical::chained_digest(&self.hash, &record)?;
        Ok(Chained { record, prev_hash: std::mem::replace(&mut self.hash, hash.clone()), hash })
    }

    /// Moves on to `next` if it is the record that must come next.
    pub fn follow(&mut self, next: Chained) -> bool {
        let holds = next.record.seq == self.seq + 1
            && next.prev_hash == self.hash
            && canonical::chained_digest(&self.hash, &next.record)
                .is_ok_and(|due| due == next.hash);
        if holds {
            *self = Self { seq: next.record.seq, hash: next.hash };
        }
        holds
    }
}
