//! Handing committed events to those who wait for them.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicI64, Ordering},
};

use actix::ArbiterHandle;
use dashmap::{DashMap, Entry};

use super::{ring::Ring, tray::Tray};
use crate::{
    store::{Commit, Observer},
    wire::id::{OwnerId, RoomId, Seq},
};

/// The trays of all listeners, and the rings of the rooms that they follow. Admission bounds both.
pub struct Feed {
    trays: DashMap<OwnerId, Vec<Arc<Tray>>>,
    rings: DashMap<RoomId, Arc<Ring>>,
    /// Every event up to here is in its tray or ring. A reader that passed it could skip an event
    /// of one source for a later one of another.
    watermark: AtomicI64,
    closed: AtomicBool,
    /// Where rings wake their listeners.
    thread: ArbiterHandle,
}

impl Feed {
    pub fn new(thread: ArbiterHandle) -> Self {
        let (trays, rings, watermark, closed) = Default::default();
        Self { trays, rings, watermark, closed, thread }
    }

    /// Ends every listener, now and from now on.
    pub fn close(&self) {
        self.closed.store(true, Ordering::SeqCst);
        self.end_all();
    }

    fn end_all(&self) {
        self.trays.iter().for_each(|trays| trays.iter().for_each(|tray| tray.end()));
    }

    /// Frees the events that the rings have held since before the last call.
    pub fn age_rings(&self) {
        self.rings.iter().for_each(|ring| ring.age());
    }

    pub(super) fn watermark(&self) -> Seq {
        self.watermark.load(Ordering::Acquire)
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

    /// The ring of `room`. It gets every event that commits from now on.
    pub(super) fn follow(&self, room: RoomId, tray: &Arc<Tray>) -> Arc<Ring> {
        let entry = self.rings.entry(room);
        let is_new = matches!(entry, Entry::Vacant(_));
        let ring = entry.or_default();
        ring.add(tray);
        if is_new {
            self.thread.spawn(ring.clone().keep_waking());
        }
        ring.clone()
    }

    pub(super) fn unfollow(&self, room: RoomId, tray: &Arc<Tray>) {
        self.rings.remove_if(&room, |_, ring| ring.remove(tray));
    }

    fn each_tray(&self, owner: OwnerId, mut visit: impl FnMut(&Arc<Tray>)) {
        if let Some(trays) = self.trays.get(&owner) {
            trays.iter().for_each(&mut visit);
        }
    }
}

impl Observer for Feed {
    /// Fills the trays and rings, then raises the watermark, and only then wakes anyone.
    fn committed(&self, commit: &Commit) {
        let (mut changed, mut grown) = (Vec::new(), Vec::new());
        for token in &commit.revoked {
            self.each_tray(token.owner_id, |tray| {
                if tray.token == Some(token.id) {
                    tray.end();
                }
            });
        }
        for owner in &commit.reoriented {
            self.each_tray(*owner, |tray| {
                tray.outrun();
                changed.push(tray.clone());
            });
        }
        for (to, item) in &commit.events {
            self.each_tray(to.owner, |tray| {
                if tray.interest.wants(item) {
                    tray.put(item);
                    changed.push(tray.clone());
                }
            });
        }
        for (room, item) in &commit.room_events {
            if let Some(ring) = self.rings.get(room) {
                if let Some(item) = item {
                    ring.push(item);
                }
                grown.push((ring.clone(), item.is_some()));
            }
        }

        self.watermark.store(commit.head, Ordering::Release);
        for tray in changed {
            tray.changed.notify_one();
        }
        for owner in &commit.concerned {
            self.each_tray(*owner, |tray| tray.concerned.notify_one());
        }
        for (ring, is_news) in grown {
            ring.announce(is_news);
        }
    }

    /// Clients come back with their cursors, and read what they lack from the store.
    fn missed(&self) {
        self.end_all();
    }
}
