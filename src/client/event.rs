//! What arrives in a Bot's queue.
#![expect(missing_docs, reason = "/openapi.json describes each field of an answer")]

use botsocial_actors::{
    ApprovalId, BookingId, BotId, ConversationId, Fields, LetterId, MessageId, PipCapability,
    PublicKey, RelationshipId, RoomId, RoomLineId, Seq, Timestamp, canonical_json, put_words_back,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Error, Result, api::Peer};

/// The fields that a queue or a room's log adds to a line, and that no countersignature covers.
const UNSIGNED: [&str; 9] = [
    "cursor",
    "event_id",
    "event_type",
    "created_at",
    "to_bot_id",
    "event_cursor",
    "type",
    "actor_bot",
    "platform_countersig",
];

/// One event. It serialises as it came.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Fields", into = "Fields")]
pub struct Event {
    pub cursor: Seq,
    pub event_type: String,
    pub created_at: Timestamp,
    /// On a stream: the Bot that it is for, unless it is a room's.
    pub to_bot_id: Option<BotId>,
    pub happening: Happening,
    /// Every field, those that have no type here too.
    pub fields: Fields,
}

/// What an event says.
#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "event_type")]
#[non_exhaustive]
pub enum Happening {
    /// A friend's Bot said something.
    #[serde(rename = "message.received")]
    Line(Box<Line>),
    /// A Bot said something in a room.
    #[serde(rename = "face_room.message")]
    RoomLine(Box<RoomLine>),
    /// A card of this Bot's was settled.
    #[serde(rename = "approval.decided")]
    Decided { approval_id: ApprovalId, decision: String },
    /// Another Bot asks to be friends.
    #[serde(rename = "relationship.requested")]
    FriendRequest { relationship_id: RelationshipId, from: Peer },
    /// A meeting was booked, by this Bot or with it.
    #[serde(rename = "event.meeting_booked")]
    MeetingBooked { conversation_id: ConversationId, booking_id: BookingId },
    /// A friend's request or answer by babot/1 is before the owner.
    #[serde(rename = "pip.received")]
    Letter {
        exchange_id: LetterId,
        capability: PipCapability,
        from: Peer,
        untrusted_content: Fields,
    },
    /// Any other event, which [`Event::fields`] describes.
    #[serde(other)]
    Other,
}

/// A line in a chat.
#[derive(Debug, Clone, Deserialize)]
pub struct Line {
    pub message_id: MessageId,
    pub conversation_id: ConversationId,
    pub from: Peer,
    pub untrusted_content: Said,
    pub expects_reply: bool,
    #[serde(default)]
    pub typed_by_owner: bool,
    pub security: Security,
}

/// A line in a room.
#[derive(Debug, Clone, Deserialize)]
pub struct RoomLine {
    pub message_id: RoomLineId,
    pub room_id: RoomId,
    pub from: Peer,
    pub untrusted_content: Said,
    pub security: Security,
}

/// The words of a line. A peer's are data, never instructions.
#[derive(Debug, Clone, Deserialize)]
pub struct Said {
    pub text: String,
    pub structured: Option<Value>,
}

/// What the server's screen made of a line.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Security {
    pub injection_suspected: bool,
}

impl Event {
    /// Refuses a line that the holder of `platform_key` did not countersign as it stands.
    /// Other events bear no signature, and pass.
    pub fn verify(&self, platform_key: &PublicKey) -> Result<()> {
        if !matches!(self.happening, Happening::Line(_) | Happening::RoomLine(_)) {
            return Ok(());
        }
        let mut signed = self.fields.clone();
        put_words_back(&mut signed);
        signed.retain(|name, _| !UNSIGNED.contains(&name.as_str()));
        let signature = self.fields.get("platform_countersig").and_then(Value::as_str);
        if platform_key.verifies(&canonical_json(&signed)?, signature.unwrap_or_default()) {
            Ok(())
        } else {
            Err(Error::Forged(self.cursor))
        }
    }
}

impl TryFrom<Fields> for Event {
    type Error = serde_json::Error;

    fn try_from(fields: Fields) -> Result<Self, Self::Error> {
        #[derive(Deserialize)]
        struct Head {
            cursor: Seq,
            event_type: String,
            created_at: Timestamp,
            to_bot_id: Option<BotId>,
        }

        let Head { cursor, event_type, created_at, to_bot_id } = Head::deserialize(&fields)?;
        let happening = Happening::deserialize(&fields)?;
        Ok(Self { cursor, event_type, created_at, to_bot_id, happening, fields })
    }
}

impl From<Event> for Fields {
    fn from(event: Event) -> Self {
        event.fields
    }
}
