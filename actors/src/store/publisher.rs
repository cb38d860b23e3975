//! Telling the observers of each commit once, and in order.
//!
//! A lone server has only its own. A node also hears of the others' by NATS, in any order or not at all.
//! The log of commits in the database fills each gap.

use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::sync::broadcast;

use super::{Commit, Db};
use crate::wire::error::Result;

/// Hears of each commit once it is on disk, and before any of its changes is answered.
pub trait Observer: Send + Sync {
    /// Runs on the writer's thread, so it must not wait.
    fn committed(&self, commit: &Commit);

    /// This node was away for so long that it will never hear of some commits.
    fn missed(&self) {}
}

pub(super) struct Publisher {
    observers: Vec<Arc<dyn Observer>>,
    /// The number of the last commit that the observers have heard of.
    published: Mutex<i64>,
    /// This node's commits, as they were logged.
    pub own: broadcast::Sender<Bytes>,
}

impl Publisher {
    pub fn new(observers: Vec<Arc<dyn Observer>>, published: i64) -> Self {
        Self { observers, published: published.into(), own: broadcast::Sender::new(16) }
    }

    pub fn published(&self) -> i64 {
        *self.published.lock()
    }

    /// Publishes what the writer has just committed on `db`, after all that came before it.
    pub fn publish_own(&self, db: &mut Db, commit: &Commit, logged: Option<Vec<u8>>) {
        // Nobody listens while the node is starting.
        let _ = logged.map(|logged| self.own.send(logged.into()));
        while !self.offer(commit) {
            let earlier = db.commits_after(self.published());
            // After a failure, the next look at the log finds them all.
            if !earlier.is_ok_and(|earlier| !earlier.is_empty() && self.take(&earlier).is_ok()) {
                return;
            }
        }
    }

    /// Publishes `commit` if it is the next. False means that an earlier one is missing.
    pub fn offer(&self, commit: &Commit) -> bool {
        let mut published = self.published.lock();
        if commit.number.is_none_or(|number| number == *published + 1) {
            *published += 1;
            self.observers.iter().for_each(|observer| observer.committed(commit));
        }
        commit.number.is_none_or(|number| number <= *published)
    }

    /// Publishes rows of the log, which are the first that it has after some commit already published.
    pub fn take(&self, logged: &[(i64, Vec<u8>)]) -> Result<()> {
        for (number, body) in logged {
            let mut published = self.published.lock();
            if *number <= *published {
                continue;
            }
            if *number > *published + 1 {
                tracing::warn!("this node has missed commits, and ends its streams");
                self.observers.iter().for_each(|observer| observer.missed());
                *published = number - 1;
            }
            drop(published);
            self.offer(&serde_json::from_slice(body)?);
        }
        Ok(())
    }
}
