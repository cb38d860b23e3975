//! The persistence actor, the readers and all of the SQL.
//!
//! The layers above hand in changes and queries. The store publishes what it has committed, and
//! knows no actor.

pub mod audit_log;
mod codec;
mod connection;
mod journal;
mod lists;
mod prepared;
mod queries;
mod readers;
mod row;
mod schema;
pub mod snapshot;
mod standing;
mod tx;
mod writer;

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use actix::{Actor, Addr};
use diesel_migrations::EmbeddedMigrations;

pub use self::{
    connection::{Db, OpenError},
    queries::*,
    tx::{Commit, Errand, NoSubject, Party, Tx},
};
use self::{readers::Readers, writer::Writer};
use crate::{
    runtime::{
        clock::Clock,
        faults::Faults,
        threads::{Threads, blocking},
    },
    wire::error::Result,
};

/// A write: it checks, then changes rows, emits events and records facts, all or nothing.
///
/// It may be applied more than once before it commits, so it must act only through the [`Tx`].
pub trait Change<T>: Fn(&mut Tx<'_>) -> Result<T> + Send + 'static {}

impl<T, F: Fn(&mut Tx<'_>) -> Result<T> + Send + 'static> Change<T> for F {}

/// Hears of each commit once it is on disk, and before any of its changes is answered.
pub trait Observer: Send + Sync {
    /// Runs on the writer's thread, so it must not wait.
    fn committed(&self, commit: &Commit);
}

/// A handle on the main database.
#[derive(Clone)]
pub struct Store {
    writer: Addr<Writer>,
    readers: Readers,
    has_failed: Arc<AtomicBool>,
}

impl Store {
    /// Opens the database at `path`, creating or migrating it as needed.
    pub fn open(
        path: &Path,
        migrations: EmbeddedMigrations,
        observers: Vec<Arc<dyn Observer>>,
        threads: &Threads,
        clock: Clock,
        faults: Faults,
    ) -> Result<Self, OpenError> {
        let mut db = Db::for_writing(path)?;
        db.migrate(migrations)?;
        let writer = Writer::new(path.to_owned(), db, observers, clock, faults)?;
        let has_failed = writer.has_failed.clone();
        let writer = Writer::start_in_arbiter(&threads.start("writer")?, |_| writer);
        Ok(Self { writer, readers: Readers::new(path), has_failed })
    }

    /// Applies `change`. Success means that it is on disk, with its events and audit records.
    /// It runs to its end even if this future is dropped.
    pub async fn commit<T: Send + 'static>(&self, change: impl Change<T>) -> Result<T> {
        writer::submit(&self.writer, change).await
    }

    /// Runs `query` on one snapshot of what has been committed.
    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.readers.read(query).await
    }

    /// Writes the database anew, with no trace of what has been deleted or replaced. Writes fail meanwhile.
    pub async fn compact(&self) -> Result<()> {
        let path = self.readers.path().to_owned();
        blocking(move || Db::for_writing(&path)?.compact()).await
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
        self.readers.empty_journal().await
    }
}
