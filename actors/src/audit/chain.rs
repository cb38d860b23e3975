//! Linking records, and checking their links.

use crate::{
    store::audit_log::{AuditLog, Listings},
    wire::{
        audit::Checkpoint,
        canonical,
        error::Result,
        record::{Chained, Record},
    },
};

/// What a check of the whole chain found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Integrity {
    /// Every record follows from the one before, up to the signed end.
    Whole,
    /// This is the first record that is missing, altered, out of place or hidden. In a log that was
    /// rewritten with new hashes, it is the first at which a signature shows that.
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
    /// The last record that `log` holds, whoever put it there.
    pub fn of(log: &mut AuditLog) -> Result<Self> {
        Ok(log.tip()?.map_or_else(Self::default, |(seq, hash)| Self { seq, hash }))
    }

    /// Adds `record` to the chain.
    pub fn link(&mut self, mut record: Record) -> Result<Chained> {
        self.seq += 1;
        record.seq = self.seq;
        record.owners.sort_unstable();
        record.owners.dedup();
        let hash = canonical::chained_digest(&self.hash, &record)?;
        Ok(Chained { record, prev_hash: std::mem::replace(&mut self.hash, hash.clone()), hash })
    }

    /// Whether `next` is the record that must come next.
    fn leads_to(&self, next: &Chained) -> bool {
        next.record.seq == self.seq + 1
            && next.prev_hash == self.hash
            && canonical::chained_digest(&self.hash, &next.record).is_ok_and(|due| due == next.hash)
    }
}

/// A check of the chain, from its first record up to `tip`.
#[derive(Debug, Default)]
pub(super) struct Walk {
    pub tip: Tip,
    listings: Listings,
}

impl Walk {
    /// Follows up to `limit` more records of `log`, which must end at `end`. There is a result once
    /// it has reached the last, or a fault.
    pub fn go_on(
        &mut self,
        log: &mut AuditLog,
        end: &Checkpoint,
        limit: u32,
    ) -> Result<Option<Integrity>> {
        let Self { tip, listings } = self;
        let records = log.records_after(if tip.seq == 0 { i64::MIN } else { tip.seq }, limit)?;
        let is_last_page = records.len() < limit as usize;
        for record in records {
            let is_due = |next: &Chained| {
                tip.leads_to(next) && (next.record.seq < end.seq || next.hash == end.hash)
            };
            match record.parse().filter(is_due) {
                Some(next) if log.is_listed(&next.record, listings)? => {
                    *tip = Tip { seq: next.record.seq, hash: next.hash };
                }
                _ => return Ok(Some(Integrity::BrokenAt(tip.seq + 1))),
            }
        }
        let result =
            if tip.seq < end.seq { Integrity::BrokenAt(tip.seq + 1) } else { Integrity::Whole };
        Ok(is_last_page.then_some(result))
    }
}
