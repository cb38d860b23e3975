//! A card as its owner sees it: all that would leave, and where to.

use super::detail::{Described, Detail};
use crate::{
    ops::{conversations::view::ChatState, prelude::*},
    policy::{holds, screen},
    store::Card,
    wire::{
        line::{Flag, HoldReason, Span},
        status::{CardKind, CardStatus, DecidedVia},
        views::PublicBot,
    },
};

#[derive(Serialize, JsonSchema)]
pub struct CardView {
    approval_id: ApprovalId,
    kind: CardKind,
    status: CardStatus,
    /// The owner's decision, or why the card was cancelled.
    decision: Option<String>,
    decided_via: Option<DecidedVia>,
    /// The card in one line.
    pub summary: String,
    reasons: Vec<String>,
    risk_flags: Vec<Flag>,
    /// Where the drafted text reads like instructions to a model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    injection_spans: Vec<Span>,
    /// On every line, and on anything else in which the screen found something.
    #[serde(skip_serializing_if = "Option::is_none")]
    hold_reason: Option<HoldReason>,
    bot_id: BotId,
    sender: PublicBot,
    conversation_id: Option<ConversationId>,
    created_at: Timestamp,
    decided_at: Option<Timestamp>,
    expires_at: Timestamp,
    #[serde(flatten)]
    detail: Detail,
    #[serde(skip_serializing_if = "Option::is_none")]
    conversation: Option<ChatState>,
}

impl CardView {
    pub fn load(db: &mut Db, cx: &Scope, card: Card) -> Result<Self> {
        let Described { detail, summary, reasons } = Described::load(db, cx, &card)?;
        let chat = card.conversation_id.map(|id| db.get(id)).transpose()?;
        let kind = card.subject.kind();
        let reason = if card.room_id.is_some() { holds::reason_in_room } else { holds::reason };
        let is_held = kind.is_line() || !holds::is_clean(&card.findings);
        Ok(Self {
            approval_id: card.id,
            kind,
            status: card.status,
            decision: card.decision,
            decided_via: card.decided_via,
            summary,
            reasons,
            risk_flags: if cx.caller.speaks_for_person() {
                screen::flags_for_person(&card.findings)
            } else {
                screen::flags(&card.findings)
            },
            injection_spans: card.findings.injection_spans.clone(),
            hold_reason: is_held.then(|| reason(&card.findings)),
            bot_id: card.bot_id,
            sender: if let Detail::GrantRequest { from, .. } = &detail {
                from.clone()
            } else {
                db.public_bot(card.bot_id)?
            },
            conversation_id: card.conversation_id,
            created_at: card.created_at,
            decided_at: card.decided_at,
            expires_at: card.expires_at,
            detail,
            conversation: chat
                .map(|chat| ChatState::load(db, cx, &chat, card.bot_id))
                .transpose()?,
        })
    }
}
