//! The one timer. It settles what has run out of time, and clears away what is no longer needed.

mod chores;

use std::{sync::Arc, time::Duration};

use tokio::sync::watch;

pub use self::chores::Chores;
use crate::{
    effects::{
        attachments, cards,
        chats::{self, Ending},
        friendships, grants, notices, rooms,
    },
    services::Services,
    store::{Commit, Due, Observer, Tx},
    wire::{error::Result, fact::Actor, time::Timestamp},
};

/// How many rows one transaction settles, so that other writes get their turn.
const SETTLED_AT_ONCE: usize = 200;

/// How long deadlines are left alone after the store has failed to settle them.
const RESPITE: Duration = Duration::from_secs(5);

/// Knows a time before which nothing in the store is due.
pub struct Timer {
    next: watch::Sender<Timestamp>,
}

impl Default for Timer {
    /// Anything may have come due while the server was down.
    fn default() -> Self {
        Self { next: watch::Sender::new(Timestamp::from_millis(0)) }
    }
}

impl Observer for Timer {
    fn committed(&self, commit: &Commit) {
        self.next.send_if_modified(|next| {
            let moves = commit.swept || commit.due < *next;
            if moves {
                *next = commit.due;
            }
            moves
        });
    }

    fn missed(&self) {
        self.next.send_replace(Timestamp::from_millis(0));
    }
}

impl Timer {
    /// Settles each deadline as it comes.
    pub async fn run(self: Arc<Self>, services: Arc<Services>) {
        let mut next = self.next.subscribe();
        loop {
            let due = *next.borrow_and_update();
            tokio::select! {
                () = services.clock.sleep_until(due) => self.catch_up(&services).await,
                _ = next.changed() => {}
            }
        }
    }

    /// Returns once nothing overdue is left. Every request waits for this first, so no read
    /// shows as pending what has lapsed. Nearly always there is nothing to wait for.
    pub async fn catch_up(&self, services: &Services) {
        let now = services.clock.now();
        while *self.next.borrow() <= now {
            if services.store.commit(sweep).await.is_err() {
                self.next.send_replace(services.clock.now() + RESPITE);
            }
        }
    }
}

fn sweep(tx: &mut Tx<'_>) -> Result<()> {
    let mut next = tx.next_due()?;
    for _ in 0..SETTLED_AT_ONCE {
        let Some((_, due)) = next.take_if(|(at, _)| *at <= tx.now()) else { break };
        match due {
            Due::Card(card) => cards::expire(tx, card),
            Due::Request(request) => friendships::expire(tx, request),
            Due::Grant(grant) => grants::warn_or_expire(tx, grant),
            Due::Attachment(file) => attachments::expire(tx, file),
            Due::Room(room) => rooms::open(tx, room, None),
            Due::Quiet(owner) => notices::catch_up(tx, owner),
            Due::Conversation(chat) => chats::close(tx, chat.id, &Ending::Expired, Actor::Platform),
        }?;
        next = tx.next_due()?;
    }
    tx.swept_until(next.map_or(Timestamp::NEVER, |(at, _)| at));
    Ok(())
}
