//! The hash-chained audit log.
//!
//! A change commits its records to an outbox in the main database. The audit actor chains them
//! and appends them to the log's own file, exactly once across crashes.

mod auditor;
mod chain;
pub mod checkpoints;

use std::{sync::Arc, time::Duration};

use actix::ArbiterHandle;
use tokio::sync::Notify;

use self::auditor::{Append, Auditor, Desk, Leave, Query, Recheck, VerifySome};
pub use self::{auditor::Excerpt, chain::Integrity};
use crate::{
    runtime::{directory::Directory, faults::Faults},
    services::Services,
    store::{Commit, Observer, Page},
    wire::{error::Result, id::OwnerId},
};

/// How long records gather before they are appended. They are already safe in the outbox, and
/// a larger batch shares more of its index rows and pages. But its sync holds up the writer for longer.
const GATHERING: Duration = Duration::from_millis(400);

/// How long a check rests after the log could not be read.
const RESPITE: Duration = Duration::from_secs(5);

const RECHECK_EVERY: Duration = Duration::from_hours(1);

/// Wakes the audit actor when the outbox has grown.
#[derive(Default)]
pub struct Bell(Notify);

impl Observer for Bell {
    fn committed(&self, commit: &Commit) {
        if commit.audited {
            self.0.notify_one();
        }
    }

    fn missed(&self) {
        self.0.notify_one();
    }
}

/// The way to the audit actor.
pub struct Audit {
    auditor: Directory<Auditor>,
    services: Arc<Services>,
}

impl Audit {
    /// Starts the actor and its background work on `thread`, which it may block.
    pub fn start(
        services: Arc<Services>,
        bell: Arc<Bell>,
        thread: &ArbiterHandle,
        faults: Faults,
    ) -> Arc<Self> {
        let desk = Arc::new(Desk { services: services.clone(), faults: faults.clone() });
        let (threads, clock) = (vec![thread.clone()], services.clock.clone());
        let auditor = Directory::new(desk, threads, std::num::NonZero::<u32>::MAX, clock, faults);
        let audit = Arc::new(Self { auditor, services });
        thread.spawn(audit.clone().keep_appending(bell));
        thread.spawn(audit.clone().keep_verifying());
        audit
    }

    /// The records that `owner` may read, of all that is committed, and the state of the chain.
    pub async fn query(
        &self,
        owner: OwnerId,
        subject: Option<String>,
        page: Page,
    ) -> Result<(Excerpt, Integrity)> {
        self.flush().await?;
        let integrity = loop {
            if let Some(integrity) = self.integrity().await? {
                break integrity;
            }
        };
        // Read after the flush, so that a seat which ended before a record is seen to have ended.
        let stays = self.services.store.read(move |db| db.stays_of(owner)).await?;
        Ok((self.auditor.ask((), Query { owner, stays, subject, page }).await?, integrity))
    }

    /// The state of the chain, unless it is still being checked.
    pub async fn integrity(&self) -> Result<Option<Integrity>> {
        Ok(self.auditor.ask((), VerifySome { unless_known: true }).await?.0)
    }

    /// Appends all that has been committed so far.
    pub async fn flush(&self) -> Result<()> {
        let head = self.services.store.read(crate::store::Db::head).await?;
        while self.auditor.ask((), Append).await?.is_some_and(|appended| appended < head) {}
        Ok(())
    }

    /// The same, for the last time before the platform stops.
    pub async fn close(&self) -> Result<()> {
        self.flush().await?;
        self.auditor.ask((), Leave).await
    }

    /// A failure is logged where it happens, and its records wait in the outbox for the next try.
    async fn keep_appending(self: Arc<Self>, bell: Arc<Bell>) {
        loop {
            if self.flush().await.is_ok() {
                bell.0.notified().await;
            }
            tokio::time::sleep(GATHERING).await;
        }
    }

    async fn keep_verifying(self: Arc<Self>) {
        let clock = &self.services.clock;
        loop {
            let next = clock.now() + RECHECK_EVERY;
            loop {
                match self.auditor.ask((), VerifySome { unless_known: false }).await {
                    Ok((_, true)) => {}
                    Ok((_, false)) => break,
                    Err(_) => clock.sleep_until(clock.now() + RESPITE).await,
                }
            }
            clock.sleep_until(next).await;
            let _ = self.auditor.ask((), Recheck).await;
        }
    }
}
