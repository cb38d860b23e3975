//! Cards, which only an owner reads and decides.

use super::{Flag, Intent, Interval, Letter, Payload, prelude::*};

routes! {
    ListApprovals: GET "/v1/approvals" => Approvals;
    GetApproval: GET "/v1/approvals/{approval_id}" => Card;
    Decide: POST "/v1/approvals/{approval_id}/decision", idempotent => Decided;
}

/// Lists cards, oldest first.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ListApprovals {
    /// `pending` by default.
    pub status: Option<String>,
    pub before: Option<Seq>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Approvals {
    pub approvals: Vec<Kept<Card>>,
    pub next_before: Option<Seq>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Card {
    pub approval_id: ApprovalId,
    pub kind: String,
    pub status: String,
    pub summary: String,
    pub sender: Peer,
    pub risk_flags: Vec<Flag>,
    pub hold_reason: Option<String>,
    pub expires_at: Timestamp,
    /// For a line, in a chat or a room.
    pub message: Option<HeldLine>,
    pub room_id: Option<RoomId>,
    /// The chat that a line or an action is in.
    pub conversation: Option<CardChat>,
    /// For a friend request, or the joining of an invite.
    pub relationship: Option<Terms>,
    pub invite: Option<Terms>,
    pub action: Option<HeldAction>,
    pub grant_request: Option<HeldGrant>,
    pub pip: Option<HeldLetter>,
    pub tool_call: Option<HeldCall>,
}

/// Reads one card.
#[derive(Debug, Clone, Serialize)]
pub struct GetApproval {
    pub approval_id: ApprovalId,
}

/// A request or an answer by babot/1: one that is to leave, or one that has come.
#[derive(Debug, Clone, Deserialize)]
pub struct HeldLetter {
    pub from: Peer,
    #[serde(flatten)]
    pub letter: Letter,
    /// The answer that the Bot proposes.
    pub draft: Option<DraftAnswer>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct DraftAnswer {
    pub capability: PipCapability,
    pub payload: Fields,
}

/// An outside caller's call.
#[derive(Debug, Clone, Deserialize)]
pub struct HeldCall {
    pub untrusted_content: Fields,
}

#[derive(Debug, Clone, Deserialize)]
pub struct HeldLine {
    /// `None` for a room.
    pub to: Option<Peer>,
    pub payload: Payload,
    /// Letting it out also shows the peer the text of the chat's intent.
    #[serde(default)]
    pub shares_intent: bool,
}

#[derive(Debug, Clone, Deserialize)]
pub struct CardChat {
    pub intent: Intent,
}

/// What the two sides of a friendship would give each other.
#[derive(Debug, Clone, Deserialize)]
pub struct Terms {
    pub message: Option<String>,
    pub offered_capabilities: Vec<String>,
    pub requested_capabilities: Vec<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct HeldAction {
    pub params: Value,
    pub justification: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct HeldGrant {
    pub scope: Value,
    pub reason: Option<String>,
    #[serde(default)]
    pub untrusted_content: Fields,
}

/// Approves or rejects one card.
#[derive(Debug, Clone, Serialize)]
pub struct Decide {
    pub approval_id: ApprovalId,
    pub decision: Decision,
    /// With [`Decision::ApprovedWithEdits`].
    pub edited_payload: Option<Edit>,
    pub note_to_bot: Option<String>,
    /// For a `scheduling.propose`: the time that is taken.
    pub slot: Option<Interval>,
    /// Under device custody: what is to leave, signed.
    pub envelope: Option<PipEnvelope>,
}

impl Decide {
    /// Lets out what the card holds, as it is.
    pub fn approve(approval_id: ApprovalId) -> Self {
        Self {
            approval_id,
            decision: Decision::Approved,
            edited_payload: None,
            note_to_bot: None,
            slot: None,
            envelope: None,
        }
    }
}

/// The owner's version of a line.
#[derive(Debug, Clone, Serialize)]
pub struct Edit {
    pub text: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Decided {
    pub status: String,
    /// Why an approved action failed. After `calendar_conflict` its card still waits.
    pub reason: Option<String>,
}
