//! What the platform signs about its audit log.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    canonical,
    envelope::Sig,
    id::{OwnerId, Seq},
    key::PublicKey,
    time::Timestamp,
};

/// A statement, and the platform's signature of its RFC 8785 form.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Signed{T}")]
pub struct Signed<T> {
    /// What is said.
    pub statement: T,
    /// Who says it.
    pub sig: Sig,
}

impl<T: Serialize> Signed<T> {
    /// The statement, if `key` signed it.
    pub fn by(self, key: &PublicKey) -> Option<T> {
        let bytes = canonical::bytes(&self.statement).ok()?;
        key.verifies(&bytes, &self.sig.value).then_some(self.statement)
    }
}

/// Where the chain ended at some time. Its hash stands for every record up to there.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "botsocial/audit-checkpoint/1")]
#[schemars(rename = "Checkpoint")]
pub struct Checkpoint {
    /// How many records the server had.
    pub seq: i64,
    /// The `hash` of the last of them.
    pub hash: String,
    /// The place in the server's sequence up to which they tell of everything.
    pub cursor: Seq,
    /// When it was signed.
    pub ts: Timestamp,
}

/// Says that a page holds all of an owner's records between two places in the chain.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "botsocial/audit-page/1")]
#[schemars(rename = "PageStatement")]
pub struct PageStatement {
    /// Whose they are.
    pub owner_id: OwnerId,
    /// All are earlier than this. It is null on the newest page.
    pub before: Option<Seq>,
    /// The `before` of the next page. It is null on the oldest.
    pub next_before: Option<Seq>,
    /// Hex SHA-256 of the RFC 8785 form of the array of their hashes.
    pub digest: String,
    /// Whether the server's whole chain was sound.
    pub chain_ok: bool,
    /// Where that chain ended.
    pub checkpoint: Checkpoint,
}
