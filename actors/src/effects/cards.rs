//! The one approval queue: raising cards, and settling them with what they ask about.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    friendships, grant_requests, notices,
    pip::{letters, visitors},
};
use crate::{
    store::{Card, Party, Tx},
    wire::{
        calendar::ActionStatus,
        card::CardSubject,
        error::{Code, Result},
        event::{DecisionDetail, Event, OwnersNote, PeersNote},
        fact::{Actor, Fact},
        id::{ApprovalId, ConversationId},
        line::Findings,
        pip::{LetterStatus, tool::CallStatus},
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

    /// The standing permission of a seat that its owner chose.
    pub const ROOM_CONTEXT: Self =
        Self { actor: Actor::RoomContext, note_to_bot: None, ..Self::AUTOMATIC };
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
        room_id: None,
        status: CardStatus::Pending,
        decision: None,
        decided_via: None,
        held_back: false,
        listed: false,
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
    card.held_back = notices::announce(tx, &card)?;
    tx.insert(&card)?;
    Ok(card.id)
}

/// Stores a card that a standing permission has answered, so nobody is asked.
pub fn wave_through(
    tx: &mut Tx<'_>,
    mut card: Card,
    verdict: &Verdict,
    detail: Option<DecisionDetail<'_>>,
) -> Result<()> {
    card.seq = tx.next_seq();
    answer(tx, &mut card, verdict, detail)?;
    tx.add_approved(card)
}

/// Refuses a card that no longer waits.
pub fn check_pending(card: &Card, now: Timestamp) -> Result<()> {
    match card.status {
        CardStatus::Pending if card.expires_at > now => Ok(()),
        CardStatus::Pending => Err(Code::InvalidState.because("the card has expired")),
        settled => Err(Code::InvalidState.because(format!("the card is already {settled}"))),
    }
}

/// Records an owner's decision and tells the Bot that asked. The caller acts on the card's subject.
pub fn decide(
    tx: &mut Tx<'_>,
    mut card: Card,
    verdict: &Verdict,
    detail: Option<DecisionDetail<'_>>,
) -> Result<()> {
    answer(tx, &mut card, verdict, detail)?;
    tx.update(&card)
}

/// Records an approval of which the Bot hears otherwise: by the next owner's card, or by what its
/// action did.
pub fn pass_on(tx: &mut Tx<'_>, mut card: Card, verdict: &Verdict) -> Result<()> {
    record(tx, &mut card, verdict)?;
    tx.update(&card)
}

/// Records `verdict`, and tells the Bot that asked.
fn answer(
    tx: &mut Tx<'_>,
    card: &mut Card,
    verdict: &Verdict,
    detail: Option<DecisionDetail<'_>>,
) -> Result<()> {
    record(tx, card, verdict)?;
    let note = OwnersNote { note_to_bot: verdict.note_to_bot.as_deref() };
    tell(tx, card, verdict.decision.as_str(), None, Some(note), detail)
}

fn record(tx: &mut Tx<'_>, card: &mut Card, verdict: &Verdict) -> Result<()> {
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
        known_risk_approved: approved
            && (card.findings.injection || !card.findings.flagged.is_empty()),
        note_to_bot,
    };
    tx.audit(actor, card.id, &[card.owner_id], &fact)
}

/// Tells the Bot that raised `card` how it ended.
fn tell(
    tx: &mut Tx<'_>,
    card: &Card,
    decision: &'static str,
    reason: Option<CancelReason>,
    note: Option<OwnersNote<'_>>,
    detail: Option<DecisionDetail<'_>>,
) -> Result<()> {
    let mut detail = card.room_id.map(DecisionDetail::RoomId).or(detail);
    let (mut asker, mut approval_id, mut subject) = (card.party(), card.id, card.subject);
    // A request for a capability passes two owners' cards, and its Bot knows only the first.
    if let CardSubject::GrantRequest(id) = card.subject {
        let request = tx.get(id)?;
        (asker, approval_id) = (tx.get(request.grantee_bot)?.party(), request.first_card);
        subject = CardSubject::Relationship(request.relationship_id);
        detail = Some(DecisionDetail::Capability(request.capability));
    }
    let (reason, note, peers_note) = if asker == card.party() {
        (reason, note, None)
    } else {
        let words = note.as_ref().and_then(|note| note.note_to_bot);
        (
            reason.map(CancelReason::for_peer),
            note.map(|_| OwnersNote { note_to_bot: None }),
            words.map(|note_to_bot| PeersNote { note_to_bot }.into()),
        )
    };
    let (kind, subject) = (card.subject.kind(), Some(subject));
    tx.emit(
        asker,
        &Event::ApprovalDecided {
            approval_id,
            kind,
            decision,
            reason,
            subject,
            note,
            detail,
            peers_note,
        },
    )
}

/// Ends a card whose owner did not answer in time.
pub fn expire(tx: &mut Tx<'_>, card: Card) -> Result<()> {
    let fact =
        Fact::ApprovalExpired { kind: card.subject.kind(), subject_id: card.subject.to_string() };
    tx.audit(Actor::Platform, card.id, &[card.owner_id], &fact)?;
    if let (CardSubject::Message(_), Some(conversation_id)) = (card.subject, card.conversation_id) {
        let chat = tx.get(conversation_id)?;
        let peer = chat.other(card.bot_id);
        if chat.last_speaker == Some(peer.bot) {
            tx.emit(
                peer,
                &Event::ConversationNoResponse { conversation_id, trust: Trust::Platform },
            )?;
        }
    }
    abandon(tx, card, None)
}

/// Ends a card whose subject has fallen away. Only the owner who blocks is told of a block.
pub fn cancel(tx: &mut Tx<'_>, card: Card, reason: CancelReason, actor: Actor) -> Result<()> {
    let reason = if actor.owner() == Some(card.owner_id) { reason } else { reason.for_peer() };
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
    if reason != Some(CancelReason::MemberRevoked) {
        tell(tx, &card, card.status.as_str(), reason, None, None)?;
    }
    notices::report_unseen(tx, &card, reason)?;

    let status = if reason.is_some() { MessageStatus::Cancelled } else { MessageStatus::Expired };
    match card.subject {
        CardSubject::GrantRequest(_) => Ok(()),
        // Its request lives on, under another card or with its answer.
        CardSubject::PipReview(_) if reason == Some(CancelReason::Superseded) => Ok(()),
        CardSubject::PipReview(id) => letters::close(tx, id, Actor::Platform),
        CardSubject::PipOutbound(id) => letters::drop_held(
            tx,
            id,
            if reason.is_some() { LetterStatus::Cancelled } else { LetterStatus::Expired },
        ),
        CardSubject::ToolCall(id) => visitors::settle_call(tx, id, CallStatus::Refused),
        CardSubject::Message(id) => super::chats::drop_line(tx, id, status),
        CardSubject::RoomLine(id) => super::rooms::drop_line(tx, id, status),
        CardSubject::Action(id) => super::chats::drop_action(
            tx,
            id,
            if reason.is_some() { ActionStatus::Cancelled } else { ActionStatus::Expired },
        ),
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

/// Cancels every card that `bot` has raised, whichever owner it is before.
pub fn cancel_raised_by(
    tx: &mut Tx<'_>,
    bot: Party,
    reason: CancelReason,
    actor: Actor,
) -> Result<()> {
    for card in tx.pending_cards_of(bot.owner, Some(bot.bot))? {
        match card.subject {
            CardSubject::GrantRequest(_) => {}
            // A friend's request is not the Bot's, though the draft of an answer is.
            CardSubject::PipReview(id) => letters::withdraw_draft(tx, id, actor)?,
            // An earlier one may have taken it along.
            subject => cancel_for(tx, subject, reason, actor)?,
        }
    }
    let now = tx.now();
    for friendship in tx.friendships_of(bot.bot)? {
        let mut own = grant_requests::waiting(tx, friendship.id, now)?
            .into_iter()
            .filter(|(request, _)| request.grantee_bot == bot.bot);
        own.try_for_each(|(_, card)| cancel(tx, card, reason, actor))?;
    }
    Ok(())
}
