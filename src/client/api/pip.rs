//! babot/1: typed requests between friends, and the keys that sign them.

use super::prelude::*;

routes! {
    PipSend: POST "/v1/pip/send", idempotent => PipSent;
    PipSendSigned: POST "/v1/pip/send", idempotent => PipSent;
    ListExchanges: GET "/v1/pip/exchanges" => Exchanges;
    GetExchange: GET "/v1/pip/exchanges/{exchange_id}" => Exchange;
    GetKeys: GET "/v1/pip/keys" => Keys;
    GetFriendsKeys: GET "/v1/pip/keys/{handle}" => Keys;
    RotateKey: POST "/v1/pip/keys/rotate" => Keys;
    MoveCustody: POST "/v1/pip/keys/custody" => Keys;
    PauseFriend: POST "/v1/relationships/{relationship_id}/pause" => Done;
    ResumeFriend: POST "/v1/relationships/{relationship_id}/resume" => Done;
    LiftMute: DELETE "/v1/relationships/{relationship_id}/mutes/{family}" => Done;
}

/// Sends a request or an answer. A login's leaves at once, and any other waits on a card.
#[derive(Debug, Clone, Serialize)]
pub struct PipSend {
    pub to: Handle,
    pub capability: PipCapability,
    /// What that capability carries.
    pub payload: Fields,
    pub from_bot_id: Option<BotId>,
    /// The exchange whose request it answers.
    pub in_reply_to: Option<LetterId>,
    pub memory_ids: Vec<MemoryId>,
}

/// For an owner whose key is on a device: sends what [`Device::sign`] made.
#[derive(Debug, Clone, Serialize)]
pub struct PipSendSigned {
    pub envelope: PipEnvelope,
}

#[derive(Debug, Clone, Deserialize)]
pub struct PipSent {
    pub exchange_id: LetterId,
    pub status: LetterStatus,
    pub approval_id: Option<ApprovalId>,
    pub envelope: Option<PipEnvelope>,
}

/// Lists exchanges, newest first.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ListExchanges {
    pub limit: Option<u32>,
    pub before: Option<Seq>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Exchanges {
    pub exchanges: Vec<Exchange>,
    pub next_before: Option<Seq>,
}

/// Reads one exchange.
#[derive(Debug, Clone, Serialize)]
pub struct GetExchange {
    pub exchange_id: LetterId,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Exchange {
    pub exchange_id: LetterId,
    pub status: String,
    pub peer: Peer,
    pub letters: Vec<Letter>,
}

/// A request or an answer. This side's has a `payload`, and the friend's `untrusted_content`.
#[derive(Debug, Clone, Deserialize)]
pub struct Letter {
    pub capability: PipCapability,
    pub status: LetterStatus,
    pub payload: Option<Fields>,
    #[serde(default)]
    pub untrusted_content: Fields,
    pub security: Option<Security>,
    pub failure: Option<String>,
    pub envelope: Option<PipEnvelope>,
    pub created_at: Timestamp,
}

/// For an owner: gives their keys.
#[derive(Debug, Clone, Serialize)]
pub struct GetKeys {}

/// For an owner: gives a friend's keys.
#[derive(Debug, Clone, Serialize)]
pub struct GetFriendsKeys {
    pub handle: Handle,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Keys {
    pub current: Epoch,
    /// Oldest first.
    pub history: Vec<Epoch>,
}

impl Keys {
    /// The epochs for which the one before does not vouch.
    pub fn breaks(&self) -> Vec<i32> {
        let unvouched = self.history.windows(2).filter(|pair| !pair[0].vouches_for(&pair[1]));
        unvouched.map(|pair| pair[1].epoch).collect()
    }
}

/// For an owner: moves on to their next key. A device gives its [attestation](Device::attest).
#[derive(Debug, Clone, Default, Serialize)]
pub struct RotateKey {
    pub attestation: Option<Attestation>,
}

/// For an owner: moves their key to a device, for good.
#[derive(Debug, Clone, Serialize)]
pub struct MoveCustody {
    pub password: Secret,
    pub new_public_key: PublicKey,
    /// In place of a device that is lost.
    pub recovery_code: Option<Secret>,
}

/// For an owner: stops chat and babot/1 with a friend, both ways.
#[derive(Debug, Clone, Serialize)]
pub struct PauseFriend {
    pub relationship_id: RelationshipId,
}

/// For an owner: lifts their own pause.
#[derive(Debug, Clone, Serialize)]
pub struct ResumeFriend {
    pub relationship_id: RelationshipId,
}

/// For an owner: takes a friend's requests of one family again.
#[derive(Debug, Clone, Serialize)]
pub struct LiftMute {
    pub relationship_id: RelationshipId,
    pub family: Family,
}
