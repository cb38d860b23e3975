//! Handing committed events to those who wait for them.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use dashmap::DashMap;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::{
    store::{Commit, Observer, StoredEvent},
    wire::{
        event::EventKind,
        id::{BotId, OwnerId, TokenId},
    },
};

/// How many events may wait for one listener before it is left to read the store.
const BACKLOG: usize = 128;

/// Which of an owner's events a listener wants.
#[derive(Debug, Clone)]
pub struct Interest {
    /// Only this Bot's.
    pub bot: Option<BotId>,
    /// Only those of these types.
    pub kinds: Option<Vec<EventKind>>,
}

impl Interest {
    pub(super) fn wants(&self, event: &StoredEvent) -> bool {
        self.bot.is_none_or(|bot| bot == event.bot_id)
            && self.kinds.as_ref().is_none_or(|kinds| kinds.contains(&event.kind))
    }
}

/// Where one listener's events wait.
pub(super) struct Tray {
    pub owner: OwnerId,
    pub token: TokenId,
    pub interest: Interest,
    pub contents: Mutex<Contents>,
    pub changed: Notify,
}

#[derive(Default)]
pub(super) struct Contents {
    pub events: Vec<Arc<StoredEvent>>,
    /// Events were left out, and must be read from the store.
    pub overflowed: bool,
    /// The token was revoked, or the server is stopping.
    pub ended: bool,
}

impl Tray {
    fn put(&self, event: &Arc<StoredEvent>) {
        let mut contents = self.contents.lock();
        contents.overflowed |= contents.events.len() == BACKLOG;
        if contents.overflowed {
            contents.events = Vec::new();
        } else {
            contents.events.push(event.clone());
        }
        self.changed.notify_one();
    }

    fn end(&self) {
        self.contents.lock().ended = true;
        self.changed.notify_one();
    }
}

/// The trays of all listeners, by owner. Admission bounds how many there are.
#[derive(Default)]
pub struct Feed {
    trays: DashMap<OwnerId, Vec<Arc<Tray>>>,
    closed: AtomicBool,
}

impl Feed {
    /// Ends every listener, now and from now on.
    pub fn close(&self) {
        self.closed.store(true, Ordering::SeqCst);
        self.trays.iter().for_each(|trays| trays.iter().for_each(|tray| tray.end()));
    }

    pub(super) fn add(&self, tray: &Arc<Tray>) {
        self.trays.entry(tray.owner).or_default().push(tray.clone());
        if self.closed.load(Ordering::SeqCst) {
            tray.end();
        }
    }

    pub(super) fn remove(&self, tray: &Arc<Tray>) {
        self.trays.remove_if_mut(&tray.owner, |_, trays| {
            trays.retain(|other| !Arc::ptr_eq(other, tray));
            trays.is_empty()
        });
    }

    fn each_tray(&self, owner: OwnerId, visit: impl Fn(&Tray)) {
        if let Some(trays) = self.trays.get(&owner) {
            trays.iter().for_each(|tray| visit(tray));
        }
    }
}

impl Observer for Feed {
    fn committed(&self, commit: &Commit) {
        for token in &commit.revoked {
            self.each_tray(token.owner_id, |tray| {
                if tray.token == token.id {
                    tray.end();
                }
            });
        }
        for (owner, event) in &commit.events {
            self.each_tray(*owner, |tray| {
                if tray.interest.wants(event) {
                    tray.put(event);
                }
            });
        }
    }
}
