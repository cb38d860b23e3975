//! Where one listener's own events wait, and how it is woken.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::wire::{
    event::EventKind,
    id::{BotId, OwnerId, Seq, TokenId},
    item::Item,
};

/// How many events may wait for one listener before it is left to read the store.
const BACKLOG: usize = 128;

/// What a listener waits for.
#[derive(Debug, Clone)]
pub enum Interest {
    /// The inboxes of the owner's Bots.
    Inbox {
        /// Only this Bot's.
        bot: Option<BotId>,
        /// Only events of these types.
        kinds: Option<Vec<EventKind>>,
    },
    /// Any growth of a room's log, which it reads for itself.
    Log,
}

impl Interest {
    pub(super) fn covers(&self, bot: BotId) -> bool {
        matches!(self, Self::Inbox { bot: only, .. } if only.is_none_or(|only| only == bot))
    }

    pub(super) fn wants(&self, item: &Item) -> bool {
        let Self::Inbox { kinds, .. } = self else { return false };
        item.to.is_none_or(|to| self.covers(to))
            && kinds.as_ref().is_none_or(|kinds| kinds.contains(&item.kind))
    }
}

pub(super) struct Tray {
    pub owner: OwnerId,
    /// The token with which it ends. A webhook listens with none.
    pub token: Option<TokenId>,
    pub interest: Interest,
    pub changed: Notify,
    /// Something has been audited for its owner.
    pub concerned: Notify,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    items: Vec<Arc<Item>>,
    /// Only the store can tell what comes next.
    outrun: bool,
    /// The token was revoked, or the server is stopping.
    ended: bool,
}

impl Tray {
    pub fn new(owner: OwnerId, token: Option<TokenId>, interest: Interest) -> Self {
        let (changed, concerned, contents) = Default::default();
        Self { owner, token, interest, changed, concerned, contents }
    }

    pub fn put(&self, item: &Arc<Item>) {
        let mut contents = self.contents.lock();
        contents.outrun |= contents.items.len() == BACKLOG;
        if contents.outrun {
            contents.items = Vec::new();
        } else {
            contents.items.push(item.clone());
        }
    }

    pub fn outrun(&self) {
        self.contents.lock().outrun = true;
    }

    pub fn end(&self) {
        self.contents.lock().ended = true;
        self.changed.notify_one();
    }

    pub fn has_ended(&self) -> bool {
        self.contents.lock().ended
    }

    /// Drops the events up to `cursor`, and gives the rest. `None` sends the reader to the store.
    pub fn after(&self, cursor: Seq) -> Option<Vec<Arc<Item>>> {
        let mut contents = self.contents.lock();
        contents.items.retain(|item| item.cursor > cursor);
        (!std::mem::take(&mut contents.outrun)).then(|| contents.items.clone())
    }
}
