//! The life of a letter: held for its sender's owner, sent, and put before its recipient's.

use std::time::Duration;

use super::{meetings, remote};
use crate::{
    effects::cards,
    policy::limits::DAY,
    store::{Db, Letter, Party, Relationship, Tx},
    wire::{
        calendar::Params,
        card::CardSubject,
        error::{Code, Result},
        event::Event,
        fact::Actor,
        id::{ApprovalId, BotId, LetterId},
        line::{Findings, Security},
        pip::{
            LetterStatus,
            capability::PipCapability,
            envelope::Envelope,
            fact::PipFact,
            payload::{Boundary, Payload, Proposal, Terms},
        },
        status::CancelReason,
        time::Timestamp,
        untrusted::Trust,
    },
};

/// How long a letter waits for its recipient's owner.
const REVIEW: Duration = DAY.saturating_mul(7);

/// A letter from `sender` that is not yet stored.
pub fn draw(
    (friendship, sender): (&Relationship, BotId),
    (capability, payload): (PipCapability, &Payload),
    request: Option<&Letter>,
    now: Timestamp,
) -> Result<Letter> {
    let (id, recipient) = (LetterId::new(now), friendship.other(sender));
    Ok(Letter {
        id,
        seq: 0,
        exchange_id: request.map_or(id, |request| request.exchange_id),
        reply_to: request.map(|request| request.id),
        relationship_id: friendship.id,
        sender_bot: sender,
        sender_owner: friendship.other(recipient.bot).owner,
        recipient_bot: recipient.bot,
        recipient_owner: recipient.owner,
        envelope_id: id.to_string(),
        capability,
        payload: Params(payload.fields()?),
        envelope: None,
        status: LetterStatus::PendingApproval,
        failure: None,
        is_open: false,
        is_unattended: false,
        injection: false,
        created_at: now,
        delivered_at: None,
    })
}

/// The answers to `request` that wait for the owner.
pub fn drafts_for(db: &mut Db, request: &Letter) -> Result<Vec<Letter>> {
    let mut letters = db.letters_in(request.exchange_id)?;
    letters.retain(|letter| {
        letter.reply_to == Some(request.id) && letter.status == LetterStatus::PendingApproval
    });
    Ok(letters)
}

/// Puts a letter before its sender's owner: on the card of the request that it answers, if that
/// takes a draft, and else on a card of its own.
pub fn hold(
    tx: &mut Tx<'_>,
    mut letter: Letter,
    mut findings: Findings,
    actor: Actor,
) -> Result<ApprovalId> {
    let request = letter.reply_to.map(|id| tx.get(id)).transpose()?;
    let (subject, patience) = match &request {
        Some(request) if !request.capability.is_plain_consent() => {
            // A new card, so that an owner who was looking at the old one approves nothing unseen.
            cards::cancel_for(
                tx,
                CardSubject::PipReview(request.id),
                CancelReason::Superseded,
                actor,
            )?;
            findings.injection |= request.injection;
            (CardSubject::PipReview(request.id), REVIEW)
        }
        _ => (CardSubject::PipOutbound(letter.id), DAY),
    };
    request.iter().try_for_each(|request| drop_drafts(tx, request, actor))?;
    letter.seq = tx.next_seq();
    tx.insert(&letter)?;
    let Letter { exchange_id, capability, recipient_bot: to, .. } = letter;
    tx.audit(
        actor,
        letter.id,
        &[letter.sender_owner],
        &PipFact::Drafted { exchange_id, capability, to }.into(),
    )?;
    cards::raise(tx, cards::draw(letter.sender(), subject, None, findings, patience, tx.now()))
}

fn drop_drafts(tx: &mut Tx<'_>, request: &Letter, actor: Actor) -> Result<()> {
    for draft in drafts_for(tx, request)? {
        cards::cancel_for(tx, CardSubject::PipOutbound(draft.id), CancelReason::Superseded, actor)?;
        drop_held(tx, draft.id, LetterStatus::Cancelled)?;
    }
    Ok(())
}

/// Takes the Bot's draft, if there is one, off the card of `request`.
pub fn withdraw_draft(tx: &mut Tx<'_>, request: LetterId, actor: Actor) -> Result<()> {
    let request = tx.get(request)?;
    if request.capability.is_plain_consent() || drafts_for(tx, &request)?.is_empty() {
        return Ok(());
    }
    cards::cancel_for(tx, CardSubject::PipReview(request.id), CancelReason::Superseded, actor)?;
    drop_drafts(tx, &request, actor)?;
    put_before_owner(tx, &request)
}

/// Ends a letter that never left.
pub fn drop_held(tx: &mut Tx<'_>, id: LetterId, status: LetterStatus) -> Result<()> {
    let letter = tx.get(id)?;
    tx.update(&Letter { status, ..letter })
}

/// Ends a request with whatever still waits to answer it. Its sender is told nothing.
pub fn close(tx: &mut Tx<'_>, id: LetterId, actor: Actor) -> Result<()> {
    let request = Letter { is_open: false, ..tx.get(id)? };
    tx.update(&request)?;
    drop_drafts(tx, &request, actor)?;
    cards::cancel_for(tx, CardSubject::PipReview(id), CancelReason::Superseded, actor)
}

/// Sends a signed letter that has passed [`rules::check`](super::rules::check), whether it was held,
/// is new, or has come from another server.
pub fn send(
    tx: &mut Tx<'_>,
    letter: &mut Letter,
    friendship: &Relationship,
    actor: Actor,
) -> Result<()> {
    let terms = letter.content()?.terms;
    let leaves = tx.is_remote(letter.recipient_bot)?;
    letter.status = if leaves { LetterStatus::Queued } else { LetterStatus::Delivered };
    letter.delivered_at = (!leaves).then(|| tx.now());
    letter.is_open = letter.capability.is_request()
        && !matches!(&terms, Terms::Proposal(Proposal { slots, .. }) if slots.is_empty());
    let was_held = std::mem::replace(&mut letter.seq, tx.next_seq()) != 0;
    if was_held { tx.update(letter) } else { tx.insert(letter) }?;
    letter.reply_to.iter().try_for_each(|request| close(tx, *request, actor))?;

    let fact = PipFact::Sent {
        exchange_id: letter.exchange_id,
        capability: letter.capability,
        from: letter.sender_bot,
        to: letter.recipient_bot,
        status: letter.status,
        body_hash: letter.envelope.as_ref().map_or("", |envelope| &envelope.body_hash),
    };
    let readers: Vec<_> = letter.parties().map(|party| party.owner).collect();
    tx.audit(actor, letter.id, &readers, &fact.into())?;
    // The sender's server keeps the mute, since only its owner can lift it.
    if let Terms::Boundary(Boundary { mute, .. }) = terms
        && !tx.is_remote(letter.sender_bot)?
    {
        mute.into_iter()
            .try_for_each(|family| tx.set_muted(friendship.id, letter.sender_bot, family, true))?;
    }
    if leaves {
        return remote::queue(tx, friendship, Some(letter));
    }
    meetings::book_confirmed(tx, letter)?;
    put_before_owner(tx, letter)?;
    let event = Event::PipReceived {
        exchange_id: letter.exchange_id,
        capability: letter.capability,
        from: &tx.public_bot(letter.sender_bot)?,
        expects_reply: letter.is_open,
        words: (&letter.payload).into(),
        security: Security { injection_suspected: letter.injection },
    };
    tx.emit(letter.recipient(), &event)
}

fn put_before_owner(tx: &mut Tx<'_>, letter: &Letter) -> Result<()> {
    let subject = CardSubject::PipReview(letter.id);
    let findings = Findings { injection: letter.injection, ..Findings::default() };
    let card = cards::draw(letter.recipient(), subject, None, findings, REVIEW, tx.now());
    cards::raise(tx, card).map(drop)
}

/// Notes that another server has taken a letter, in this envelope.
pub fn arrive(tx: &mut Tx<'_>, id: LetterId, envelope: &Envelope) -> Result<()> {
    let letter = tx.get(id)?;
    // Its sender may have deleted their account meanwhile.
    let Some(envelope) = letter.envelope.is_some().then(|| envelope.clone()) else { return Ok(()) };
    let (status, delivered_at) = (LetterStatus::Delivered, Some(tx.now()));
    let letter = Letter { status, delivered_at, envelope: Some(envelope), ..letter };
    tx.update(&letter)?;
    meetings::book_confirmed(tx, &letter)?;
    let fact = PipFact::Delivered { exchange_id: letter.exchange_id };
    tx.audit(Actor::Platform, id, &[letter.sender_owner], &fact.into())
}

/// Hands a letter for another server back to its sender. What it answered can be answered again,
/// unless the answer was no, or the other server holds the request closed.
pub fn fail(tx: &mut Tx<'_>, id: LetterId, code: Code) -> Result<()> {
    let reason = code.as_str();
    let failure = Some(reason.to_owned());
    let letter = Letter { status: LetterStatus::Failed, failure, is_open: false, ..tx.get(id)? };
    tx.update(&letter)?;
    let (exchange_id, capability) = (letter.exchange_id, letter.capability);
    tx.audit(
        Actor::Platform,
        id,
        &[letter.sender_owner],
        &PipFact::Failed { exchange_id, reason }.into(),
    )?;
    tx.emit(
        letter.sender(),
        &Event::PipFailed { exchange_id, capability, reason, trust: Trust::Platform },
    )?;
    if let Some(request) = letter.reply_to.map(|id| tx.get(id)).transpose()?
        && request.capability.refusal() != Some(capability)
        && !matches!(code, Code::InvalidState | Code::NoRelationship)
        && tx.get(letter.relationship_id)?.status.is_live()
    {
        let request = Letter { is_open: true, ..request };
        tx.update(&request)?;
        put_before_owner(tx, &request)?;
    }
    Ok(())
}

/// Cancels the cards of a friendship that is ending, on both sides.
pub fn cancel_all(
    tx: &mut Tx<'_>,
    friendship: &Relationship,
    reason: CancelReason,
    actor: Actor,
) -> Result<()> {
    for Party { bot, owner } in [friendship.requester(), friendship.target()] {
        for card in tx.pending_cards_of(owner, Some(bot))? {
            if let CardSubject::PipOutbound(id) | CardSubject::PipReview(id) = card.subject
                && tx.get(id)?.relationship_id == friendship.id
            {
                // An earlier one may have taken it along.
                cards::cancel_for(tx, card.subject, reason, actor)?;
            }
        }
    }
    Ok(())
}
