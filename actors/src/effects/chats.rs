//! Opening, pausing and closing chats.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{attachments, cards, denials::ruling};
use crate::{
    policy::limits::{self, DAY, Limits},
    store::{BotAction, Card, Conversation, Db, Party, Relationship, Tx},
    wire::{
        calendar::{ActionKind, ActionStatus},
        card::CardSubject,
        envelope::Header,
        error::{Code, Result},
        event::{Closing, Event, Farewell, Stated},
        fact::{Actor, Fact, Particulars},
        id::{ActionId, BotId, ConversationId, MessageId, RelationshipId},
        intent::Intent,
        room::RoomRef,
        status::{CancelReason, ChatStatus, MessageStatus, Outcome},
        time::Timestamp,
        untrusted::Trust,
        views::{Action, Ruling},
    },
};

/// How long a chat runs unless its Bot says otherwise.
pub const LIFETIME: Duration = Duration::from_hours(72);

/// What it takes to open a chat.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Opening {
    pub relationship_id: RelationshipId,
    pub room: Option<RoomRef>,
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
            room: self.room,
            initiator_bot: self.initiator.bot,
            initiator_owner: self.initiator.owner,
            peer_bot: self.peer.bot,
            peer_owner: self.peer.owner,
            intent: self.intent,
            status: ChatStatus::Open,
            outcome: None,
            closing_summary: None,
            closed_by: None,
            summary_shared: false,
            initiator_stopped: false,
            peer_stopped: false,
            announced: false,
            initiator_spoke: false,
            peer_spoke: false,
            turns: 0,
            last_speaker: None,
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
        let advice = format!("two Bots may open {budget} conversations a day; use an open one");
        return Err(Code::RateLimited.because(advice).retry_after(Duration::from_hours(1)));
    }
    chat.seq = tx.next_seq();
    chat.updated_seq = chat.seq;
    tx.insert(chat)?;

    let tie = if chat.room.is_some() { "room.context" } else { "relationship.active" };
    let reasons = [tie, "intent.allowed"].map(str::to_owned);
    let decision =
        ruling(Action::ConversationCreate, Ruling::Allow, &reasons, Particulars::None {});
    tx.audit(actor, chat.id, &chat.owners(), &decision)?;
    chat.parties().try_for_each(|reader| {
        let envelope = (reader == chat.initiator()).then_some(envelope);
        let created = Fact::ConversationCreated {
            peer: chat.peer_bot,
            intent: chat.intent.kind,
            envelope_id: envelope.map(|envelope| &*envelope.id),
            sig: envelope.and_then(Header::signature),
        };
        tx.audit(actor, chat.id, &[reader.owner], &created)
    })
}

/// Tells the peer of a chat.
pub fn announce(tx: &mut Tx<'_>, chat: &Conversation) -> Result<()> {
    let from = &tx.public_bot(chat.initiator_bot)?;
    let words = Stated { intent: chat.intent_for(chat.peer_bot) }.into();
    tx.emit(chat.peer(), &Event::ConversationStarted { conversation_id: chat.id, from, words })
}

/// Makes a chat exist for its peer, if it does not yet, because something in it has reached them.
pub fn reveal(tx: &mut Tx<'_>, mut chat: Conversation) -> Result<()> {
    if std::mem::replace(&mut chat.announced, true) {
        return Ok(());
    }
    chat.touch(tx);
    tx.update(&chat)?;
    announce(tx, &chat)
}

/// Stops two Bots that are going in circles.
pub fn pause(tx: &mut Tx<'_>, chat: Conversation) -> Result<()> {
    hold(tx, chat, ChatStatus::PausedLoop, "loop_detected")
}

/// Pauses a chat because `bot` has been stopped.
pub fn pause_for_stop(tx: &mut Tx<'_>, mut chat: Conversation, bot: BotId) -> Result<()> {
    *chat.stopped(bot) = true;
    if chat.status == ChatStatus::PausedStop {
        return tx.update(&chat);
    }
    hold(tx, chat, ChatStatus::PausedStop, "emergency_stop")
}

fn hold(
    tx: &mut Tx<'_>,
    mut chat: Conversation,
    status: ChatStatus,
    reason: &'static str,
) -> Result<()> {
    chat.status = status;
    let fact = Fact::ConversationPaused { status, reason, turn_count: chat.turns };
    save(tx, &mut chat, Actor::Platform, &fact)?;
    let event = Event::ConversationPaused {
        conversation_id: chat.id,
        status,
        reason,
        trust: Trust::Platform,
    };
    chat.parties().try_for_each(|party| tx.emit(party, &event))
}

/// Lifts a pause on the word of the owner of `bot`. One that the other side's stop holds stays.
pub fn resume(tx: &mut Tx<'_>, chat: &mut Conversation, bot: BotId, actor: Actor) -> Result<()> {
    *chat.stopped(bot) = false;
    if chat.initiator_stopped || chat.peer_stopped {
        return tx.update(chat);
    }
    let fact = Fact::ConversationExtended { resumed_from: chat.status };
    chat.status = ChatStatus::Open;
    save(tx, chat, actor, &fact)?;
    let event = Event::ConversationResumed {
        conversation_id: chat.id,
        max_turns: (),
        trust: Trust::Platform,
    };
    chat.parties().try_for_each(|party| tx.emit(party, &event))
}

/// Why a chat ends.
#[derive(Debug, Clone)]
pub enum Ending {
    Expired,
    /// The friendship ended, for this reason.
    Unfriended(CancelReason),
    /// The side of `bot` closed it. The other side reads `summary` only if it is `shared`.
    Closed {
        bot: BotId,
        outcome: Outcome,
        summary: Option<String>,
        shared: bool,
    },
}

/// Ends a chat, and cancels both sides' drafts in it.
pub fn close(tx: &mut Tx<'_>, id: ConversationId, ending: &Ending, actor: Actor) -> Result<()> {
    let (outcome, reason) = match *ending {
        Ending::Expired => (Outcome::Expired, CancelReason::ConversationExpired),
        Ending::Unfriended(reason) => (Outcome::Revoked, reason),
        Ending::Closed { outcome, .. } => (outcome, CancelReason::ConversationClosed),
    };
    for card in drafts_in(tx, id)? {
        cards::cancel(tx, card, reason, actor)?;
    }
    let mut chat = tx.get(id)?;
    (chat.status, chat.outcome, chat.due_at) = (ChatStatus::Closed, Some(outcome), None);
    let mut shared_summary = None;
    if let Ending::Closed { bot, summary, shared, .. } = ending {
        (chat.closed_by, chat.closing_summary, chat.summary_shared) =
            (Some(*bot), summary.clone(), *shared);
        shared_summary = summary.as_deref().filter(|_| *shared);
    }
    save(tx, &mut chat, actor, &Fact::ConversationClosed { outcome, summary: shared_summary })?;
    chat.parties().try_for_each(|party| {
        let closing = match chat.closed_by {
            Some(_) => Closing::ByParty(Farewell { summary: chat.summary_for(party.bot) }.into()),
            None => Closing::ByPlatform { summary: (), trust: Trust::Platform },
        };
        tx.emit(party, &Event::ConversationClosed { conversation_id: id, outcome, closing })
    })
}

/// Saves and records a change of status.
fn save(tx: &mut Tx<'_>, chat: &mut Conversation, actor: Actor, fact: &Fact<'_>) -> Result<()> {
    chat.touch(tx);
    tx.update(chat)?;
    tx.audit(actor, chat.id, &chat.owners(), fact)
}

/// Cancels the drafts of `sender` in the chats of one friendship.
pub fn cancel_drafts(
    tx: &mut Tx<'_>,
    friendship: RelationshipId,
    sender: BotId,
    reason: CancelReason,
    actor: Actor,
) -> Result<()> {
    for chat in tx.unclosed_conversations(friendship)? {
        let mut own = drafts_in(tx, chat.id)?.into_iter().filter(|card| card.bot_id == sender);
        own.try_for_each(|card| cards::cancel(tx, card, reason, actor))?;
    }
    Ok(())
}

/// The pending cards that need `chat` and its grant. The answer to an invitation needs neither.
fn drafts_in(db: &mut Db, chat: ConversationId) -> Result<Vec<Card>> {
    let mut drafts = Vec::new();
    for card in db.pending_cards_in(chat)? {
        if !matches!(card.subject, CardSubject::Action(id) if db.get(id)?.kind == ActionKind::AcceptInvite)
        {
            drafts.push(card);
        }
    }
    Ok(drafts)
}

/// Cancels the actions that wait in any chat of a friendship, closed ones included.
pub fn cancel_actions(
    tx: &mut Tx<'_>,
    friendship: &Relationship,
    reason: CancelReason,
    actor: Actor,
) -> Result<()> {
    for side in [friendship.requester(), friendship.target()] {
        for card in tx.pending_cards_of(side.owner, Some(side.bot))? {
            if let (CardSubject::Action(_), Some(chat)) = (card.subject, card.conversation_id)
                && tx.get(chat)?.relationship_id == friendship.id
            {
                cards::cancel(tx, card, reason, actor)?;
            }
        }
    }
    Ok(())
}

/// Ends an action that will never be done.
pub fn drop_action(tx: &mut Tx<'_>, id: ActionId, status: ActionStatus) -> Result<()> {
    let action = tx.get(id)?;
    tx.update(&BotAction { status, ..action })
}

/// Ends a draft that will never be delivered.
pub fn drop_line(tx: &mut Tx<'_>, id: MessageId, status: MessageStatus) -> Result<()> {
    let mut message = tx.get(id)?;
    (message.status, message.envelope) = (status, None);
    tx.update(&message)?;
    attachments::free(tx, &message)?;
    tx.raise_revision(message.conversation_id)
}
