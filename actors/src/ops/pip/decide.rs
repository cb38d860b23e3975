//! Acting on the decision on a letter: one that is to leave, or one that has come.

use serde_json::Value;

use crate::{
    effects::{
        cards::{self, Verdict},
        pip::{letters, meetings, rules},
    },
    ops::prelude::*,
    pip::{
        availability, keys,
        post::{Post, Proof},
    },
    store::{Card, Letter, Memory, Page},
    wire::{
        calendar::{Interval, Params},
        card::CardSubject,
        input::Object,
        json::Fields,
        pip::{
            LetterStatus, Tier,
            capability::PipCapability,
            envelope::Body,
            keys::Custody,
            payload::{Confirmation, Payload, Proposal, Terms},
        },
        status::Decision,
        views::Decided,
    },
};

/// What a decision may say besides yes or no.
pub struct Choice {
    pub slot: Option<Interval>,
    /// Fields that replace those of the payload that would leave.
    pub edits: Option<Fields>,
    pub envelope: Option<Value>,
}

pub async fn decide(
    cx: &Call,
    card: Card,
    id: LetterId,
    verdict: Verdict,
    choice: Choice,
) -> Result<Decided> {
    if choice.envelope.is_some() && choice.edits.is_some() {
        return Err(Error::invalid("edited_params", "leave it out, and sign the edited payload"));
    }
    let proof = match choice.envelope.clone() {
        Some(envelope) => Some(super::prove(cx, envelope).await?),
        None => None,
    };
    let letter = cx.read(move |db, _| db.get(id)).await?;
    let is_approved = verdict.decision != Decision::Rejected;
    let outgoing = match card.subject {
        CardSubject::PipOutbound(_) => is_approved.then_some(letter),
        _ if !letter.is_open => None,
        _ if is_approved => Some(acceptance(cx, letter, &choice, proof.is_some()).await?),
        _ => refusal(cx, letter, proof.is_some()).await?,
    };
    let Some(mut letter) = outgoing else {
        return cx.commit(move |tx, _| settle(tx, card.id, id, &verdict)).await;
    };
    if let Some(Proof { body, .. }) = proof.clone() {
        letter = cx.read(move |db, cx| signed(db, cx, letter, &body)).await?;
    } else {
        letter = cx.read(move |db, cx| unsigned(db, cx, letter, choice.edits)).await?;
    }
    let decision = verdict.decision;
    let post = Post { letter, proof, card: Some((card.id, verdict)), decider: super::decider(cx) };
    let answer = move |letter: &Letter| {
        Decided::new(card.id, decision, card.subject, letter.status).in_exchange(letter.exchange_id)
    };
    let (letter, decided) = post.send(&cx.platform.services, answer).await?;
    availability::auto_share(&cx.platform.services, &letter).await;
    Ok(decided)
}

/// The answer that says yes to `request`: the Bot's draft, or else the plain one. If a device has
/// signed one, only its kind matters.
async fn acceptance(
    cx: &Call,
    request: Letter,
    choice: &Choice,
    is_signed: bool,
) -> Result<Letter> {
    let (asked, capability) =
        (request.clone(), request.capability.acceptance().ok_or_else(rules::no_open_request)?);
    let read = cx.read(move |db, _| {
        Ok((db.get(asked.relationship_id)?, letters::drafts_for(db, &asked)?.pop()))
    });
    let (friendship, draft) = read.await?;
    if request.capability.is_plain_consent() && choice.edits.is_some() {
        return Err(Error::invalid(
            "edited_params",
            "leave it out: this card takes only yes or no",
        ));
    }
    if choice.slot.is_some() && request.capability != PipCapability::SchedulingPropose {
        return Err(Error::invalid("slot", "leave it out: only a scheduling.propose takes one"));
    }
    // The card showed the draft, so that is what leaves, unless the owner has picked a slot instead.
    let draft = draft.filter(|_| choice.slot.is_none() && !request.capability.is_plain_consent());
    let terms = match (draft, request.content()?.terms) {
        (Some(draft), _) => return Ok(draft),
        _ if is_signed => Terms::Plain {},
        (None, Terms::Read(_)) => {
            let free =
                availability::proposal(&cx.platform.services, &request, cx.caller.owner).await?;
            free.map_or(Terms::Plain {}, |payload| payload.terms)
        }
        (None, Terms::Proposal(Proposal { slots, .. })) => {
            let only = slots.first().map(|slot| slot.0).filter(|_| slots.len() == 1);
            let slot = choice
                .slot
                .or(only)
                .ok_or_else(|| Error::invalid("slot", "say which of the proposed slots"))?;
            Terms::Confirmation(Confirmation { slot: Object(slot) })
        }
        _ => Terms::Plain {},
    };
    letters::draw(
        (&friendship, request.recipient_bot),
        (capability, &Payload::of(terms)),
        Some(&request),
        cx.now(),
    )
}

/// The answer that says no to `request`, if its family has one and it can be sent. Saying no always works.
async fn refusal(cx: &Call, request: Letter, is_signed: bool) -> Result<Option<Letter>> {
    let Some(capability) = request.capability.refusal() else { return Ok(None) };
    cx.read(move |db, cx| {
        let (friendship, plain) = (db.get(request.relationship_id)?, Payload::of(Terms::Plain {}));
        let letter = letters::draw(
            (&friendship, request.recipient_bot),
            (capability, &plain),
            Some(&request),
            cx.now,
        )?;
        let can_sign = is_signed || db.account_key(cx.caller.owner)?.custody == Custody::Server;
        Ok((can_sign && rules::check(db, &letter, cx.now).is_ok()).then_some(letter))
    })
    .await
}

/// `letter` with the owner's `edits`, if the memories that it cites may still leave.
fn unsigned(db: &mut Db, cx: &Scope, mut letter: Letter, edits: Option<Fields>) -> Result<Letter> {
    if !cx.caller.is_login() && db.account_key(cx.caller.owner)?.custody == Custody::Device {
        return Err(keys::on_device());
    }
    let edits = edits.unwrap_or_default();
    letter.payload.0.extend(edits.clone());
    let payload = letter.content()?;
    letter.payload = Params(payload.fields()?);
    let is_lost = |name: &String, value: &Value| {
        !(value.is_null()
            || value.as_array().is_some_and(Vec::is_empty)
            || letter.payload.0.contains_key(name))
    };
    if edits.iter().any(|(name, value)| is_lost(name, value)) {
        let advice = format!("give only fields of the payload of {}", letter.capability);
        return Err(Error::invalid("edited_params", advice));
    }
    for text in &payload.extras.memories {
        let is_cited =
            |memory: &Memory| memory.effective_tier() == Tier::Shareable && memory.body == **text;
        if db
            .memories_of(cx.caller.owner, Page { before: Seq::MAX, limit: 1 }, is_cited)?
            .rows
            .is_empty()
        {
            return Err(Code::MemoryNotShareable
                .because("memories: one that this cites is no longer L2; take it out"));
        }
    }
    // An id tells when it was made, and when an answer was drafted is its sender's business.
    if letter.reply_to.is_some() {
        letter.envelope_id = LetterId::new(cx.now).to_string();
    }
    Ok(letter)
}

/// `meant`, with the name and the payload that a device gave it.
fn signed(db: &mut Db, cx: &Scope, meant: Letter, body: &Body) -> Result<Letter> {
    let friendship = db.get(meant.relationship_id)?;
    let given = super::letter_in(db, &cx.services, (&friendship, meant.sender_bot), body)?;
    if (given.capability, given.reply_to) != (meant.capability, meant.reply_to) {
        return Err(Error::invalid(
            "envelope",
            format!("this decision takes the {} that its card asks for", meant.capability),
        ));
    }
    Ok(Letter { envelope_id: given.envelope_id, payload: given.payload, ..meant })
}

/// Records a decision by which nothing leaves.
fn settle(tx: &mut Tx<'_>, card: ApprovalId, id: LetterId, verdict: &Verdict) -> Result<Decided> {
    let (card, letter) = (tx.get(card)?, tx.get(id)?);
    cards::check_pending(&card, tx.now())?;
    let decided = |status| {
        Decided::new(card.id, verdict.decision, card.subject, status)
            .in_exchange(letter.exchange_id)
    };
    cards::decide(tx, card.clone(), verdict, None)?;
    if let CardSubject::PipOutbound(_) = card.subject {
        letters::drop_held(tx, id, LetterStatus::Rejected).map(|()| decided("rejected"))
    } else if verdict.decision == Decision::Rejected {
        letters::close(tx, id, verdict.actor).map(|()| decided("closed"))
    } else {
        meetings::book_acknowledged(tx, &letter).map(|()| decided("acknowledged"))
    }
}
