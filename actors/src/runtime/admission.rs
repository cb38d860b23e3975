//! Bounding the work in progress. Mailboxes are no real bound, so work is counted at the door.

use std::{hash::Hash, num::NonZeroU32, sync::Arc};

use dashmap::DashMap;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::wire::error::{Error, Result};

/// Admits a limited amount of work, of which each `K` may hold a limited share.
#[derive(Debug)]
pub struct Admission<K: Hash + Eq> {
    total: Arc<Semaphore>,
    share: NonZeroU32,
    /// Only those who hold something are listed, so `total` bounds this too.
    held: Arc<DashMap<K, u32>>,
}

/// One unit of admitted work. Dropping it makes room for another.
#[derive(Debug)]
pub struct Ticket<K: Hash + Eq> {
    holder: K,
    held: Arc<DashMap<K, u32>>,
    _permit: OwnedSemaphorePermit,
}

impl<K: Hash + Eq + Copy> Admission<K> {
    /// Admits `total` at once, and `share` for any one holder.
    pub fn new(total: NonZeroU32, share: NonZeroU32) -> Self {
        Self { total: Semaphore::new(total.get() as usize).into(), share, held: Arc::default() }
    }

    /// Admits one unit for `holder`, or refuses at once.
    pub fn admit(&self, holder: K) -> Result<Ticket<K>> {
        let permit = self.total.clone().try_acquire_owned().map_err(|_| Error::overloaded())?;
        let mut count = self.held.entry(holder).or_default();
        if *count == self.share.get() {
            return Err(Error::overloaded());
        }
        *count += 1;
        Ok(Ticket { holder, held: self.held.clone(), _permit: permit })
    }
}

impl<K: Hash + Eq> Drop for Ticket<K> {
    fn drop(&mut self) {
        self.held.remove_if_mut(&self.holder, |_, count| {
            *count -= 1;
            *count == 0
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
