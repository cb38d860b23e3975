//! How fast an owner may fill the disk: a budget of changes for each hour.
//!
//! Every change is counted, so a node draws on the budget a part at a time. What it has drawn and not
//! spent is of no use to the others, and so the parts shrink with what is left.

use std::{num::NonZeroU32, sync::Arc};

use moka::sync::Cache;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::Principal;
use crate::{
    cluster::{Cluster, Ledgers},
    policy::limits::{HOUR, Limits},
    wire::{
        error::{Code, Result},
        id::{OwnerId, TokenId},
        status::TokenKind,
        time::Timestamp,
    },
};

/// A node draws this fraction of what is left.
const PARTS: u32 = 256;

/// Whose budget a change is counted against.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
enum Spender {
    Tokens(OwnerId, TokenKind),
    /// For what protects an owner, which no other token of theirs must be able to prevent.
    Token(TokenId),
}

/// Changes that may be made until an hour ends.
#[derive(Debug, Serialize, Deserialize)]
struct Allowance {
    ends_at: Timestamp,
    left: u32,
}

impl Allowance {
    fn spend(&mut self, now: Timestamp) -> bool {
        let has_room = self.left > 0 && now < self.ends_at;
        self.left -= u32::from(has_room);
        has_room
    }
}

pub struct ChangeBudgets {
    whole: Ledgers<Spender, Allowance>,
    drawn: Cache<Spender, Arc<Mutex<Allowance>>>,
    per_hour: NonZeroU32,
}

impl ChangeBudgets {
    pub fn new(limits: &Limits, cluster: Option<Arc<Cluster>>) -> Self {
        let (capacity, per_hour) = (limits.actors.get(), limits.changes_per_owner_per_hour);
        Self {
            whole: Ledgers::new(capacity, HOUR, cluster),
            drawn: Cache::new(capacity.into()),
            per_hour,
        }
    }

    /// Counts a change that `caller` asks for. Each kind of token has a budget of its own.
    pub async fn spend(&self, caller: &Principal, protects: bool, now: Timestamp) -> Result<()> {
        let spender = if protects {
            Spender::Token(caller.token)
        } else {
            Spender::Tokens(caller.owner, caller.kind)
        };
        let drawn =
            self.drawn.get_with(spender, || Arc::new(Allowance { ends_at: now, left: 0 }.into()));
        if drawn.lock().spend(now) {
            return Ok(());
        }
        let fresh = || Allowance { ends_at: now + HOUR, left: self.per_hour.get() };
        let mut whole = Box::pin(self.whole.open(spender, fresh)).await?;
        let mut drawn = drawn.lock();
        // Another request may have drawn while this one waited.
        if drawn.spend(now) {
            return Ok(());
        }
        if whole.ends_at <= now {
            *whole = fresh();
        }
        *drawn = Allowance { ends_at: whole.ends_at, left: whole.left.div_ceil(PARTS) };
        whole.left -= drawn.left;
        if drawn.spend(now) {
            return Ok(());
        }
        let advice = format!("an owner may ask for {} changes an hour; wait", self.per_hour);
        Err(Code::RateLimited.because(advice).retry_after(whole.ends_at.since(now)))
    }
}
