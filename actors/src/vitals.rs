//! What an operator watches.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::{
    audit::Integrity,
    platform::Platform,
    store::{Commit, Db, Observer},
    wire::error::{Error, Result},
};

/// Counts the transactions that have been committed.
#[derive(Debug, Default)]
pub struct Commits(AtomicU64);

impl Observer for Commits {
    fn committed(&self, _: &Commit) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

/// The state of a platform. What could not be read is missing.
#[derive(Debug, Clone, Copy)]
pub struct Vitals {
    /// Open connections.
    pub connections: usize,
    /// Requests in progress.
    pub requests: usize,
    /// Open streams and long polls.
    pub listeners: usize,
    /// Bot, conversation and room actors in memory.
    pub actors: usize,
    /// Transactions since the start.
    pub commits: u64,
    /// Transactions whose audit records are not yet in the log.
    pub audit_backlog: Option<i64>,
    /// The result of the last check of the audit chain.
    pub audit_chain: Option<Integrity>,
    /// Free bytes on the fuller of its disks.
    pub free_bytes: Option<u64>,
}

impl Platform {
    /// Its state now.
    pub async fn vitals(&self) -> Vitals {
        Vitals {
            connections: self.shares.connections.held(),
            requests: self.shares.requests.held(),
            listeners: self.shares.listeners.held(),
            actors: self.running_actors(),
            commits: self.commits.0.load(Ordering::Relaxed),
            audit_backlog: self.services.store.read(Db::outbox_length).await.ok(),
            audit_chain: self.audit.integrity().await.ok().flatten(),
            free_bytes: self.services.data.free_bytes().ok().flatten(),
        }
    }

    /// Fails, with a `reason`, while the database cannot be read or written or NATS cannot be reached.
    pub async fn check_ready(&self) -> Result<()> {
        let unready =
            |_| Error::overloaded().with("reason", "the database cannot be read or written");
        self.services.store.check().await.map_err(unready)?;
        self.cluster.iter().try_for_each(|cluster| cluster.check())
    }
}
