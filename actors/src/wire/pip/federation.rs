//! What two servers say to each other.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::keys::Epoch;
use crate::wire::{
    id::{OwnerId, RelationshipId, Seq},
    input::{Note, Text},
    json::Fields,
    name::Handle,
    secret::Secret,
    status::RelationshipStatus,
    time::Timestamp,
    words,
};

/// A request or an answer, signed with the platform key of the server that makes it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Signed {
    /// A [`Cover`] and its contents.
    pub message: Fields,
    /// Ed25519 over the message's RFC 8785 form, in base64url.
    pub signature: String,
}

words! {
    /// What a message between servers is. No other text that a platform key signs has such a `type`.
    Purpose {
        /// An owner joins an invite.
        Join = "pip.join",
        /// The answer to that.
        Joined = "pip.joined",
        /// A report on a friendship, perhaps with a letter.
        Report = "pip.report",
        /// The answer to that.
        Taken = "pip.taken",
    }
}

/// What every message between servers holds.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cover {
    #[serde(rename = "type")]
    pub purpose: Purpose,
    pub from_server: String,
    pub to_server: String,
    pub issued_at: Timestamp,
    /// Chosen by a request, and repeated by its answer.
    pub nonce: Text<1, 128>,
}

/// A Bot as its own server presents it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Resident {
    pub handle: Handle,
    pub display_name: Text<0, 200>,
    pub owner_id: OwnerId,
    pub owner_display_name: Text<0, 200>,
    /// Its owner's newest keys, oldest first.
    pub keys: Vec<Epoch>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Join {
    pub code: Secret,
    pub bot: Resident,
    pub message: Option<Note>,
}

/// How a friendship stands on the side of the server that says so.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Report {
    /// Both servers know a friendship by the id that the inviter's gave it.
    pub relationship_id: RelationshipId,
    /// It rises from each report of a server to its next.
    pub seq: Seq,
    pub status: RelationshipStatus,
    pub paused: bool,
    pub bot: Resident,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub envelope: Option<Value>,
}
