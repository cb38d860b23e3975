//! Bounding the work in progress. Mailboxes are no real bound, so work is counted at the door.

use std::{
    hash::Hash,
    num::NonZeroU32,
    sync::{Arc, LazyLock},
};

use dashmap::DashMap;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit};

use crate::wire::error::{Error, Result};

/// Admits a limited amount of work, of which each `K` may hold a limited share.
#[derive(Debug)]
pub struct Admission<K: Hash + Eq> {
    total: Arc<Semaphore>,
    capacity: usize,
    share: NonZeroU32,
    /// Only those who hold something are listed, so `total` bounds this too.
    held: Arc<DashMap<K, Held>>,
}

/// One unit of admitted work. Dropping it makes room for another.
#[derive(Debug)]
pub struct Ticket<K: Hash + Eq> {
    holder: K,
    held: Arc<DashMap<K, Held>>,
    turns: Turns,
    _permit: OwnedSemaphorePermit,
}

#[derive(Debug, Default)]
struct Held {
    count: u32,
    turns: Turns,
}

/// A holder's turns at what all share and wait for in order. However many requests it has in
/// progress, only a few stand in that queue, so the others' wait stays short.
#[derive(Debug, Clone)]
pub struct Turns(Arc<Semaphore>);

impl Default for Turns {
    fn default() -> Self {
        static AT_ONCE: LazyLock<usize> = LazyLock::new(super::threads::cores);
        Self(Semaphore::new(*AT_ONCE).into())
    }
}

impl Turns {
    /// Waits for a turn, which lasts until it is dropped.
    pub async fn take(&self) -> Result<SemaphorePermit<'_>> {
        self.0.acquire().await.map_err(Error::internal)
    }
}

impl<K: Hash + Eq> Ticket<K> {
    /// Those of its holder.
    pub fn turns(&self) -> Turns {
        self.turns.clone()
    }
}

impl<K: Hash + Eq + Copy> Admission<K> {
    /// Admits `total` at once, and `share` for any one holder.
    pub fn new(total: NonZeroU32, share: NonZeroU32) -> Self {
        let capacity = total.get() as usize;
        Self { total: Semaphore::new(capacity).into(), capacity, share, held: Arc::default() }
    }

    /// How many units are admitted now.
    pub fn held(&self) -> usize {
        self.capacity - self.total.available_permits()
    }

    /// Admits one unit for `holder`, or refuses at once.
    pub fn admit(&self, holder: K) -> Result<Ticket<K>> {
        self.admit_within(holder, self.share.get())
    }

    /// The same for a holder that stands for many, and so has no share of its own.
    pub fn admit_crowd(&self, holder: K) -> Result<Ticket<K>> {
        self.admit_within(holder, u32::MAX)
    }

    fn admit_within(&self, holder: K, share: u32) -> Result<Ticket<K>> {
        let permit = self.total.clone().try_acquire_owned().map_err(|_| Error::overloaded())?;
        let mut held = self.held.entry(holder).or_default();
        if held.count >= share {
            return Err(Error::overloaded());
        }
        held.count += 1;
        Ok(Ticket { holder, held: self.held.clone(), turns: held.turns.clone(), _permit: permit })
    }
}

impl<K: Hash + Eq> Drop for Ticket<K> {
    fn drop(&mut self) {
        self.held.remove_if_mut(&self.holder, |_, held| {
            held.count -= 1;
            held.count == 0
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_holder_cannot_take_everything() {
        let admission = Admission::new(3.try_into().unwrap(), 2.try_into().unwrap());
        let noisy = [admission.admit('a').unwrap(), admission.admit('a').unwrap()];
        assert!(admission.admit('a').is_err());
        let quiet = admission.admit('b').unwrap();
        assert!(admission.admit('c').is_err());

        drop((noisy, quiet));
        assert!(admission.held.is_empty());
        assert!(admission.admit('c').is_ok());
    }
}
