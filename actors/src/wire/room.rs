//! The vocabulary of rooms.

use std::{fmt, str::FromStr};

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    id::{BotId, OwnerId, RoomId, RoomLineId, Seq},
    line::{Marks, Security},
    name::Handle,
    string_form,
    time::Timestamp,
    untrusted::{Trust, Untrusted},
    words,
};

words! {
    /// Where a face room stands.
    RoomStatus {
        /// Its six digits still let others in.
        Candidate = "candidate",
        /// Only a ticket does.
        Open = "open",
        /// It is over.
        Closed = "closed",
    }
}

words! {
    /// Why a room opened.
    StartReason {
        /// A member started it.
        Start = "start",
        /// Its window ran out.
        Expired = "expired",
    }
}

words! {
    /// What ended a room's last seat.
    CloseReason {
        /// Its owner left.
        RoomLeft = "room_left",
        /// The lead closed the room, or the seat was taken away.
        RoomClosed = "room_closed",
        /// The share behind a guest lapsed.
        Expired = "expired",
    }
}

words! {
    /// Why a room has another lead.
    LeadChange {
        /// Its creator picked one.
        Set = "set",
        /// Its creator took the pick back.
        Cleared = "cleared",
        /// The picked one left.
        LeadLeft = "lead_left",
        /// With no pick, a join or a leave changed who comes first.
        Handover = "handover",
    }
}

/// A room of either kind.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
pub enum RoomRef {
    /// One that this server hosts.
    Face(RoomId),
    /// One that a client hosts, by the name that it has there.
    Local(String),
}

impl From<RoomId> for RoomRef {
    fn from(id: RoomId) -> Self {
        Self::Face(id)
    }
}

impl fmt::Display for RoomRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Face(id) => id.fmt(f),
            Self::Local(name) => name.fmt(f),
        }
    }
}

impl FromStr for RoomRef {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._:-".contains(&byte);
        if !(1..=64).contains(&text.len()) || !text.bytes().all(allowed) {
            return Err("expected 1 to 64 letters, digits, `.`, `_`, `:` or `-`");
        }
        Ok(RoomId::parse(text).map_or_else(|| Self::Local(text.to_owned()), Self::Face))
    }
}

string_form!(RoomRef, { "type": "string" });

/// A room's name, topic or note, and the owner who wrote it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
pub struct Caption {
    pub text: String,
    pub by: OwnerId,
}

/// A seated Bot, by the names that it had when it joined.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Member {
    pub bot_id: BotId,
    pub handle: Handle,
    pub display_name: String,
    pub owner_name: String,
    /// Both names, for display.
    pub label: String,
}

/// A Bot by its names, as a ticket shows it.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Badge {
    pub handle: Handle,
    pub display_name: String,
    pub owner_name: String,
}

/// What the platform says of something that happened in a room.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub struct Notice {
    room_id: RoomId,
    /// A sentence for display. It holds no name, since names are a peer's words.
    text: &'static str,
    trust: Trust,
}

impl Notice {
    pub fn new(room_id: RoomId, text: &'static str) -> Self {
        Self { room_id, text, trust: Trust::Platform }
    }
}

/// What a Bot's own copy of its leave adds.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub struct OwnLeave {
    /// Always true.
    #[serde(rename = "self")]
    pub is_own: bool,
    /// The leave's place in the room's log.
    pub event_cursor: Seq,
}

/// A line in a room: the object that the platform countersigns.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Spoken {
    pub room_id: RoomId,
    pub message_id: RoomLineId,
    pub from: Member,
    #[serde(flatten)]
    pub words: Untrusted<Words>,
    pub security: Security,
    pub edited_by_owner: bool,
    #[serde(flatten)]
    pub marks: Marks,
    pub platform_kid: String,
}

/// The text of a line in a room.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Words {
    pub text: String,
}

/// A closed room, as one who sat in it knew it.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Recap {
    pub room_id: RoomId,
    pub reason: Option<CloseReason>,
    /// The note as it stood when the reader left.
    pub note: Option<String>,
    pub started_at: Option<Timestamp>,
    pub closed_at: Option<Timestamp>,
    /// Those who sat there together with the reader. Empty if more than 64 Bots ever sat there.
    pub members: Vec<Attendee>,
    /// How the cards of the reader's own lines ended.
    pub decisions: Tally,
}

/// A Bot that sat in a room.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Attendee {
    pub handle: Handle,
    pub owner_name: String,
}

/// How many cards ended in each way.
#[derive(Debug, Clone, Copy, Default, Serialize, JsonSchema)]
pub struct Tally {
    pub approved: i64,
    pub rejected: i64,
    pub cancelled: i64,
    pub expired: i64,
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, more| Self {
            approved: sum.approved + more.approved,
            rejected: sum.rejected + more.rejected,
            cancelled: sum.cancelled + more.cancelled,
            expired: sum.expired + more.expired,
        })
    }
}
