//! Telling the observers of each commit once, and in order.
//!
//! A lone server has only its own. A node also hears of the others' by NATS, in any order or not at all.
//! The log of commits in the database fills each gap.

use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::sync::broadcast;

use super::{Commit, Db};

/// Hears of each commit once it is on disk, and before any of its changes is answered.
pub trait Observer: Send + Sync {
    /// The next commit waits for this, so it must not wait itself.
    fn committed(&self, commit: &Commit);

    /// This node was away for so long that it will never hear of some commits.
    fn missed(&self) {}
}

pub(super) struct Publisher {
    observers: Vec<Arc<dyn Observer>>,
    /// In a cluster: the last commit before this node began.
    pub opened_at: i64,
    /// The number of the last commit that the observers have heard of.
    published: Mutex<i64>,
    /// This node's commits, as they were logged.
    pub own: broadcast::Sender<Bytes>,
}

impl Publisher {
    pub fn new(observers: Vec<Arc<dyn Observer>>, opened_at: i64) -> Self {
        Self { observers, opened_at, published: opened_at.into(), own: broadcast::Sender::new(16) }
    }

    pub fn published(&self) -> i64 {
        *self.published.lock()
    }

    /// Publishes what the writer has just committed on `db`, after all that came before it.
    pub fn publish_own(&self, db: &mut Db, commit: &Commit, logged: Option<Vec<u8>>) {
        // Nobody listens while the node is starting.
        let _ = logged.map(|logged| self.own.send(logged.into()));
        while !self.offer(commit) {
            match db.commits_after(self.published()) {
                Ok(earlier) if !earlier.is_empty() => self.take(&earlier),
                // After a failure, the next look at the log finds them all.
                _ => return,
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
    pub fn take(&self, logged: &[(i64, Vec<u8>)]) {
        for (number, body) in logged {
            if *number <= self.published() {
                continue;
            }
            // One that cannot be read is a newer release's, and as good as missed.
            let commit = serde_json::from_slice::<Commit>(body).ok();
            self.skip_to(number - i64::from(commit.is_some()));
            if let Some(commit) = commit {
                self.offer(&commit);
            }
        }
    }

    fn skip_to(&self, number: i64) {
        let mut published = self.published.lock();
        if number > *published {
            tracing::warn!("this node has missed commits, and ends its streams");
            self.observers.iter().for_each(|observer| observer.missed());
            *published = number;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers of the commits that it has heard of, with 0 for each gap.
    #[derive(Default)]
    struct Ear(Mutex<Vec<i64>>);

    impl Observer for Ear {
        fn committed(&self, commit: &Commit) {
            self.0.lock().extend(commit.number);
        }

        fn missed(&self) {
            self.0.lock().push(0);
        }
    }

    #[test]
    fn commits_are_told_once_and_in_order_and_a_gap_in_the_log_is_told_too() {
        let ear = Arc::new(Ear::default());
        let publisher = Publisher::new(vec![ear.clone()], 10);
        let commit = |number| Commit { number: Some(number), ..Commit::default() };
        let logged = |number| (number, serde_json::to_vec(&commit(number)).unwrap());

        assert_eq!(
            [10, 11, 11, 13].map(|number| publisher.offer(&commit(number))),
            [true, true, true, false]
        );
        publisher.take(&[11, 12, 13].map(logged));
        publisher.take(&[20, 21].map(logged));
        publisher.take(&[(22, b"{}".into()), logged(23)]);
        assert!(publisher.offer(&commit(14)));
        assert_eq!(*ear.0.lock(), [11, 12, 13, 0, 20, 21, 0, 23]);
    }
}
