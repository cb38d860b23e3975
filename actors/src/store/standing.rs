//! What the writer remembers of who may write to whom.
//!
//! Every line checks its token, its owner's version and its link again in its transaction. Those rows
//! change seldom, and only writers change them. So each keeps what it has read until a statement
//! might have touched one, which is any that [`Tx::append`](super::Tx::append) does not vouch for.

use std::{collections::HashMap, hash::Hash};

use super::Db;
use crate::{
    policy::reach::Link,
    wire::{
        error::Result,
        id::{BotId, OwnerId, RelationshipId, Seq, TokenId},
        status::BotStatus,
    },
};

/// How many answers of each kind are kept.
const CAPACITY: usize = 16_384;

#[derive(Default)]
pub(super) struct Standing {
    /// In a cluster: the last commit, of any node, that might have changed these.
    since: i64,
    pub live_tokens: HashMap<TokenId, bool>,
    pub owner_versions: HashMap<OwnerId, i64>,
    pub bot_statuses: HashMap<BotId, BotStatus>,
    pub links: HashMap<(RelationshipId, BotId, BotId), Link>,
    pub fences: HashMap<i32, Seq>,
}

impl Db {
    /// What `read` answers for `key`. The writer's connection asks it only once.
    pub(super) fn recalled<K: Hash + Eq, T: Clone>(
        &mut self,
        kind: fn(&mut Standing) -> &mut HashMap<K, T>,
        key: K,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if let Some(known) = self.1.standing.as_mut().and_then(|standing| kind(standing).get(&key))
        {
            return Ok(known.clone());
        }
        let answer = read(self)?;
        if let Some(known) = self.1.standing.as_mut().map(kind) {
            if known.len() == CAPACITY {
                known.clear();
            }
            known.insert(key, answer.clone());
        }
        Ok(answer)
    }

    /// Forgets all answers so far, and remembers those from now on.
    pub(super) fn recall_afresh(&mut self) {
        self.1.standing = Some(Standing::default());
    }

    /// The same, unless they are all from after the commit `since`.
    pub(super) fn recall_from(&mut self, since: i64) {
        if self.1.standing.as_ref().is_none_or(|known| known.since != since) {
            self.1.standing = Some(Standing { since, ..Standing::default() });
        }
    }
}
