//! The audit actor: the only writer of the log. Each request does a bounded piece of work.

use std::{path::PathBuf, sync::Arc};

use super::chain::{Integrity, Tip};
use crate::{
    runtime::{
        directory::{Answer, Entity, Request},
        faults::Faults,
    },
    store::{Db, Page, Paged, Span, Store, audit_log::AuditLog},
    wire::{
        error::Result,
        fact::Chained,
        id::{OwnerId, Seq},
    },
};

const APPENDED_BYTES: usize = 4 << 20;

/// Few, so that a query hardly waits for a check that is under way.
const VERIFIED_RECORDS: u32 = 64;

/// What the auditor works with.
pub(super) struct Desk {
    pub log: PathBuf,
    pub store: Store,
    pub faults: Faults,
}

pub(super) struct Auditor {
    log: AuditLog,
    desk: Arc<Desk>,

    /// The result of the last full check. Our own appends leave it true.
    integrity: Option<Integrity>,
    /// How far the check under way has come.
    checked: Option<Tip>,
}

impl Entity for Auditor {
    const NAME: &'static str = "audit";
    type Id = ();
    type Env = Desk;

    async fn load((): (), desk: &Arc<Desk>) -> Result<Self> {
        let (log, desk) = (AuditLog::open(&desk.log)?, desk.clone());
        // A log that nobody has touched since it was left whole is checked again like any other, but
        // queries need not wait for that.
        let left_as = desk.store.read(Db::audit_stamp).await?;
        let integrity = (left_as.is_some() && left_as == log.stamp()).then_some(Integrity::Whole);
        Ok(Self { log, desk, integrity, checked: Some(Tip::default()) })
    }
}

/// Moves the oldest rows of the outbox to the log. Replies with the last, if there were any.
pub(super) struct Append;

impl Request<Auditor> for Append {
    type Reply = Option<Seq>;

    async fn handle(self, auditor: &mut Auditor) -> Result<Answer<Option<Seq>>> {
        let since = auditor.log.outbox_seq()?;
        let rows =
            auditor.desk.store.read(move |db| db.outbox_after(since, APPENDED_BYTES)).await?;
        let Some(&(last, _)) = rows.last() else {
            return Ok(Answer::Now(None));
        };
        auditor.log.append(|mut log| {
            let mut tip = log.tip()?.map_or_else(Tip::default, |(seq, hash)| Tip { seq, hash });
            let lines = rows.iter().flat_map(|(_, records)| records.lines());
            let chain = lines.map(|line| tip.link(serde_json::from_str(line)?));
            log.extend(chain.collect::<Result<_>>()?, last)
        })?;
        auditor.desk.faults.strike("audit, between its two files");
        // If this fails the rows stay, and the log's own progress keeps them from a second append.
        let _ = auditor.desk.store.commit(move |tx| tx.trim_outbox(last)).await;
        Ok(Answer::Now(Some(last)))
    }
}

/// Goes on with the check under way. Replies with what is known, and whether there is more to do.
pub(super) struct VerifySome {
    /// Does nothing if an earlier check still speaks for the file.
    pub unless_known: bool,
}

impl Request<Auditor> for VerifySome {
    type Reply = (Option<Integrity>, bool);

    async fn handle(self, auditor: &mut Auditor) -> Result<Answer<Self::Reply>> {
        if auditor.log.take_foreign_write()? {
            (auditor.integrity, auditor.checked) = (None, Some(Tip::default()));
        }
        if !(self.unless_known && auditor.integrity.is_some()) {
            auditor.verify_some()?;
        }
        Ok(Answer::Now((auditor.integrity, auditor.checked.is_some())))
    }
}

impl Auditor {
    fn verify_some(&mut self) -> Result<()> {
        let Some(mut tip) = self.checked.take() else {
            return Ok(());
        };
        let records = self.log.records_after(tip.seq, VERIFIED_RECORDS)?;
        let is_last_page = records.len() < VERIFIED_RECORDS as usize;
        for record in records {
            if !record.parse().is_some_and(|next| tip.follow(next)) {
                tracing::error!(seq = tip.seq + 1, "the audit chain is broken");
                self.integrity = Some(Integrity::BrokenAt(tip.seq + 1));
                return Ok(());
            }
        }
        if is_last_page {
            self.integrity = Some(Integrity::Whole);
        } else {
            self.checked = Some(tip);
        }
        Ok(())
    }
}

/// Begins a new check of the whole chain. The last result stands until it ends.
pub(super) struct Recheck;

impl Request<Auditor> for Recheck {
    type Reply = ();

    async fn handle(self, auditor: &mut Auditor) -> Result<Answer<()>> {
        auditor.checked.get_or_insert_default();
        Ok(Answer::Now(()))
    }
}

/// Notes how the log's file is left, if its chain is whole.
pub(super) struct Leave;

impl Request<Auditor> for Leave {
    type Reply = ();

    async fn handle(self, auditor: &mut Auditor) -> Result<Answer<()>> {
        auditor.log.settle()?;
        if !auditor.log.take_foreign_write()?
            && auditor.integrity == Some(Integrity::Whole)
            && let Some(stamp) = auditor.log.stamp()
        {
            auditor.desk.store.commit(move |tx| tx.keep_audit_stamp(&stamp)).await?;
        }
        Ok(Answer::Now(()))
    }
}

/// Reads a page of one owner's records.
pub(super) struct Query {
    pub owner: OwnerId,
    pub stays: Vec<Span>,
    pub subject: Option<String>,
    pub page: Page,
}

/// A page of an owner's records.
pub struct Excerpt {
    pub page: Paged<Chained>,
    /// How many the owner has in all.
    pub total: i64,
}

impl Request<Auditor> for Query {
    type Reply = Excerpt;

    async fn handle(self, Auditor { log, .. }: &mut Auditor) -> Result<Answer<Excerpt>> {
        let page = log.records_of(self.owner, &self.stays, self.subject.as_deref(), self.page)?;
        Ok(Answer::Now(Excerpt { page, total: log.total_of(self.owner, &self.stays)? }))
    }
}
