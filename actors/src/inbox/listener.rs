//! Following a cursor through an owner's events, with no gap and no repeat.

use std::{collections::BTreeSet, sync::Arc};

use super::{Subscription, tray::Tray};
use crate::{
    access::unauthorized,
    store::{Bot, Db, Store},
    wire::{
        error::Result,
        id::{OwnerId, Seq},
        item::Item,
    },
};

/// How many events are taken from one source at a time. It bounds what a stalled client holds.
const PAGE: u32 = 64;

/// One open stream or long poll.
pub struct Listener {
    subscription: Subscription,
    store: Store,
    /// Every wanted event up to here has been returned.
    cursor: Seq,
    /// The store may hold events after `cursor` that the tray and the rings do not.
    behind: bool,
    /// The owners whose lines are hidden from this one.
    hidden: Vec<OwnerId>,
    gap: bool,
    tells_changes: bool,
}

impl Listener {
    /// Starts after `since`, or else from now.
    pub(crate) async fn open(
        subscription: Subscription,
        store: Store,
        since: Option<Seq>,
    ) -> Result<Self> {
        let tray = subscription.tray.clone();
        let start = store.read(move |db| {
            if is_revoked(db, &tray)? {
                return Err(unauthorized());
            }
            let pruned = bots(db, &tray)?.into_iter().map(|bot| bot.events_pruned_to).max();
            Ok((db.head()?, pruned.unwrap_or(0)))
        });
        let (head, pruned_to) = start.await?;
        let cursor = since.unwrap_or(head).min(head);
        Ok(Self {
            subscription,
            store,
            cursor,
            behind: true,
            hidden: Vec::new(),
            gap: cursor < pruned_to,
            tells_changes: false,
        })
    }

    /// The same listener, whose [`changed`](Self::changed) also ends.
    pub(crate) fn telling_changes(self, tells_changes: bool) -> Self {
        Self { tells_changes, ..self }
    }

    /// Waits until something has been audited for the owner since the last such wait ended. It
    /// never ends unless the listener was opened with `changes`.
    pub fn changed(&self) -> impl Future<Output = ()> + use<> {
        let tray = self.tells_changes.then(|| self.subscription.tray.clone());
        async move {
            match tray {
                Some(tray) => tray.concerned.notified().await,
                None => std::future::pending().await,
            }
        }
    }

    /// The cursor up to which it has returned every event.
    pub fn cursor(&self) -> Seq {
        self.cursor
    }

    /// Whether events after the starting cursor had already been deleted for their age.
    pub fn starts_with_gap(&self) -> bool {
        self.gap
    }

    /// Waits for the next events, and returns those that are ready. `None` means that the token
    /// was revoked or the server is stopping. Dropping this future loses nothing.
    pub async fn next(&mut self) -> Result<Option<Vec<Arc<Item>>>> {
        while !self.subscription.tray.has_ended() {
            let watermark = self.subscription.feed.watermark();
            let mut items = if let Some(items) = self.keep_up(watermark) {
                items
            } else {
                self.behind = true;
                Box::pin(self.catch_up()).await?
            };
            let is_hidden =
                |item: &Item| item.author.is_some_and(|author| self.hidden.contains(&author));
            items.retain(|item| self.subscription.tray.interest.wants(item) && !is_hidden(item));
            if !items.is_empty() {
                return Ok(Some(items));
            }
            if !self.behind && self.cursor >= watermark {
                self.subscription.changed().await;
            }
        }
        Ok(None)
    }

    /// Takes the next events up to `watermark` from memory, if they are all there.
    ///
    /// The watermark was read before the tray is, so a change of seats below it has been heard of.
    fn keep_up(&mut self, watermark: Seq) -> Option<Vec<Arc<Item>>> {
        let mut items = self.subscription.tray.after(self.cursor).filter(|_| !self.behind)?;
        let mut reached = watermark;
        for (_, ring) in &self.subscription.rings {
            reached = reached.min(ring.read(self.cursor, PAGE as usize, &mut items)?);
        }
        items.retain(|item| item.cursor <= reached);
        items.sort_by_key(|item| item.cursor);
        self.cursor = self.cursor.max(reached);
        Some(items)
    }

    /// Reads the next page from the store, and follows the rooms in which the Bots now sit.
    async fn catch_up(&mut self) -> Result<Vec<Arc<Item>>> {
        let (tray, since) = (self.subscription.tray.clone(), self.cursor);
        let read = self.store.read(move |db| {
            // The store may be ahead of what this node has heard.
            if is_revoked(db, &tray)? {
                tray.end();
                return Ok((Vec::new(), since, BTreeSet::new(), Vec::new()));
            }
            let bots: Vec<_> = bots(db, &tray)?.into_iter().map(|bot| bot.id).collect();
            let (owner, head, mut rooms) = (tray.owner, db.head()?, BTreeSet::new());
            for bot in &bots {
                rooms.extend(db.spans_of(*bot, head)?.into_iter().map(|span| span.room));
            }
            Ok((db.inbox(owner, &bots, since, PAGE)?, head, rooms, db.blocked_by(owner)?))
        });
        let (items, head, rooms, hidden) = read.await?;
        let cut_at = items.get(PAGE as usize - 1).map(|last| last.cursor);
        // A ring that was joined only now may lack what committed since the read.
        let has_new_rings = self.subscription.follow(rooms);
        (self.cursor, self.hidden) = (cut_at.unwrap_or(head), hidden);
        self.behind = has_new_rings || cut_at.is_some();
        Ok(items.into_iter().map(Arc::new).collect())
    }
}

fn is_revoked(db: &mut Db, tray: &Tray) -> Result<bool> {
    tray.token.map_or(Ok(false), |token| db.is_token_live(token).map(|is_live| !is_live))
}

/// The Bots that are listened to.
fn bots(db: &mut Db, tray: &Tray) -> Result<Vec<Bot>> {
    let mut bots = db.bots_of(tray.owner)?;
    bots.retain(|bot| tray.interest.covers(bot.id));
    Ok(bots)
}
