//! The audit actor: the only writer of the log. Each request does a bounded piece of work.

use std::sync::Arc;

use super::{
    chain::{Integrity, Tip, Walk},
    checkpoints,
};
use crate::{
    custody::PlatformKey,
    runtime::{
        directory::{Answer, Entity, Request},
        faults::Faults,
    },
    services::Services,
    store::{Page, Paged, Span, Tx, audit_log::AuditLog},
    wire::{
        audit::Checkpoint,
        error::{Error, Result},
        id::{OwnerId, Seq},
        record::Chained,
    },
};

const APPENDED_BYTES: usize = 4 << 20;

/// Few, so that a query hardly waits for a check that is under way.
const VERIFIED_RECORDS: u32 = 64;

/// What the auditor works with.
pub(super) struct Desk {
    pub services: Arc<Services>,
    pub faults: Faults,
}

pub(super) struct Auditor {
    log: AuditLog,
    desk: Arc<Desk>,
    /// Where the chain must end.
    checkpoint: Checkpoint,
    /// The result of the last full check. Our own appends leave it true.
    integrity: Option<Integrity>,
    /// How far the check under way has come.
    checked: Option<Walk>,
}

impl Entity for Auditor {
    const NAME: &'static str = "audit";
    type Id = ();
    type Env = Desk;

    async fn load((): (), desk: &Arc<Desk>) -> Result<Self> {
        let (mut log, desk) = (AuditLog::open(&desk.services.data.log())?, desk.clone());
        let Services { store, platform_key, .. } = &*desk.services;
        let (left_as, copy) =
            store.read(|db| Ok((db.audit_stamp()?, db.audit_checkpoint()?))).await?;
        let checkpoint = checkpoints::latest(&mut log, copy, &platform_key.public())?
            .ok_or_else(|| Error::internal("the audit log's checkpoints are gone"))?;
        // A log that nobody has touched since it was left whole is checked again like any other, but
        // queries need not wait for that.

        let integrity = (left_as.is_some() && left_as == log.stamp()).then_some(Integrity::Whole);
        Ok(Self { log, desk, checkpoint, integrity, checked: Some(Walk::default()) })
    }
}

/// Moves `checkpoint` on to the log's own, if another node has signed a later one.
fn adopt(log: &mut AuditLog, checkpoint: &mut Checkpoint, key: &PlatformKey) -> Result<()> {
    if log.outbox_seq()? > checkpoint.cursor
        && let Some(later) = checkpoints::latest(log, None, &key.public())?
        && later.cursor > checkpoint.cursor
    {
        *checkpoint = later;
    }
    Ok(())
}

/// Moves the oldest rows of the outbox to the log. Replies with the last, if there were any.
pub(super) struct Append;

impl Request<Auditor> for Append {
    type Reply = Option<Seq>;

    async fn handle(self, auditor: &mut Auditor) -> Result<Answer<Option<Seq>>> {
        let Auditor { log, desk, checkpoint, .. } = auditor;
        let (Services { store, platform_key, clock, .. }, since) =
            (&*desk.services, checkpoint.cursor);
        let rows = store.read(move |db| db.outbox_after(since, APPENDED_BYTES)).await?;
        let Some(&(cursor, _)) = rows.last() else {
            return Ok(Answer::Now(None));
        };
        let signed = log.append(|appender| {
            adopt(appender.0, checkpoint, platform_key)?;
            // Records that someone else has added keep their numbers, and the chain passes them by.
            let mut tip = Tip {
                seq: checkpoint.seq.max(Tip::of(appender.0)?.seq),
                hash: checkpoint.hash.clone(),
            };
            let new = rows.iter().filter(|(seq, _)| *seq > checkpoint.cursor);
            let lines = new.flat_map(|(_, records)| records.lines());
            let chain: Vec<_> =
                lines.map(|line| tip.link(serde_json::from_str(line)?)).collect::<Result<_>>()?;
            if chain.is_empty() {
                return Ok(None);
            }
            let next = Checkpoint { seq: tip.seq, hash: tip.hash, cursor, ts: clock.now() };
            let signed = checkpoints::sign(platform_key, &next)?;
            appender.extend(chain, cursor, &signed).map(|()| Some((next, signed)))
        })?;
        let Some((next, signed)) = signed else { return Ok(Answer::Now(Some(cursor))) };
        *checkpoint = next;
        desk.faults.strike("audit, between its two files");
        // If this fails the rows stay, and the log's own checkpoint keeps them from a second append.
        let trim = move |tx: &mut Tx<'_>| {
            tx.keep_audit_checkpoint(&signed).and_then(|()| tx.trim_outbox(cursor))
        };
        let _ = store.commit(trim).await;
        Ok(Answer::Now(Some(cursor)))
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
        let is_added_to = auditor.integrity == Some(Integrity::Whole)
            && auditor.reading(|log, end| Ok(Tip::of(log)?.seq != end.seq))?;
        if auditor.log.take_foreign_write()? || is_added_to {
            (auditor.integrity, auditor.checked) = (None, Some(Walk::default()));
        }
        if !(self.unless_known && auditor.integrity.is_some()) {
            auditor.verify_some()?;
        }
        Ok(Answer::Now((auditor.integrity, auditor.checked.is_some())))
    }
}

impl Auditor {
    /// Runs `work` on one snapshot of the log, and where its chain must end.
    fn reading<T>(
        &mut self,
        work: impl FnOnce(&mut AuditLog, &Checkpoint) -> Result<T>,
    ) -> Result<T> {
        let Self { log, checkpoint, desk, .. } = self;
        log.reading(|log| {
            adopt(log, checkpoint, &desk.services.platform_key)?;
            work(log, checkpoint)
        })
    }

    fn verify_some(&mut self) -> Result<()> {
        let Some(mut walk) = self.checked.take() else {
            return Ok(());
        };
        match self.reading(|log, end| walk.go_on(log, end, VERIFIED_RECORDS))? {
            None => self.checked = Some(walk),
            found => {
                if let Some(Integrity::BrokenAt(seq)) = found {
                    tracing::error!(seq, "the audit chain is broken");
                }
                self.integrity = found;
            }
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
            auditor.desk.services.store.commit(move |tx| tx.keep_audit_stamp(&stamp)).await?;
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
    /// Where the chain ended when it was read.
    pub checkpoint: Checkpoint,
}

impl Request<Auditor> for Query {
    type Reply = Excerpt;

    async fn handle(self, auditor: &mut Auditor) -> Result<Answer<Excerpt>> {
        auditor.reading(|log, checkpoint| {
            let page =
                log.records_of(self.owner, &self.stays, self.subject.as_deref(), self.page)?;
            let total = log.total_of(self.owner, &self.stays)?;
            Ok(Answer::Now(Excerpt { page, total, checkpoint: checkpoint.clone() }))
        })
    }
}
