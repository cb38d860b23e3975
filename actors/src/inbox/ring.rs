//! The recent events of one room, kept once for all who listen to it.

use std::{
    collections::{HashMap, VecDeque},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::{Mutex, RwLock};
use tokio::sync::Notify;

use super::tray::{Interest, Tray};
use crate::wire::{id::Seq, item::Item};

/// How many events a listener may be behind before it is left to read the store.
const CAPACITY: usize = 1024;

/// How long a ring rests, for each listener that it has woken, before it wakes them again.
///
/// A write to a socket costs about half of this whether it carries one line or thirty. So a busy
/// room hands over many lines at once and leaves time to take in new ones, while a line in a
/// quiet room waits for nothing.
const REST_PER_LISTENER: Duration = Duration::from_micros(20);

#[derive(Default)]
pub(super) struct Ring {
    recent: RwLock<Recent>,
    /// By the address of each.
    listeners: Mutex<HashMap<usize, Arc<Tray>>>,
    stirred: Notify,
    /// Whether inboxes get any of the events of which the listeners have yet to be told.
    has_news: AtomicBool,
}

#[derive(Default)]
struct Recent {
    items: VecDeque<Arc<Item>>,
    /// The newest event that has been dropped.
    dropped_to: Seq,
    /// The newest event at the last ageing.
    aged_to: Seq,
}

impl Recent {
    fn drop_oldest_while(&mut self, is_spare: impl Fn(&Self, Seq) -> bool) {
        while let Some(oldest) = self.items.front().map(|item| item.cursor)
            && is_spare(self, oldest)
        {
            self.items.pop_front();
            self.dropped_to = oldest;
        }
    }
}

impl Ring {
    pub fn add(&self, tray: &Arc<Tray>) {
        self.listeners.lock().insert(Arc::as_ptr(tray).addr(), tray.clone());
    }

    /// Returns whether that was the last listener. The ring must then get no other.
    pub fn remove(&self, tray: &Arc<Tray>) -> bool {
        let mut listeners = self.listeners.lock();
        listeners.remove(&Arc::as_ptr(tray).addr());
        if listeners.is_empty() {
            self.stir();
        }
        listeners.is_empty()
    }

    pub fn push(&self, item: &Arc<Item>) {
        let mut recent = self.recent.write();
        recent.items.push_back(item.clone());
        recent.drop_oldest_while(|recent, _| recent.items.len() > CAPACITY);
    }

    /// Has the listeners told that the log has grown: all of them if inboxes get the event.
    pub fn announce(&self, is_news: bool) {
        self.has_news.fetch_or(is_news, Ordering::AcqRel);
        self.stir();
    }

    fn stir(&self) {
        self.stirred.notify_one();
    }

    /// Drops what was already here at the last call.
    pub fn age(&self) {
        let mut recent = self.recent.write();
        recent.drop_oldest_while(|recent, oldest| oldest <= recent.aged_to);
        recent.items.shrink_to_fit();
        recent.aged_to = recent.items.back().map_or(0, |newest| newest.cursor);
    }

    /// Adds up to `limit` events after `cursor` to `items`, and returns the cursor up to which it
    /// left none out. `None` sends the reader to the store.
    pub fn read(&self, cursor: Seq, limit: usize, items: &mut Vec<Arc<Item>>) -> Option<Seq> {
        let recent = self.recent.read();
        if cursor < recent.dropped_to {
            return None;
        }
        let first = recent.items.partition_point(|item| item.cursor <= cursor);
        items.extend(recent.items.range(first..).take(limit).cloned());
        Some(recent.items.get(first + limit).map_or(Seq::MAX, |left_out| left_out.cursor - 1))
    }

    /// Wakes the listeners as the log grows, until there are none. The writer thus does nothing
    /// for each of them.
    pub async fn keep_waking(self: Arc<Self>) {
        loop {
            self.stirred.notified().await;
            let has_news = self.has_news.swap(false, Ordering::AcqRel);
            let is_told = |tray: &&Arc<Tray>| has_news || matches!(tray.interest, Interest::Log);
            let told: Vec<_> = match &*self.listeners.lock() {
                nobody if nobody.is_empty() => return,
                listeners => listeners.values().filter(is_told).cloned().collect(),
            };
            let rest = REST_PER_LISTENER * told.len().try_into().unwrap_or(u32::MAX);
            for tray in told {
                tray.changed.notify_one();
            }
            // A shorter sleep would be rounded up to the timer's millisecond.
            if rest >= Duration::from_millis(1) {
                tokio::time::sleep(rest).await;
            }
        }
    }
}
