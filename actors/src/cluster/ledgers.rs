//! Budgets that no actor holds, such as those of an address. They are one across all nodes.
//!
//! A lone server keeps them in memory. In a cluster each is a row, which one node at a time takes.

use std::{
    hash::Hash,
    ops::{Deref, DerefMut},
    sync::Arc,
    time::Duration,
};

use moka::{policy::EvictionPolicy, sync::Cache};
use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::Cluster;
use crate::wire::{canonical, error::Result};

/// How long a node waits before it asks again for a ledger that another has.
const PAUSE: Duration = Duration::from_millis(5);

/// A ledger of type `T` for each `K`.
pub struct Ledgers<K, T> {
    known: Cache<K, Arc<Mutex<T>>>,
    cluster: Option<Arc<Cluster>>,
    /// For how long after its last use a ledger can still matter.
    memory: Duration,
}

/// One ledger. Nobody else has it, on any node, until this is dropped.
pub struct Ledger<T: Serialize + Send + 'static> {
    /// Taken only as it is dropped.
    open: Option<OwnedMutexGuard<T>>,
    row: Option<Row>,
}

struct Row {
    cluster: Arc<Cluster>,
    key: [u8; 32],
    memory: Duration,
}

impl<K, T> Ledgers<K, T>
where
    K: Hash + Eq + Serialize + Send + Sync + 'static,
    T: Serialize + DeserializeOwned + Send + 'static,
{
    /// A lone server forgets the least recently used of more than `capacity`.
    pub fn new(capacity: u32, memory: Duration, cluster: Option<Arc<Cluster>>) -> Self {
        let known =
            Cache::builder().max_capacity(capacity.into()).eviction_policy(EvictionPolicy::lru());
        Self { known: known.build(), cluster, memory }
    }

    /// Waits for the ledger of `key`, which is `blank` at first. Keys of two types must differ in their JSON.
    pub async fn open(&self, key: K, blank: impl Fn() -> T) -> Result<Ledger<T>> {
        let row = |cluster: &Arc<Cluster>| -> Result<Row> {
            Ok(Row { cluster: cluster.clone(), key: canonical::hash(&key)?, memory: self.memory })
        };
        let row = self.cluster.as_ref().map(row).transpose()?;
        let mut open = self.known.get_with(key, || Arc::new(blank().into())).lock_owned().await;
        if let Some(row) = &row {
            let stored = Box::pin(row.take()).await?;
            *open = if stored.is_empty() { blank() } else { serde_json::from_slice(&stored)? };
        }
        Ok(Ledger { open: Some(open), row })
    }
}

impl Row {
    async fn take(&self) -> Result<Vec<u8>> {
        let (key, node) = (self.key, self.cluster.placement.node);
        loop {
            match self.cluster.ledgers.run(move |db| db.take_ledger(&key, node)).await? {
                Some(stored) => return Ok(stored),
                None => tokio::time::sleep(PAUSE).await,
            }
        }
    }

    /// What was charged must not be lost, so it does not give up.
    async fn give_back(self, body: Arc<[u8]>) {
        let (key, node) = (self.key, self.cluster.placement.node);
        let kept = self.memory.as_millis().try_into().unwrap_or(i64::MAX / 2);
        loop {
            let body = body.clone();
            if self
                .cluster
                .ledgers
                .run(move |db| db.return_ledger(&key, node, &body, kept))
                .await
                .is_ok()
            {
                return;
            }
            tokio::time::sleep(100 * PAUSE).await;
        }
    }
}

impl<T: Serialize + Send + 'static> Deref for Ledger<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.open.as_ref().expect("it is open until it is dropped")
    }
}

impl<T: Serialize + Send + 'static> DerefMut for Ledger<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.open.as_mut().expect("it is open until it is dropped")
    }
}

impl<T: Serialize + Send + 'static> Drop for Ledger<T> {
    fn drop(&mut self) {
        if let Some((row, open)) = self.row.take().zip(self.open.take()) {
            let body = serde_json::to_vec(&*open).unwrap_or_default();
            row.cluster.thread.clone().spawn(async move {
                row.give_back(body.into()).await;
                drop(open);
            });
        }
    }
}
