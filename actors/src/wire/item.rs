//! An event as its readers get it. It is serialised once, and shared.

use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{
    error::Result,
    event::{Event, EventKind},
    id::{BotId, EventId, OwnerId, RoomEventId, Seq},
    time::Timestamp,
};

/// An event on its way to an inbox.
#[derive(Debug, Serialize, Deserialize)]
pub struct Item {
    /// Its place in the sequence.
    pub cursor: Seq,
    /// Its type.
    pub kind: EventKind,
    /// The Bot that it is for. A room's event is for all who sit there.
    pub to: Option<BotId>,
    /// The queue item, as a JSON object on one line.
    pub json: String,
    /// For a line in a room: its owner, whom a reader may have blocked.
    pub(crate) author: Option<OwnerId>,
    #[serde(skip)]
    framed: OnceLock<String>,
}

impl Item {
    pub(crate) fn new(cursor: Seq, kind: EventKind, json: String) -> Self {
        Self { cursor, kind, to: None, json, author: None, framed: OnceLock::new() }
    }

    pub(crate) fn for_bot(self, bot: BotId) -> Self {
        Self { to: Some(bot), ..self }
    }

    pub(crate) fn by(self, author: Option<OwnerId>) -> Self {
        Self { author, ..self }
    }

    /// What `frame` makes of it. The first reader's bytes serve all the others.
    pub fn framed(&self, frame: impl FnOnce(&Self) -> String) -> &str {
        self.framed.get_or_init(|| frame(self))
    }
}

/// An event in a Bot's queue.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "it describes what `splice` makes")]
struct QueueItem<'a> {
    #[serde(flatten)]
    head: QueueHead,
    #[serde(flatten)]
    data: &'a Event<'a>,
}

// What stands before the fields of an event in a queue.
#[derive(Debug, Serialize, JsonSchema)]
pub struct QueueHead {
    /// Pass the last one back to read on from here.
    pub cursor: Seq,
    pub event_id: EventId,
    pub event_type: EventKind,
    pub created_at: Timestamp,
}

/// What stands before the fields of a room's event in an inbox.
#[derive(Debug, Serialize)]
pub struct InboxHead {
    pub cursor: Seq,
    pub event_id: RoomEventId,
    pub event_type: EventKind,
    pub created_at: Timestamp,
    pub event_cursor: Seq,
}

/// An event in a room's log. The fields of the matching `face_room.*` event follow these.
#[derive(Debug, Serialize, JsonSchema)]
pub struct LogHead {
    pub event_id: RoomEventId,
    pub event_cursor: Seq,
    /// `member.joined`, `member.left`, `room.started`, `room.lead_changed`, `room.role_changed`,
    /// `room.updated` or `room.message`.
    #[serde(rename = "type")]
    pub kind: String,
    pub created_at: Timestamp,
    pub actor_bot: Option<BotId>,
}

impl EventKind {
    /// What a room's own log calls it.
    pub(crate) fn in_log(self) -> String {
        let stem =
            if matches!(self, Self::RoomJoined | Self::RoomLeft) { "member" } else { "room" };
        self.as_str().replacen("face_room", stem, 1)
    }
}

/// One JSON object with the members of `head` and then those of `data`. `head` may not be empty.
pub fn splice(head: &impl Serialize, data: &str) -> Result<String> {
    let head = serde_json::to_string(head)?;
    Ok(if data == "{}" { head } else { [&head[..head.len() - 1], &data[1..]].join(",") })
}

/// A page of one Bot's queue.
#[derive(Debug, Serialize, JsonSchema)]
pub struct EventPage {
    /// Oldest first. Each is serialised once, when it is stored.
    #[schemars(with = "Vec<QueueItem<'static>>")]
    pub events: Vec<Box<RawValue>>,
    /// Where the next read should start.
    pub next_cursor: Seq,
    /// Events after the given cursor have been deleted for their age.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub gap: bool,
}
