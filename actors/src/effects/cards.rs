//! The one approval queue: raising cards, and settling them with what they ask about.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::friendships;
use crate::{
    policy::holds,
    store::{Card, Party, Tx},
    wire::{
        error::{Code, Result},
        event::{CardSubject, Event},
        fact::{Actor, Fact},
        id::{ApprovalId, ConversationId},
        line::{Findings, Payload},
        status::{
            CancelReason, CardStatus, DecidedVia, Decision, InviteStatus, MessageStatus,
            RelationshipStatus,
        },
        time::Timestamp,
        untrusted::Trust,
    },
};

/// An owner's answer to a card, and how it reached us.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Verdict {
    pub decision: Decision,
    pub via: DecidedVia,
    pub actor: Actor,
    pub note_to_bot: Option<String>,
}

impl Verdict {
    /// The standing permission of auto-approve.
    pub const AUTOMATIC: Self = Self {
        decision: Decision::Approved,
        via: DecidedVia::Policy,
        actor: Actor::AutoApprove,
        note_to_bot: None,
    };
}

/// What the drafting Bot is told besides the decision.
#[derive(Debug, Clone, Copy)]
pub enum Detail<'a> {
    Nothing,
    Delivered(&'a Payload),
    InviteUrl(Option<&'a str>),
}

/// A pending card that is not yet stored.
pub fn draw(
    party: Party,
    subject: CardSubject,
    conversation_id: Option<ConversationId>,
    findings: Findings,
    patience: Duration,
    now: Timestamp,
) -> Card {
    Card {
        id: ApprovalId::new(now),
        seq: 0,
        owner_id: party.owner,
        bot_id: party.bot,
        subject,
        conversation_id,
        status: CardStatus::Pending,
        decision: None,
        decided_via: None,
        findings,
        created_at: now,
        decided_at: None,
        expires_at: now + patience,
        due_at: Some(now + patience),
    }
}

/// Puts a card before its owner.
pub fn raise(tx: &mut Tx<'_>, mut card: Card) -> Result<ApprovalId> {
    card.seq = tx.next_seq();
    tx.insert(&card)?;
    Ok(card.id)
}

/// Stores a card that a standing permission has answered, so nobody is asked.
pub fn wave_through(tx: &mut Tx<'_>, mut card: Card, delivered: &Payload) -> Result<()> {
    card.seq = tx.next_seq();
    announce(tx, &mut card, &Verdict::AUTOMATIC, Detail::Delivered(delivered))?;
    tx.insert(&card)
}

/// Refuses a card that no longer waits.
pub fn check_pending(card: &Card, now: Timestamp) -> Result<()> {
    match card.status {
        CardStatus::Pending if card.expires_at > now => Ok(()),
        CardStatus::Pending => Err(Code::InvalidState.because("the card has expired")),
        settled => Err(Code::InvalidState.because(format!("the card is already {settled}"))),
    }
}

/// Records an owner's decision. The caller acts on the card's subject.
pub fn decide(
    tx: &mut Tx<'_>,
    mut card: Card,
    verdict: &Verdict,
    detail: Detail<'_>,
) -> Result<()> {
    announce(tx, &mut card, verdict, detail)?;
    tx.update(&card)
}

fn announce(tx: &mut Tx<'_>, card: &mut Card, verdict: &Verdict, detail: Detail<'_>) -> Result<()> {
    let Verdict { decision, via, actor, .. } = *verdict;
    let (kind, note_to_bot) = (card.subject.kind(), verdict.note_to_bot.as_deref());
    let approved = decision != Decision::Rejected;
    card.status = if approved { CardStatus::Approved } else { CardStatus::Rejected };
    (card.decision, card.decided_via) = (Some(decision.to_string()), Some(via));
    (card.decided_at, card.due_at) = (Some(tx.now()), None);

    let fact = Fact::ApprovalDecided {
        kind,
        subject_id: card.subject.to_string(),
        decision,
        decided_via: via,
        risk_flags: &card.findings.flagged,
        known_risk_approved: approved && !holds::is_clean(&card.findings),
        note_to_bot,
    };
    tx.audit(actor, card.id, &[card.owner_id], &fact)?;
    let event = Event::ApprovalDecided {
        approval_id: card.id,
        kind,
        decision: decision.as_str(),
        reason: None,
        subject: card.subject,
        note_to_bot,
        delivered_payload: if let Detail::Delivered(payload) = detail {
            Some(payload)
        } else {
            None
        },
        url: if let Detail::InviteUrl(url) = detail { Some(url) } else { None },
    };
    tx.emit(card.party(), &event)
}

/// Ends a card whose owner did not answer in time.
pub fn expire(tx: &mut Tx<'_>, card: Card) -> Result<()> {
    let fact =
        Fact::ApprovalExpired { kind: card.subject.kind(), subject_id: card.subject.to_string() };
    tx.audit(Actor::Platform, card.id, &[card.owner_id], &fact)?;
    if let Some(conversation_id) = card.conversation_id {
        let (peer, own) = (tx.get(conversation_id)?.other(card.bot_id), card.bot_id);
        if tx.last_speaker(conversation_id)?.is_some_and(|speaker| speaker != own) {
            tx.emit(
                peer,
                &Event::ConversationNoResponse { conversation_id, trust: Trust::Platform },
            )?;
        }
    }
    abandon(tx, card, None)
}

/// Ends a card whose subject has fallen away.
pub fn cancel(tx: &mut Tx<'_>, card: Card, reason: CancelReason, actor: Actor) -> Result<()> {
    let (kind, subject_id) = (card.subject.kind(), card.subject.to_string());
    tx.audit(
        actor,
        card.id,
        &[card.owner_id],
        &Fact::ApprovalCancelled { kind, subject_id, reason },
    )?;
    abandon(tx, card, Some(reason))
}

/// Cancels the card that asks about `subject`, if one waits.
pub fn cancel_for(
    tx: &mut Tx<'_>,
    subject: CardSubject,
    reason: CancelReason,
    actor: Actor,
) -> Result<()> {
    tx.pending_card_for(subject)?.map_or(Ok(()), |card| cancel(tx, card, reason, actor))
}

/// Settles an undecided card, and ends whatever still waited on it.
fn abandon(tx: &mut Tx<'_>, mut card: Card, reason: Option<CancelReason>) -> Result<()> {
    card.status = if reason.is_some() { CardStatus::Cancelled } else { CardStatus::Expired };
    card.decision = reason.map(|reason| reason.to_string());
    (card.decided_at, card.due_at) = (Some(tx.now()), None);
    tx.update(&card)?;
    let event = Event::ApprovalDecided {
        approval_id: card.id,
        kind: card.subject.kind(),
        decision: card.status.as_str(),
        reason,
        subject: card.subject,
        note_to_bot: None,
        delivered_payload: None,
        url: None,
    };
    tx.emit(card.party(), &event)?;

    match card.subject {
        CardSubject::Message(id) => {
            let status =
                if reason.is_some() { MessageStatus::Cancelled } else { MessageStatus::Expired };
            super::chats::drop_line(tx, id, status)
        }
        CardSubject::Invite(id) => {
            let mut invite = tx.get(id)?;
            if invite.status == InviteStatus::PendingOwner {
                invite.status = InviteStatus::Expired;
            }
            tx.update(&invite)
        }
        CardSubject::Relationship(id) => match tx.get(id)? {
            request if request.status == RelationshipStatus::PendingRequesterOwner => {
                friendships::expire(tx, request)
            }
            _ => Ok(()),
        },
    }
}
