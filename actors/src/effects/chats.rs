//! Opening, pausing and closing chats.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::cards;
use crate::{
    policy::{
        self,
        limits::{self, DAY, Limits},
    },
    store::{Conversation, Party, Tx},
    wire::{
        envelope::{EnvelopeType, Header},
        error::{Code, Result},
        event::{Event, Stated},
        fact::{Actor, Fact},
        id::{ConversationId, MessageId, RelationshipId},
        intent::Intent,
        status::{CancelReason, ChatStatus, MessageStatus, Outcome},
        time::Timestamp,
        untrusted::Trust,
        views::Ruling,
    },
};

/// How long a chat runs unless its Bot says otherwise.
pub const LIFETIME: Duration = Duration::from_hours(72);

/// What it takes to open a chat.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Opening {
    pub relationship_id: RelationshipId,
    pub initiator: Party,
    pub peer: Party,
    pub intent: Intent,
}

impl Opening {
    /// The chat before it is stored. It does not exist for the peer until it is announced.
    pub fn chat(self, id: ConversationId, now: Timestamp, expires_at: Timestamp) -> Conversation {
        Conversation {
            id,
            seq: 0,
            relationship_id: self.relationship_id,
            initiator_bot: self.initiator.bot,
            initiator_owner: self.initiator.owner,
            peer_bot: self.peer.bot,
            peer_owner: self.peer.owner,
            intent: self.intent,
            status: ChatStatus::Open,
            outcome: None,
            announced: false,
            initiator_spoke: false,
            peer_spoke: false,
            turns: 0,
            revision: 0,
            created_at: now,
            updated_at: now,
            updated_seq: 0,
            expires_at,
            due_at: Some(expires_at),
        }
    }
}

/// Stores a new chat, within the pair's daily budget. The caller has checked the link.
pub fn open(
    tx: &mut Tx<'_>,
    limits: &Limits,
    chat: &mut Conversation,
    actor: Actor,
    envelope: &Header,
) -> Result<()> {
    let (since, budget) = (tx.now() - DAY, limits.new_conversations_per_pair_per_day);
    if limits::is_full(
        tx.conversations_since(chat.relationship_id, chat.initiator_bot, since)?,
        budget,
    ) {
        let advice = format!("two friends may open {budget} conversations a day; use an open one");
        return Err(Code::RateLimited.because(advice).retry_after(Duration::from_hours(1)));
    }
    chat.seq = tx.next_seq();
    chat.updated_seq = chat.seq;
    tx.insert(chat)?;

    let decision = Fact::PolicyDecision {
        action: EnvelopeType::ConversationCreate,
        decision: Ruling::Allow,
        reasons: &["relationship.active".to_owned(), "intent.allowed".to_owned()],
        policy_version: policy::VERSION,
        message_id: None,
        categories: &[],
    };
    let created = Fact::ConversationCreated {
        peer: chat.peer_bot,
        intent: chat.intent.kind,
        envelope_id: &envelope.id,
        sig: envelope.sig.as_ref().map(|sig| &sig.0),
    };
    [decision, created].iter().try_for_each(|fact| tx.audit(actor, chat.id, &chat.owners(), fact))
}

/// Tells the peer of a chat.
pub fn announce(tx: &mut Tx<'_>, chat: &Conversation) -> Result<()> {
    let from = &tx.public_bot(chat.initiator_bot)?;
    let words = Stated { intent: chat.intent_for(chat.peer_bot) }.into();
    tx.emit(chat.peer(), &Event::ConversationStarted { conversation_id: chat.id, from, words })
}

/// Stops two Bots that are going in circles.
pub fn pause(tx: &mut Tx<'_>, mut chat: Conversation) -> Result<()> {
    let (status, reason) = (ChatStatus::PausedLoop, "loop_detected");
    chat.status = status;
    let event = Event::ConversationPaused {
        conversation_id: chat.id,
        status,
        reason,
        trust: Trust::Platform,
    };
    let fact = Fact::ConversationPaused { status, reason, turn_count: chat.turns };
    change(tx, &mut chat, Actor::Platform, &fact, &event)
}

/// Lifts a pause.
pub fn resume(tx: &mut Tx<'_>, chat: &mut Conversation, actor: Actor) -> Result<()> {
    let fact = Fact::ConversationExtended { resumed_from: chat.status };
    chat.status = ChatStatus::Open;
    let event = Event::ConversationResumed {
        conversation_id: chat.id,
        max_turns: (),
        trust: Trust::Platform,
    };
    change(tx, chat, actor, &fact, &event)
}

/// Ends a chat, and cancels both sides' drafts in it.
pub fn close(
    tx: &mut Tx<'_>,
    id: ConversationId,
    outcome: Outcome,
    reason: CancelReason,
    actor: Actor,
) -> Result<()> {
    for card in tx.pending_cards_in(id)? {
        cards::cancel(tx, card, reason, actor)?;
    }
    let mut chat = tx.get(id)?;
    (chat.status, chat.outcome, chat.due_at) = (ChatStatus::Closed, Some(outcome), None);
    let event = Event::ConversationClosed {
        conversation_id: id,
        outcome,
        summary: (),
        trust: Trust::Platform,
    };
    change(tx, &mut chat, actor, &Fact::ConversationClosed { outcome }, &event)
}

/// Saves a change of status, and tells the sides that know of the chat.
fn change(
    tx: &mut Tx<'_>,
    chat: &mut Conversation,
    actor: Actor,
    fact: &Fact<'_>,
    event: &Event<'_>,
) -> Result<()> {
    chat.touch(tx);
    tx.update(chat)?;
    tx.audit(actor, chat.id, &chat.owners(), fact)?;
    chat.parties().try_for_each(|party| tx.emit(party, event))
}

/// Ends a draft that will never be delivered.
pub fn drop_line(tx: &mut Tx<'_>, id: MessageId, status: MessageStatus) -> Result<()> {
    let mut message = tx.get(id)?;
    (message.status, message.envelope) = (status, None);
    tx.update(&message)?;
    tx.raise_revision(message.conversation_id)
}
