//! Bounding how many large files are in memory. An upload that waits is not yet read.

use std::{num::NonZeroU32, sync::Arc, time::Duration};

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

const LONGEST_WAIT: Duration = Duration::from_mins(2);

pub struct FileTurns {
    all: Arc<Semaphore>,
    /// An owner has one turn at a time, so that a slow one leaves the rest to others.
    owners: Cache<OwnerId, Arc<Mutex<()>>>,
    clock: Clock,
}

/// Leave to hold one large file in memory, until it is dropped.
#[derive(Debug)]
pub struct FileTurn {
    _own: OwnedMutexGuard<()>,
    _any: OwnedSemaphorePermit,
}

/// The large part of a request, which a door has taken out so that nothing copies it.
#[derive(Debug, Clone)]
pub struct Bulk {
    /// The text of the request's `content_base64`.
    pub content: Bytes,
    /// The turn under which it was read.
    pub turn: Arc<FileTurn>,
}

impl FileTurns {
    pub fn new(at_once: NonZeroU32, clock: Clock) -> Self {
        Self {
            all: Semaphore::new(at_once.get() as usize).into(),
            owners: Cache::new(10_000),
            clock,
        }
    }

    pub async fn take(&self, owner: OwnerId) -> Result<FileTurn> {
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
