//! What a commit publishes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Party, Token};
use crate::runtime::lease::Lease;
use crate::wire::{
    id::{AttachmentId, BotId, OwnerId, RoomId, Seq, TokenId},
    item::Item,
    time::Timestamp,
};

/// What one transaction made durable.
#[derive(Debug, SmartDefault, Serialize, Deserialize)]
pub struct Commit {
    /// Its place among the commits of a cluster. A lone server does not count them.
    pub number: Option<i64>,
    /// The end of the sequence. Every event up to it is now readable.
    pub head: Seq,
    /// The new events in order, each with its Bot.
    pub events: Vec<(Party, Arc<Item>)>,
    /// The new events of rooms in order, each as inboxes get it, if they do.
    pub room_events: Vec<(RoomId, Option<Arc<Item>>)>,
    /// The owners whose seats or blocks changed, and with them what they may read.
    pub reoriented: Vec<OwnerId>,
    /// The owners whom its audit records name, perhaps more than once.
    pub concerned: Vec<OwnerId>,
    /// The work outside the store that it calls for.
    pub errands: Vec<Errand>,
    /// The tokens that stopped working.
    pub revoked: Vec<Revoked>,
    /// Whether the audit outbox grew.
    pub audited: bool,
    /// The earliest of the new deadlines.
    #[default(Timestamp::NEVER)]
    pub due: Timestamp,
    /// Whether `due` is also the earliest of the old ones.
    pub swept: bool,
    /// All the leases, if any partition has gone to another node.
    pub leases: Option<Vec<Lease>>,
}

/// Work outside the store, to be started once a change is on disk.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Errand {
    /// Look again at this Bot's webhook.
    Push(BotId),
    /// Delete the bytes of a file.
    Discard(AttachmentId),
    /// Make the writes that wait for `CalDAV` calendars.
    WriteCalendars,
    /// Carry what waits for other servers.
    Dispatch,
    /// Look again at all of these.
    Everything,
}

/// A token that has stopped working.
#[derive(Debug, Serialize, Deserialize)]
pub struct Revoked {
    pub id: TokenId,
    pub owner_id: OwnerId,
    pub fingerprint: Vec<u8>,
}

impl From<Token> for Revoked {
    fn from(Token { id, owner_id, fingerprint, .. }: Token) -> Self {
        Self { id, owner_id, fingerprint }
    }
}
