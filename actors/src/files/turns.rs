//! Bounding how many large files are in memory. An upload that waits is not yet read.

use std::{
    num::NonZeroU32,
    sync::{Arc, OnceLock},
    time::Duration,
};

use bytes::Bytes;
use moka::sync::Cache;
use tokio::sync::{Mutex, OwnedMutexGuard, OwnedSemaphorePermit, Semaphore};

use crate::{
    runtime::clock::Clock,
    wire::{
        error::{Error, Result},
        id::OwnerId,
    },
};

/// A file that is no larger than any request may be needs no turn.
const SMALL: usize = 256 * 1024;
const LONGEST_WAIT: Duration = Duration::from_mins(2);

pub struct FileTurns {
    all: Arc<Semaphore>,
    /// An owner has one turn at a time, so that a slow one leaves the rest to others.
    owners: Cache<OwnerId, Arc<Mutex<()>>>,
    clock: Clock,
}

/// Leave to hold one large file in memory, until it is dropped.
#[derive(Debug)]
struct FileTurn {
    _own: OwnedMutexGuard<()>,
    _any: OwnedSemaphorePermit,
}

/// The large file of one request or of its answer, if there is one.
#[derive(Debug, Clone, Default)]
pub struct Bulk {
    /// The text of the request's `content_base64`, which a door has taken out so that nothing copies it.
    pub content: Option<Bytes>,
    turn: Arc<OnceLock<FileTurn>>,
}

impl Bulk {
    /// Whether it holds a turn, which ends when its last clone is dropped.
    pub fn has_turn(&self) -> bool {
        self.turn.get().is_some()
    }
}

impl FileTurns {
    pub fn new(at_once: NonZeroU32, clock: Clock) -> Self {
        Self {
            all: Semaphore::new(at_once.get() as usize).into(),
            owners: Cache::new(10_000),
            clock,
        }
    }

    /// Waits until `bulk` may hold a file of `size` bytes.
    pub async fn make_room(&self, bulk: &Bulk, owner: OwnerId, size: usize) -> Result<()> {
        if size <= SMALL {
            return Ok(());
        }
        if bulk.has_turn() {
            return Err(Error::invalid("body", "move one large file in each request"));
        }
        let turn = self.take(owner).await?;
        bulk.turn.get_or_init(|| turn);
        Ok(())
    }

    async fn take(&self, owner: OwnerId) -> Result<FileTurn> {
        let turn = async {
            let own = self.owners.get_with(owner, Arc::default).lock_owned().await;
            Ok(FileTurn {
                _own: own,
                _any: self.all.clone().acquire_owned().await.map_err(Error::internal)?,
            })
        };
        tokio::select! {
            biased;
            turn = turn => turn,
            () = self.clock.sleep_until(self.clock.now() + LONGEST_WAIT) => Err(Error::overloaded()),
        }
    }
}
