//! A chat as one side sees it. Nothing here shows that the other side has a draft.

use std::num::NonZeroU32;

use serde_json::Value;

use crate::{
    effects::grants,
    ops::prelude::*,
    policy::capabilities,
    store::Conversation,
    wire::{
        capability::Capabilities,
        intent::{Intent, IntentKind},
        line::Turn,
        status::{ChatStatus, Outcome},
        untrusted::{Aside, Audience},
        views::PublicBot,
    },
};

/// The status of `chat` for the side of `own`.
pub fn status_for(db: &mut Db, chat: &Conversation, own: BotId) -> Result<ChatStatus> {
    let waits = chat.status == ChatStatus::Open && db.has_pending_card(chat.id, own)?;
    Ok(if waits { ChatStatus::AwaitingApproval } else { chat.status })
}

/// What a chat is for.
#[derive(Serialize, JsonSchema)]
pub struct IntentView {
    #[serde(rename = "type")]
    kind: IntentKind,
    /// Empty for the peer until the first line from the Bot that opened the chat is delivered.
    summary: Option<String>,
    params: Option<Value>,
    allowed_capabilities: Capabilities,
    success_criteria: Option<Value>,
    /// Always null: chats have no turn limit.
    max_turns: (),
    #[serde(flatten)]
    aside: Aside,
}

impl IntentView {
    pub fn new(cx: &Scope, chat: &Conversation, own: BotId) -> Self {
        let Intent { kind, summary, params, allowed_capabilities, success_criteria, max_turns } =
            chat.intent_for(own);
        let audience = audience(cx, chat.initiator_bot, own);
        let mut aside = Aside::default();
        Self {
            kind,
            summary: aside.pass(audience, "summary", Some(summary)),
            params: aside.pass(audience, "params", Some(params)),
            allowed_capabilities,
            success_criteria: aside.pass(audience, "success_criteria", Some(success_criteria)),
            max_turns,
            aside,
        }
    }
}

/// Who reads what `writer` wrote, on the side of `own`. One's own words need no fence.
pub fn audience(cx: &Scope, writer: BotId, own: BotId) -> Audience {
    if writer == own { Audience::Program } else { cx.caller.audience() }
}

/// What a chat is for, in a sentence.
#[derive(Serialize, JsonSchema)]
pub struct IntentSummary {
    summary: Option<String>,
    #[serde(flatten)]
    aside: Aside,
}

impl IntentSummary {
    pub fn new(cx: &Scope, chat: &Conversation, own: BotId) -> Self {
        let (mut aside, audience) = (Aside::default(), audience(cx, chat.initiator_bot, own));
        Self { summary: aside.pass(audience, "summary", Some(chat.intent_for(own).summary)), aside }
    }
}

/// The state of a chat.
#[derive(Serialize, JsonSchema)]
pub struct ChatState {
    conversation_id: ConversationId,
    status: ChatStatus,
    outcome: Option<Outcome>,
    intent: IntentView,
    turn: Turn,
}

impl ChatState {
    pub fn load(db: &mut Db, cx: &Scope, chat: &Conversation, own: BotId) -> Result<Self> {
        Ok(Self {
            conversation_id: chat.id,
            status: status_for(db, chat, own)?,
            outcome: chat.outcome,
            intent: IntentView::new(cx, chat, own),
            turn: chat.turns.into(),
        })
    }
}

/// A chat and its two Bots.
#[derive(Serialize, JsonSchema)]
pub struct ChatView {
    #[serde(flatten)]
    state: ChatState,
    initiator: PublicBot,
    /// The Bot that did not open it, which may be the caller's.
    peer: PublicBot,
    created_at: Timestamp,
    updated_at: Timestamp,
    expires_at: Timestamp,
}

impl ChatView {
    pub fn load(db: &mut Db, cx: &Scope, chat: &Conversation, own: BotId) -> Result<Self> {
        Ok(Self {
            state: ChatState::load(db, cx, chat, own)?,
            initiator: db.public_bot(chat.initiator_bot)?,
            peer: db.public_bot(chat.peer_bot)?,
            created_at: chat.created_at,
            updated_at: chat.updated_at,
            expires_at: chat.expires_at,
        })
    }
}

/// The capabilities that a chat allows and that are also granted.
#[derive(Serialize, JsonSchema)]
pub struct Effective {
    me_on_peer: Capabilities,
    peer_on_me: Capabilities,
}

impl Effective {
    pub fn load(db: &mut Db, chat: &Conversation, own: BotId) -> Result<Self> {
        let mut held_by = |bot| -> Result<Capabilities> {
            let held: Capabilities = match chat.room {
                Some(_) if db.link_in(chat, bot)?.grant.is_some() => capabilities::defaults(),
                _ => grants::held_by(db, chat.relationship_id, bot)?
                    .iter()
                    .map(|grant| grant.capability)
                    .collect(),
            };
            Ok(chat
                .intent
                .allowed_capabilities
                .iter()
                .filter(|allowed| held.contains(*allowed))
                .collect())
        };
        Ok(Self { me_on_peer: held_by(own)?, peer_on_me: held_by(chat.other(own).bot)? })
    }
}

/// A chat that has just been opened.
#[derive(Serialize, JsonSchema)]
pub struct Opened {
    conversation_id: ConversationId,
    status: ChatStatus,
    intent: IntentView,
    limits: ChatLimits,
    effective_capabilities: Effective,
}

#[derive(Serialize, JsonSchema)]
struct ChatLimits {
    max_turns: (),
    rate_per_min: NonZeroU32,
    expires_at: Timestamp,
}

impl Opened {
    pub fn load(db: &mut Db, cx: &Scope, chat: &Conversation) -> Result<Self> {
        let rate_per_min = cx.limits().drafts_per_chat_per_minute;
        Ok(Self {
            conversation_id: chat.id,
            status: chat.status,
            intent: IntentView::new(cx, chat, chat.initiator_bot),
            limits: ChatLimits { max_turns: (), rate_per_min, expires_at: chat.expires_at },
            effective_capabilities: Effective::load(db, chat, chat.initiator_bot)?,
        })
    }
}
