//! The persistence actor, the readers and all of the SQL.
//!
//! The layers above hand in changes and queries. The store publishes what it has committed, and
//! knows no actor.

pub mod audit_log;
mod batch;
mod codec;
mod commit;
mod connection;
mod driver;
mod follower;
mod intake;
mod journal;
mod lists;
mod location;
mod overlap;
mod prepared;
mod publisher;
mod queries;
mod readers;
mod row;
mod schema;
mod shared_schema;
mod side;
pub mod snapshot;
mod standing;
#[cfg(test)]
mod tests;
pub mod transfer;
mod tx;
mod upkeep;
mod writer;

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use actix::{Actor, Addr};

pub use self::{
    commit::{Commit, Errand},
    connection::Db,
    follower::Follower,
    location::{Location, OpenError},
    publisher::Observer,
    queries::*,
    side::Side,
    tx::{NoSubject, Party, Tx},
};
use self::{
    intake::Intake,
    location::Purpose,
    overlap::Overlap,
    publisher::Publisher,
    readers::Readers,
    writer::{Wake, Writer},
};
use crate::{
    runtime::{
        clock::Clock,
        faults::Faults,
        threads::{Threads, blocking},
    },
    wire::error::{Error, Result},
};

/// A write: it checks, then changes rows, emits events and records facts, all or nothing.
///
/// It may be applied more than once before it commits, so it must act only through the [`Tx`].
pub trait Change<T>: Fn(&mut Tx<'_>) -> Result<T> + Send + 'static {}

impl<T, F: Fn(&mut Tx<'_>) -> Result<T> + Send + 'static> Change<T> for F {}

/// A handle on the main database.
#[derive(Clone)]
pub struct Store {
    writer: Addr<Writer>,
    intake: Arc<Intake>,
    overlap: Option<Arc<Overlap>>,
    readers: Readers,
    has_failed: Arc<AtomicBool>,
    follower: Option<Arc<Follower>>,
}

impl Store {
    /// Opens the database at `place`, which is up to date.
    pub fn open(
        place: Location,
        observers: Vec<Arc<dyn Observer>>,
        threads: &Threads,
        clock: Clock,
        faults: Faults,
    ) -> Result<Self, OpenError> {
        let mut db = Db::open(&place, Purpose::Writing)?;
        let last = if place.is_shared() { db.shared_head()?.last_commit } else { 0 };
        let publisher = Arc::new(Publisher::new(observers, last));
        let follower = place.is_shared().then(|| Follower::new(&place, publisher.clone()).into());
        let writer =
            Writer::new(place.clone(), db, publisher, threads.start("syncer")?, clock, faults)?;
        let (intake, overlap, has_failed) =
            (writer.intake.clone(), writer.overlap.clone(), writer.has_failed.clone());
        let writer = Writer::start_in_arbiter(&threads.start("writer")?, |_| writer);
        Ok(Self { writer, intake, overlap, readers: Readers::new(place), has_failed, follower })
    }

    /// What hears of other nodes' commits, if there can be any.
    pub fn follower(&self) -> Option<&Arc<Follower>> {
        self.follower.as_ref()
    }

    /// Returns once the observers have heard of all that was committed before the call.
    pub async fn settle(&self) -> Result<()> {
        match &self.follower {
            Some(follower) => Box::pin(follower.settle()).await,
            None => Ok(()),
        }
    }

    /// Applies `change`. Success means that it is on disk, with its events and audit records.
    /// It runs to its end even if this future is dropped.
    pub async fn commit<T: Send + 'static>(&self, change: impl Change<T>) -> Result<T> {
        let (job, answer) = intake::job(change);
        if self.intake.add(job) {
            self.writer.do_send(Wake);
        }
        answer.await.map_err(|_| Error::internal("the persistence actor has stopped"))?
    }

    /// Runs `query` on one snapshot of what has been committed. It answers only once that is on disk.
    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let outcome = self.readers.read(query).await;
        if let Some(overlap) = &self.overlap {
            overlap.settled().await;
        }
        outcome
    }

    /// Writes the database anew, with no trace of what has been deleted or replaced. Writes fail meanwhile.
    pub async fn compact(&self) -> Result<()> {
        let place = self.readers.place().clone();
        blocking(move || Db::compact(&place)).await
    }

    /// Whether the database can be read and written. It writes only if a commit has failed since it
    /// last did, so anyone may ask.
    pub async fn check(&self) -> Result<()> {
        if self.has_failed.load(Ordering::Relaxed) {
            self.commit(|tx| Ok(tx.next_seq())).await?;
            self.has_failed.store(false, Ordering::Relaxed);
        }
        self.read(Db::head).await.map(drop)
    }

    /// Takes the old copies of what was shredded out of the write-ahead log. If a long read stands in
    /// the way, they last until the log is next reused.
    pub async fn empty_journal(&self) -> Result<()> {
        if self.follower.is_some() { Ok(()) } else { self.readers.empty_journal().await }
    }
}
