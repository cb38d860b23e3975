//! Keeping each owner's gate built, since a screen is loaded far more often than memories change.

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;

use crate::{
    policy::gate::{Gate, Index},
    store::{Db, Memory, Owner},
    wire::{
        error::Result,
        id::{OwnerId, Seq},
    },
};

/// The most bytes that all gates take together.
const CAPACITY: u64 = 256 << 20;

/// How many new memories are indexed apart before all are indexed anew.
const MOST_RECENT: usize = 256;

pub struct Gates(Cache<OwnerId, Built>);

#[derive(Clone)]
struct Built {
    /// The owner's `memories_revision` and `memories_seq` when it was built.
    dated: (i64, Seq),
    /// The memories up to `settled_to`, and those since.
    parts: [Arc<Index>; 2],
    settled_to: Seq,
}

impl Default for Gates {
    fn default() -> Self {
        let size = |_: &OwnerId, built: &Built| {
            (1024 + built.parts.iter().map(|part| part.size()).sum::<usize>())
                .try_into()
                .unwrap_or(u32::MAX)
        };
        let cache = Cache::builder().max_capacity(CAPACITY).weigher(size);
        Self(cache.time_to_idle(Duration::from_hours(1)).build())
    }
}

fn index(memories: &[Memory]) -> Arc<Index> {
    Index::of(memories.iter().map(|memory| (memory.effective_tier(), &*memory.body))).into()
}

impl Gates {
    /// The gate of `owner`. `db` must be a reader's: what a transaction has written may be undone.
    pub fn of(&self, db: &mut Db, owner: &Owner) -> Result<Gate> {
        let dated @ (revision, newest) = (owner.memories_revision, owner.memories_seq);
        if newest == 0 {
            return Ok(Gate::default());
        }
        let known = self
            .0
            .get(&owner.id)
            .filter(|built| built.dated.0 == revision && built.dated.1 <= newest);
        if let Some(Built { parts, .. }) = known.as_ref().filter(|built| built.dated == dated) {
            return Ok(Gate(parts.to_vec()));
        }
        let recent = known
            .as_ref()
            .map(|built| db.memories_after(owner.id, built.settled_to))
            .transpose()?;
        let built = match known.zip(recent) {
            Some((Built { parts: [settled, _], settled_to, .. }, recent))
                if recent.len() <= MOST_RECENT =>
            {
                Built { dated, parts: [settled, index(&recent)], settled_to }
            }
            _ => Built {
                dated,
                parts: [index(&db.memories_after(owner.id, 0)?), Arc::default()],
                settled_to: newest,
            },
        };
        self.0.insert(owner.id, built.clone());
        Ok(Gate(built.parts.to_vec()))
    }
}
