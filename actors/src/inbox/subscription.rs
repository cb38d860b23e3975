//! One listener's place in the feed, which it gives up when it is dropped.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Feed,
    ring::Ring,
    tray::{Interest, Tray},
};
use crate::{
    access::Holder,
    runtime::admission::Ticket,
    wire::id::{OwnerId, RoomId, TokenId},
};

/// A tray, and the rings that wake it.
pub struct Subscription {
    pub(super) feed: Arc<Feed>,
    pub(super) tray: Arc<Tray>,
    pub(super) rings: Vec<(RoomId, Arc<Ring>)>,
    _ticket: Option<Ticket<Holder>>,
}

impl Subscription {
    /// Open it before reading the store, so that each commit is seen in one or the other.
    ///
    /// A client's has its token, and its place among the listeners that are admitted.
    pub fn open(
        feed: Arc<Feed>,
        owner: OwnerId,
        client: Option<(TokenId, Ticket<Holder>)>,
        interest: Interest,
    ) -> Self {
        let (token, ticket) = client.unzip();
        let tray = Arc::new(Tray::new(owner, token, interest));
        feed.add(&tray);
        Self { feed, tray, rings: Vec::new(), _ticket: ticket }
    }

    /// Follows these rooms and no others. Returns whether any of them is new to it.
    pub fn follow(&mut self, mut rooms: BTreeSet<RoomId>) -> bool {
        for (room, _) in self.rings.extract_if(.., |(room, _)| !rooms.remove(room)) {
            self.feed.unfollow(room, &self.tray);
        }
        self.rings.extend(rooms.iter().map(|&room| (room, self.feed.follow(room, &self.tray))));
        !rooms.is_empty()
    }

    /// Waits until there may be something new. False means that the token was revoked or the
    /// server is stopping.
    pub async fn changed(&self) -> bool {
        self.tray.changed.notified().await;
        !self.tray.has_ended()
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.follow(BTreeSet::new());
        self.feed.remove(&self.tray);
    }
}
