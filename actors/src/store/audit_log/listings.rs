//! Checking that the index hides no record from an owner whom it names.

use std::collections::HashMap;

use diesel::dsl::exists;

use super::{
    AuditLog, EVERYTHING,
    schema::{audit_postings as postings, audit_shared as shared},
};
use crate::store::driver::prelude::*;
use crate::wire::{error::Result, record::Record};

/// For each owner, the row of the index that a walk along the chain is in the middle of.
#[derive(Debug, Default)]
pub struct Listings(HashMap<String, Vec<i64>>);

impl AuditLog {
    /// Whether each owner whom `record` names would be shown it. Records must come in order.
    pub fn is_listed(&mut self, record: &Record, Listings(open): &mut Listings) -> Result<bool> {
        let (log, seq) = (&mut self.db.0, record.seq);
        if record.action.starts_with("face_room.")
            && diesel::select(exists(shared::table.find(seq))).get_result(log)?
        {
            return Ok(true);
        }
        for owner in &record.owners {
            let row =
                match open.remove_entry(owner).filter(|(_, seqs)| seqs.binary_search(&seq).is_ok())
                {
                    Some(row) => row,
                    None => (owner.clone(), row_with(log, owner, seq)?),
                };
            if row.1.binary_search(&seq).is_err() {
                return Ok(false);
            }
            open.extend((row.1.last() != Some(&seq)).then_some(row));
        }
        Ok(true)
    }
}

/// The row that must list `seq` for `owner`. One that is damaged lists nothing.
fn row_with(log: &mut Conn, owner: &str, seq: i64) -> Result<Vec<i64>> {
    let own = postings::owner_id.eq(owner).and(postings::topic.eq(EVERYTHING));
    let row =
        postings::table.filter(own.and(postings::first.le(seq))).order(postings::first.desc());
    let seqs: Option<String> = row.select(postings::seqs).get_result(log).optional()?;
    Ok(seqs.and_then(|seqs| serde_json::from_str(&seqs).ok()).unwrap_or_default())
}
