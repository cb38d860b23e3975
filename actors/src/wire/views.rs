//! Shapes that several answers and events share. An answer's own shape is with its operation.

use std::fmt::Display;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    calendar::{ActionResult, Obstacle},
    capability::Capabilities,
    card::CardSubject,
    id::{ApprovalId, BotId, GrantId, LetterId, MessageId, Seq},
    line::{Flag, HoldReason, Marks},
    name::Handle,
    room::RoomRef,
    status::{Decision, MessageStatus},
    words,
};

/// What anyone who deals with a Bot may know of it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct PublicBot {
    pub bot_id: BotId,
    pub handle: Handle,
    pub display_name: String,
    pub owner_display_name: String,
    /// Always true: every Bot has an account behind it. It says nothing of who that is.
    pub owner_verified: bool,
}

/// A Bot's id and handle.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct NamedBot {
    pub bot_id: BotId,
    pub handle: Handle,
}

/// The grants of a friendship that has just begun.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct GrantsReady {
    /// Always true: grants are stored before anyone hears of the friendship.
    pub grants_ready: bool,
    /// One for each direction.
    pub grants: Vec<GrantSummary>,
}

/// All that one Bot may do with another.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct GrantSummary {
    /// The oldest of the grants.
    pub grant_id: GrantId,
    pub granted_bot: NamedBot,
    pub grantee_bot: NamedBot,
    pub capabilities: Capabilities,
    /// The grantee may answer, but not write first.
    pub reply_only: bool,
}

words! {
    /// What policy made of a request.
    Ruling {
        /// It goes ahead.
        Allow = "allow",
        /// It waits for the owner.
        RequireApproval = "require_approval",
        /// It is refused.
        Deny = "deny",
    }
}

words! {
    /// What a Bot tried to do.
    Action {
        /// Open a chat.
        ConversationCreate = "conversation.create",
        /// Draft a line.
        MessageDraft = "message.draft",
        /// Bring a friend's Bot into a room.
        RoomJoin = "face_room.join",
        /// Draft an action.
        CalendarDraft = "action.draft",
        /// See when a friend is busy.
        FreeBusy = "calendar.freebusy.read",
    }
}

/// Why a line left at once, or waits.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct PolicyView {
    pub decision: Ruling,
    pub reasons: Vec<String>,
    pub risk_flags: Vec<Flag>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold_reason: Option<HoldReason>,
    pub policy_version: String,
}

/// What became of a new line.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Drafted {
    pub message_id: MessageId,
    /// `pending_approval` or `delivered`.
    pub status: MessageStatus,
    pub approval_id: ApprovalId,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub auto_approved: bool,
    /// The room that the sender named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room_id: Option<RoomRef>,
    #[serde(flatten)]
    pub marks: Marks,
    pub policy: PolicyView,
}

/// What a decision did.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Decided {
    approval_id: ApprovalId,
    decision: Decision,
    #[serde(flatten)]
    subject: CardSubject,
    /// The status that the subject of the card now has.
    status: String,
    /// The grant that an approved request for a capability made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grant_id: Option<GrantId>,
    /// The place of a delivered line in its room's log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event_cursor: Option<Seq>,
    /// The exchange of a letter.
    #[serde(skip_serializing_if = "Option::is_none")]
    exchange_id: Option<LetterId>,
    #[serde(flatten, skip_deserializing)]
    outcome: Option<ActionOutcome>,
}

impl Decided {
    pub fn new(
        card: ApprovalId,
        decision: Decision,
        subject: CardSubject,
        status: impl Display,
    ) -> Self {
        Self {
            approval_id: card,
            decision,
            subject,
            status: status.to_string(),
            grant_id: None,
            event_cursor: None,
            exchange_id: None,
            outcome: None,
        }
    }

    pub fn in_exchange(self, id: LetterId) -> Self {
        Self { exchange_id: Some(id), ..self }
    }

    /// Adds what an approved action came to.
    pub fn with_result(self, result: ActionResult) -> Self {
        let outcome = match result {
            ActionResult::Failed { error, .. } => ActionOutcome::Reason(error),
            done => ActionOutcome::Result(done),
        };
        Self { outcome: Some(outcome), ..self }
    }
}

/// What an action did, or why it could not.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ActionOutcome {
    Result(ActionResult),
    Reason(Obstacle),
}

/// An empty answer, where a client expects none.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Nothing {}

/// An answer with nothing to add.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Done {
    ok: bool,
}

impl Done {
    pub const OK: Self = Self { ok: true };
}
