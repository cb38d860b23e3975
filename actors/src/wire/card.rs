//! What a card in the approval queue asks about.

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    id::{
        ActionId, GrantRequestId, InviteId, LetterId, MessageId, RelationshipId, RoomLineId,
        ToolCallId,
    },
    status::CardKind,
};

/// What a card is about.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, AsExpression, FromSqlRow,
)]
#[diesel(sql_type = sql_types::Text)]
pub enum CardSubject {
    #[serde(rename = "message_id")]
    Message(MessageId),
    #[serde(rename = "message_id", skip_deserializing)]
    #[schemars(skip)]
    RoomLine(RoomLineId),
    #[serde(rename = "action_id")]
    Action(ActionId),
    #[serde(rename = "relationship_id")]
    Relationship(RelationshipId),
    #[serde(rename = "invite_id")]
    Invite(InviteId),
    #[serde(rename = "grant_request_id")]
    GrantRequest(GrantRequestId),
    #[serde(rename = "letter_id")]
    PipOutbound(LetterId),
    #[serde(rename = "letter_id", skip_deserializing)]
    #[schemars(skip)]
    PipReview(LetterId),
    #[serde(rename = "call_id")]
    ToolCall(ToolCallId),
}

impl CardSubject {
    pub fn kind(self) -> CardKind {
        match self {
            Self::Message(_) => CardKind::OutboundMessage,
            Self::RoomLine(_) => CardKind::FaceRoomMessage,
            Self::Action(_) => CardKind::Action,
            Self::Relationship(_) => CardKind::RelationshipRequest,
            Self::Invite(_) => CardKind::Invite,
            Self::GrantRequest(_) => CardKind::GrantRequest,
            Self::PipOutbound(_) => CardKind::PipOutbound,
            Self::PipReview(_) => CardKind::PipReview,
            Self::ToolCall(_) => CardKind::ToolCall,
        }
    }
}

/// A letter can be on a card of each of its two owners.
const REVIEW: &str = "review:";

impl std::fmt::Display for CardSubject {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Message(id) => id.fmt(f),
            Self::RoomLine(id) => id.fmt(f),
            Self::Action(id) => id.fmt(f),
            Self::Relationship(id) => id.fmt(f),
            Self::Invite(id) => id.fmt(f),
            Self::GrantRequest(id) => id.fmt(f),
            Self::PipOutbound(id) => id.fmt(f),
            Self::PipReview(id) => write!(f, "{REVIEW}{id}"),
            Self::ToolCall(id) => id.fmt(f),
        }
    }
}

impl std::str::FromStr for CardSubject {
    type Err = &'static str;

    fn from_str(id: &str) -> Result<Self, Self::Err> {
        (MessageId::parse(id).map(Self::Message))
            .or_else(|| RoomLineId::parse(id).map(Self::RoomLine))
            .or_else(|| ActionId::parse(id).map(Self::Action))
            .or_else(|| RelationshipId::parse(id).map(Self::Relationship))
            .or_else(|| InviteId::parse(id).map(Self::Invite))
            .or_else(|| GrantRequestId::parse(id).map(Self::GrantRequest))
            .or_else(|| LetterId::parse(id).map(Self::PipOutbound))
            .or_else(|| LetterId::parse(id.strip_prefix(REVIEW)?).map(Self::PipReview))
            .or_else(|| ToolCallId::parse(id).map(Self::ToolCall))
            .ok_or("expected the id of something that a card can ask about")
    }
}
