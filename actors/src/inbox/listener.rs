//! Following a cursor through an owner's events, with no gap and no repeat.

use std::sync::Arc;

use super::{
    Feed, Interest,
    feed::{Contents, Tray},
};
use crate::{
    access::{Principal, unauthorized},
    runtime::admission::Ticket,
    store::{Db, Store, StoredEvent},
    wire::{
        error::Result,
        id::{BotId, OwnerId, Seq},
    },
};

/// How many events one read of the store brings.
const PAGE: u32 = 200;

/// One open stream or long poll.
pub struct Listener {
    feed: Arc<Feed>,
    tray: Arc<Tray>,
    store: Store,
    /// Every wanted event up to here has been returned.
    cursor: Seq,
    /// The store may hold events after `cursor` that the tray does not.
    behind: bool,
    gap: bool,
    _ticket: Ticket<OwnerId>,
}

impl Listener {
    /// Starts after `since`, or else from now.
    pub(crate) async fn open(
        feed: Arc<Feed>,
        store: Store,
        ticket: Ticket<OwnerId>,
        caller: Principal,
        interest: Interest,
        since: Option<Seq>,
    ) -> Result<Self> {
        let (bot, (contents, changed)) = (interest.bot, Default::default());
        let tray = Arc::new(Tray {
            owner: caller.owner,
            token: caller.token,
            interest,
            contents,
            changed,
        });
        // The tray is in place before the store is read, so each commit is in one or the other.
        feed.add(&tray);
        let mut listener =
            Self { feed, tray, store, cursor: 0, behind: false, gap: false, _ticket: ticket };
        let start = listener.store.read(move |db| {
            if !db.is_token_live(caller.token)? {
                return Err(unauthorized());
            }
            let pruned =
                bots(db, caller.owner, bot)?.into_iter().map(|(_, pruned_to)| pruned_to).max();
            Ok((db.head()?, pruned.unwrap_or(0)))
        });
        let (head, pruned_to) = start.await?;
        listener.cursor = since.unwrap_or(head).min(head);
        (listener.behind, listener.gap) = (listener.cursor < head, listener.cursor < pruned_to);
        Ok(listener)
    }

    /// Whether events after the starting cursor had already been deleted for their age.
    pub fn starts_with_gap(&self) -> bool {
        self.gap
    }

    /// Waits for the next events, and returns all that are ready. `None` means that the token was
    /// revoked or the server is stopping. Dropping this future loses nothing.
    pub async fn next(&mut self) -> Result<Option<Vec<Arc<StoredEvent>>>> {
        loop {
            let Contents { mut events, overflowed, ended } = self.take_contents();
            if ended {
                return Ok(None);
            }
            self.behind |= overflowed;
            if self.behind {
                events = Box::pin(self.catch_up()).await?;
            } else {
                events.retain(|event| event.seq > self.cursor);
                self.cursor = events.last().map_or(self.cursor, |last| last.seq);
                if events.is_empty() {
                    self.tray.changed.notified().await;
                }
            }
            if !events.is_empty() {
                return Ok(Some(events));
            }
        }
    }

    fn take_contents(&self) -> Contents {
        let mut contents = self.tray.contents.lock();
        let ended = contents.ended;
        std::mem::replace(&mut contents, Contents { ended, ..Contents::default() })
    }

    /// Reads the next page from the store, which also holds whatever was just taken from the tray.
    async fn catch_up(&mut self) -> Result<Vec<Arc<StoredEvent>>> {
        let (owner, bot, since) = (self.tray.owner, self.tray.interest.bot, self.cursor);
        let page = self.store.read(move |db| {
            let mut events = Vec::new();
            for (bot, _) in bots(db, owner, bot)? {
                events.extend(db.events_of(bot, since, PAGE)?);
                events.sort_unstable_by_key(|event| event.seq);
                events.truncate(PAGE as usize);
            }
            Ok(events)
        });
        let events = page.await?;
        self.behind = events.len() == PAGE as usize;
        self.cursor = events.last().map_or(since, |last| last.seq);
        Ok(events
            .into_iter()
            .filter(|event| self.tray.interest.wants(event))
            .map(Arc::new)
            .collect())
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.feed.remove(&self.tray);
    }
}

/// The Bots that are listened to, each with the newest of its events that has been deleted.
fn bots(db: &mut Db, owner: OwnerId, only: Option<BotId>) -> Result<Vec<(BotId, Seq)>> {
    let wanted =
        db.bots_of(owner)?.into_iter().filter(|bot| only.is_none_or(|only| only == bot.id));
    Ok(wanted.map(|bot| (bot.id, bot.events_pruned_to)).collect())
}
