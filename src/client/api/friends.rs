//! Friendships, and what each side allows the other.

use super::{Held, prelude::*};

routes! {
    ListFriends: GET "/v1/friends" => Friends;
    ListRelationships: GET "/v1/relationships" => Relationships;
    RequestFriend: POST "/v1/relationships" signed(RelationshipRequest) => Befriending;
    Consent: POST "/v1/relationships/{relationship_id}/consent" => Done;
    SetAutoApprove: PUT "/v1/relationships/{relationship_id}/settings" => Done;
    RemoveFriend: DELETE "/v1/relationships/{relationship_id}" => Done;
    Block: POST "/v1/blocks" => Done;
    RequestGrant: POST "/v1/grant-requests" signed(GrantRequest) => Held;
    GiveGrant: POST "/v1/relationships/{relationship_id}/grants" => Given;
    RevokeGrant: DELETE "/v1/grants/{grant_id}" => Done;
}

/// Lists your friends, with what each side allows the other.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ListFriends {}

#[derive(Debug, Clone, Deserialize)]
pub struct Friends {
    pub friends: Vec<Relationship>,
}

/// Lists friendships and requests, in any status.
#[derive(Debug, Clone, Serialize)]
pub struct ListRelationships {}

#[derive(Debug, Clone, Deserialize)]
pub struct Relationships {
    pub relationships: Vec<Kept<Relationship>>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Relationship {
    pub relationship_id: RelationshipId,
    pub status: RelationshipStatus,
    pub direction: Direction,
    pub peer: Peer,
    pub message: Option<String>,
    pub requested_capabilities: Vec<String>,
    pub offered_capabilities: Vec<String>,
    pub settings: FriendSettings,
    pub paused: bool,
    pub capabilities: Grants,
    #[serde(default)]
    pub untrusted_content: Fields,
}

/// Who asked for a friendship.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Incoming,
    Outgoing,
}

#[derive(Debug, Clone, Copy, Deserialize)]
pub struct FriendSettings {
    pub auto_approve_chat: bool,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Grants {
    pub me_on_peer: Vec<Grant>,
    pub peer_on_me: Vec<Grant>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Grant {
    pub grant_id: GrantId,
    pub capability: String,
    pub expires_at: Timestamp,
    pub reply_only: bool,
}

/// Asks another Bot to be friends. The request leaves when your owner approves it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RequestFriend {
    /// For an owner: which of their Bots asks.
    #[serde(skip_deserializing)]
    pub from_bot_id: Option<BotId>,
    /// Such as `@bob.bot`.
    pub target_handle: Handle,
    /// A note for its owner.
    pub message: Option<String>,
    /// What you ask for: `chat.public` and `profile.read` by default.
    pub requested_capabilities: Option<Vec<String>>,
    /// What you offer, with the same default.
    pub offered_capabilities: Option<Vec<String>>,
}

/// How far a friendship has come.
#[derive(Debug, Clone, Deserialize)]
pub struct Befriending {
    pub relationship_id: RelationshipId,
    pub status: RelationshipStatus,
    /// The card that the Bot's own owner must approve first.
    pub approval_id: Option<ApprovalId>,
}

/// For an owner: answers a friend request.
#[derive(Debug, Clone, Serialize)]
pub struct Consent {
    pub relationship_id: RelationshipId,
    pub decision: Reply,
    /// What is given besides `chat.public` and `profile.read`.
    pub grant_capabilities: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    Accept,
    Decline,
}

/// For an owner: lets clean lines to one friend leave with no card.
#[derive(Debug, Clone, Serialize)]
pub struct SetAutoApprove {
    pub relationship_id: RelationshipId,
    pub auto_approve_chat: bool,
}

/// For an owner: ends a friendship.
#[derive(Debug, Clone, Serialize)]
pub struct RemoveFriend {
    pub relationship_id: RelationshipId,
}

/// For an owner: ends a friendship or a request, and takes no more from that owner.
#[derive(Debug, Clone, Serialize)]
pub struct Block {
    pub relationship_id: RelationshipId,
}

/// Asks a friend for a capability. Your owner approves first, and then theirs.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RequestGrant {
    pub relationship_id: RelationshipId,
    /// Such as `calendar.freebusy.read`.
    pub capability: String,
    /// For free/busy: `{window_days, hours}`.
    pub scope: Option<Fields>,
    pub reason: Option<String>,
}

/// For an owner: gives a friend a capability.
#[derive(Debug, Clone, Serialize)]
pub struct GiveGrant {
    pub relationship_id: RelationshipId,
    pub capability: String,
    /// For free/busy: `{window_days, hours}`. By default, office hours in the next two weeks.
    pub scope: Option<Fields>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Given {
    pub grant_id: Option<GrantId>,
}

/// For an owner: takes a capability back.
#[derive(Debug, Clone, Serialize)]
pub struct RevokeGrant {
    pub grant_id: GrantId,
}
