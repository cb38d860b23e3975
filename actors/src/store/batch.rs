//! What the changes of one transaction share, and what is written for them all at its end.

use super::{
    Commit, Db,
    driver::prelude::*,
    lists::List,
    prepared::{execute, insert_all},
    schema::{audit_outbox, events, head},
};
use crate::wire::{
    error::{Error, Result},
    id::Seq,
    time::Timestamp,
};

pub(super) struct Batch {
    pub now: Timestamp,
    pub reports: Vec<u8>,
    pub commit: Commit,
    /// Whether any change has written a row, or has something to announce.
    pub is_touched: bool,
    /// Whether a write may have changed what writers [remember](super::standing).
    pub unsettles: bool,
    pub opened_at: i64,
    began_at: Seq,
}

impl Batch {
    /// A writer in a cluster was `opened_at` some commit.
    pub fn begin(db: &mut Db, now: Timestamp, opened_at: i64) -> Result<Self> {
        let (head, number, standing) = if db.0.is_sqlite() {
            (db.head()?, None, 0)
        } else {
            let head = db.shared_head()?;
            if head.barred_before > opened_at {
                return Err(Error::unavailable(
                    "data",
                    "the master key was rotated; restart this node with the new one",
                ));
            }
            (head.seq, Some(head.last_commit + 1), head.last_unsettling)
        };
        db.recall_from(standing);
        let commit = Commit { number, head, ..Commit::default() };
        Ok(Self {
            now,
            reports: Vec::new(),
            commit,
            is_touched: false,
            unsettles: false,
            opened_at,
            began_at: head,
        })
    }

    /// Writes what the changes appended. Returns the commit, unless it is empty, and in a cluster its
    /// form in the log of commits.
    pub fn finish(self, db: &mut Db) -> Result<Option<(Commit, Option<Vec<u8>>)>> {
        let Self { now, reports, mut commit, is_touched, unsettles, began_at, .. } = self;
        if !is_touched && commit.head == began_at {
            return Ok(None);
        }
        let rows = commit.events.iter().map(|(to, item)| {
            db.enlist(List::Inbox(to.bot), item.cursor);
            (
                events::seq.eq(item.cursor),
                events::bot_id.eq(to.bot),
                events::kind.eq(item.kind),
                events::item.eq(&item.json),
                events::created_at.eq(now),
            )
        });
        insert_all!(events::table, rows.collect(), &mut db.0)?;
        db.write_lists()?;
        if !reports.is_empty() {
            commit.head += 1;
            commit.audited = true;
            let reports = String::from_utf8(reports).map_err(Error::internal)?;
            let row = (audit_outbox::seq.eq(commit.head), audit_outbox::records.eq(reports));
            execute!(diesel::insert_into(audit_outbox::table).values(row), &mut db.0)?;
        }
        if let Some(number) = commit.number {
            let logged = serde_json::to_vec(&commit)?;
            db.log_commit(number, commit.head, unsettles, &logged)?;
            return Ok(Some((commit, Some(logged))));
        }
        if commit.head != began_at {
            execute!(diesel::update(head::table).set(head::seq.eq(commit.head)), &mut db.0)?;
        }
        Ok(Some((commit, None)))
    }
}
