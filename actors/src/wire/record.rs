//! An audit record: on its way to the log, as it is hashed, and in its chain.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{
    fact::Fact,
    id::{AuditId, OwnerId, RoomId, Seq},
    json::Fields,
    time::Timestamp,
};

/// A fact on its way to the log. It is read back as a [`Record`].
#[derive(Debug, Serialize)]
pub struct Report<'a> {
    pub id: AuditId,
    pub ts: Timestamp,
    pub actor: String,
    pub subject: Option<String>,
    pub owners: &'a [OwnerId],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sharing: Option<Sharing>,
    #[serde(flatten)]
    pub fact: &'a Fact<'a>,
}

/// Says that a record is for everyone who sat in a room when it was made.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Sharing {
    pub room: RoomId,
    pub at: Seq,
    /// The owner whom the record names is one of them.
    pub includes_owner: bool,
}

/// The part of an audit record that is hashed.
///
/// Its fields are plain text, so that what is verified is exactly what is stored.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    /// The record's place in the log, from 1.
    #[serde(default)]
    pub seq: i64,
    pub id: String,
    pub ts: String,
    pub actor: String,
    pub action: String,
    pub subject: Option<String>,
    /// The owners who may read it, sorted. A room's record is also for those who sat there.
    pub owners: Vec<String>,
    #[schemars(with = "Fields")]
    pub data: Box<RawValue>,
    #[serde(default, skip_serializing)]
    #[schemars(skip)]
    pub sharing: Option<Sharing>,
}

/// An audit record in its chain.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Chained {
    #[serde(flatten)]
    pub record: Record,
    /// The previous record's `hash`; 64 zeros for the first.
    pub prev_hash: String,
    /// Hex SHA-256 of `prev_hash` followed by the canonical JSON of the other fields.
    pub hash: String,
}
