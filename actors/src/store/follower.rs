//! Keeping a node up with the commits of the others.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use bytes::Bytes;
use tokio::sync::{Mutex, broadcast};

use super::{Location, Side, publisher::Publisher, queries::COMMITS_AT_ONCE};
use crate::wire::error::Result;

/// Reads the log of commits for one node.
pub struct Follower {
    publisher: Arc<Publisher>,
    side: Side,
    /// How many looks at the log have begun.
    begun: AtomicU64,
    /// The number and the outcome of the last look that has ended.
    last: Mutex<(u64, Result<()>)>,
}

impl Follower {
    pub(super) fn new(place: &Location, publisher: Arc<Publisher>) -> Self {
        Self { publisher, side: Side::new(place), begun: 0.into(), last: (0, Ok(())).into() }
    }

    /// The last commit before this node began.
    pub fn opened_at(&self) -> i64 {
        self.publisher.opened_at
    }

    /// This node's commits from now on, for it to announce.
    pub fn own_commits(&self) -> broadcast::Receiver<Bytes> {
        self.publisher.own.subscribe()
    }

    /// Takes in a commit that another node has announced.
    pub async fn hear(&self, logged: &[u8]) -> Result<()> {
        let is_told =
            serde_json::from_slice(logged).is_ok_and(|commit| self.publisher.offer(&commit));
        if is_told { Ok(()) } else { self.settle().await }
    }

    /// Returns once this node has heard of all that any node had committed at the call. Callers who
    /// come together share one look at the log.
    pub async fn settle(&self) -> Result<()> {
        let came_after = self.begun.load(Ordering::SeqCst);
        let mut last = self.last.lock().await;
        if last.0 <= came_after {
            let look = self.begun.fetch_add(1, Ordering::SeqCst) + 1;
            *last = (look, self.look().await);
        }
        last.1.clone()
    }

    async fn look(&self) -> Result<()> {
        loop {
            let since = self.publisher.published();
            let logged = self.side.run(move |db| db.commits_after(since)).await?;
            self.publisher.take(&logged);
            if logged.len() < COMMITS_AT_ONCE.into() {
                return Ok(());
            }
        }
    }
}
