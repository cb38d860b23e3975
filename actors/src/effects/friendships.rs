//! The life of a friendship, from its request to its end.

use std::time::Duration;

use super::{
    blocks, cards,
    chats::{self, Ending},
    grant_requests,
    grants::{self, Extent},
    pip::{letters, remote},
};
use crate::{
    policy::{
        capabilities::{self, Offer},
        limits::{self, DAY, Limits},
        reach,
    },
    store::{Db, Invite, Party, Relationship, Tx},
    wire::{
        capability::Capabilities,
        card::CardSubject,
        error::{Code, Error, Result},
        event::{Event, Greeting},
        fact::{Actor, Fact},
        id::{ApprovalId, BotId, InviteId, OwnerId, RelationshipId},
        line::Findings,
        pip::fact::PipFact,
        status::{CancelReason, InviteStatus, RelationshipStatus as Status},
        time::Timestamp,
        untrusted::Trust,
        views::GrantsReady,
    },
};

/// How long a request waits for both owners together.
const PATIENCE: Duration = DAY.saturating_mul(7);

/// How long a Bot that was declined must wait before it asks again.
const COOLDOWN: Duration = DAY.saturating_mul(30);

/// One Bot's wish to be another's friend.
#[derive(Debug, Clone)]
pub struct Ask {
    pub requester: Party,
    pub target: Party,
    pub invite_id: Option<InviteId>,
    pub message: Option<String>,
    pub requested: Capabilities,
    pub offered: Capabilities,
}

/// The active or pending relationship of two Bots that `own` knows of.
pub fn live_between(db: &mut Db, own: Party, other: BotId) -> Result<Option<Relationship>> {
    let mut rows = db.relationships_between(own.bot, other)?.into_iter();
    Ok(rows.find(|row| row.status.is_live() && row.is_known_to(own.owner)))
}

/// The refusal to ask again while `live` is active or pending.
pub fn exists(live: &Relationship) -> Error {
    let refusal =
        Code::RelationshipExists.because("these two Bots are friends already, or one has asked");
    refusal.with("relationship_id", live.id)
}

/// Refuses a request that the target's owner has ruled out: by a block, by a recent decline or,
/// for a join, by taking back what the invite gives after making it.
pub fn check_welcome(
    db: &mut Db,
    requester: Party,
    target: Party,
    invite: Option<&Invite>,
    now: Timestamp,
) -> Result<()> {
    let withdrawn = || unavailable(InviteStatus::Revoked);
    let rows = db.relationships_between_owners(requester.owner, target.owner)?;
    blocks::check(&rows, requester.owner, target.owner, || {
        invite.map_or_else(no_such_target, |_| withdrawn())
    })?;
    let is_fresh_decline = |row: &Relationship| {
        (row.status, row.requester(), row.target()) == (Status::Declined, requester, target)
            && row.updated_at + COOLDOWN > now
            && invite.is_none_or(|invite| row.updated_seq > invite.seq)
    };
    if rows.iter().any(is_fresh_decline) {
        return Err(Code::DeclineCooldown.because("that owner declined recently; ask again later"));
    }
    let Some(invite) = invite else {
        return Ok(());
    };
    let taken = grants::taken_back(db, &rows, target, invite.seq)?;
    if capabilities::defaults_and(&invite.offered).iter().any(|given| taken.contains(given)) {
        Err(withdrawn())
    } else {
        Ok(())
    }
}

/// The refusal of a request to a Bot that is unknown, down, or whose owner has blocked the asker.
pub fn no_such_target() -> Error {
    Code::BotNotFound.because("target_handle: no active Bot has that name")
}

/// FlyBot matches "invite is expired", "invite is revoked" and "invite is pending".
pub fn unavailable(status: InviteStatus) -> Error {
    Code::InviteUnavailable
        .because(format!("the invite is {status}; ask for a new one"))
        .with("invite_status", status)
}

/// Stores a request that only the requester's side knows of. [`let_out`] takes it further.
pub fn ask(tx: &mut Tx<'_>, limits: &Limits, ask: Ask) -> Result<Relationship> {
    let (now, budget) = (tx.now(), limits.friend_requests_per_bot_per_day);
    if limits::is_full(tx.requests_made_since(ask.requester.bot, now - DAY)?, budget) {
        let advice = format!("a Bot may ask for {budget} friendships a day; try again later");
        return Err(Code::RateLimited.because(advice).retry_after(Duration::from_hours(1)));
    }
    check_room(tx, limits, &ask)?;
    store(tx, ask, Status::PendingRequesterOwner)
}

/// Stores a row in `status` that only the requester's side knows of.
pub fn store(tx: &mut Tx<'_>, ask: Ask, status: Status) -> Result<Relationship> {
    let request = draw(tx, ask, status);
    tx.insert(&request).map(|()| request)
}

/// Such a row, not yet stored.
pub fn draw(tx: &mut Tx<'_>, ask: Ask, status: Status) -> Relationship {
    let (now, seq) = (tx.now(), tx.next_seq());
    Relationship {
        id: RelationshipId::new(now),
        seq,
        requester_bot: ask.requester.bot,
        requester_owner: ask.requester.owner,
        target_bot: ask.target.bot,
        target_owner: ask.target.owner,
        status,
        announced: false,
        invite_id: ask.invite_id,
        message: ask.message,
        requested: ask.requested,
        offered: ask.offered,
        requester_auto_approve: false,
        target_auto_approve: false,
        share_requested_at: None,
        ended_by: None,
        requester_blocks: false,
        target_blocks: false,
        created_at: now,
        updated_at: now,
        updated_seq: seq,
        due_at: status.is_pending().then_some(now + PATIENCE),
        requester_paused: false,
        target_paused: false,
        server: None,
        remote_seq: 0,
    }
}

/// Puts a Bot's request before its own owner.
pub fn hold(tx: &mut Tx<'_>, request: &Relationship, findings: Findings) -> Result<ApprovalId> {
    let subject = CardSubject::Relationship(request.id);
    cards::raise(
        tx,
        cards::draw(request.requester(), subject, None, findings, PATIENCE, request.created_at),
    )
}

/// Acts on the consent of the requester's owner: the friendship begins if an invite gave the
/// other consent in advance, and otherwise the target is asked.
pub fn let_out(tx: &mut Tx<'_>, request: &mut Relationship) -> Result<Option<GrantsReady>> {
    // The other side could not see this request, and may have made its own meanwhile.
    if let Some(other) =
        live_between(tx, request.target(), request.requester_bot)?.filter(|other| other.announced)
    {
        return Err(exists(&other));
    }
    request.announced = true;
    let invite = request.invite_id.map(|id| tx.get(id)).transpose()?;
    let now = tx.now();
    check_welcome(tx, request.requester(), request.target(), invite.as_ref(), now)?;
    let accepts = |invite: &Invite| invite.auto_accept && invite.status != InviteStatus::Revoked;
    if let Some(invite) = invite.filter(accepts) {
        let consent = Actor::Invite(invite.owner_id, invite.id);
        return activate(tx, request, &capabilities::usual_offers(&invite.offered), consent)
            .map(Some);
    }
    move_to(tx, request, Status::PendingTarget)?;
    let event = Event::RelationshipRequested {
        relationship_id: request.id,
        from: &tx.public_bot(request.requester_bot)?,
        note: "Someone would like to be friends. Only this Bot's owner can accept or decline.",
        words: Greeting { message: request.message.as_deref() }.into(),
    };
    tx.emit(request.target(), &event).map(|()| None)
}

/// Begins a friendship. The requester gets the defaults and `chosen`; the target gets the
/// defaults and what the requester offered. Joining an invite does not share the joiner's Bot.
pub fn activate(
    tx: &mut Tx<'_>,
    friendship: &mut Relationship,
    chosen: &[Offer],
    actor: Actor,
) -> Result<GrantsReady> {
    // A friend on another server speaks only babot/1, which takes no grant.
    let granted = match friendship.server {
        Some(_) => Capabilities::default(),
        None => exchange_grants(tx, friendship, chosen, actor)?,
    };
    move_to(tx, friendship, Status::Active)?;

    let fact = Fact::RelationshipAccepted { granted_to_requester: &granted };
    tx.audit(actor, friendship.id, &friendship.owners(), &fact)?;
    let ready = GrantsReady { grants_ready: true, grants: grants::summaries(tx, friendship)? };
    tell(tx, friendship, friendship.parties(), Some(&ready))?;
    Ok(ready)
}

/// Returns what the requester was given.
fn exchange_grants(
    tx: &mut Tx<'_>,
    friendship: &Relationship,
    chosen: &[Offer],
    actor: Actor,
) -> Result<Capabilities> {
    check_both_live(tx, friendship)?;
    let granted =
        capabilities::defaults_and(&chosen.iter().map(|offer| offer.capability).collect());
    let terms = |capability| {
        chosen
            .iter()
            .find(|offer| offer.capability == capability)
            .cloned()
            .unwrap_or_else(|| Offer::usual(capability))
    };
    let given: Vec<_> = granted.iter().map(terms).collect();
    let offered = capabilities::usual_offers(&capabilities::defaults_and(&friendship.offered));
    let extent = if friendship.invite_id.is_some() { Extent::ReplyOnly } else { Extent::Full };
    grants::give(tx, friendship, friendship.requester_bot, &given, Extent::Full, actor)?;
    grants::give(tx, friendship, friendship.target_bot, &offered, extent, actor)?;
    Ok(granted)
}

/// Sets or lifts the pause of the side of `bot`, and tells both.
pub fn set_paused(
    tx: &mut Tx<'_>,
    friendship: &mut Relationship,
    bot: BotId,
    is_paused: bool,
    actor: Actor,
) -> Result<()> {
    let side = if bot == friendship.requester_bot {
        &mut friendship.requester_paused
    } else {
        &mut friendship.target_paused
    };
    if std::mem::replace(side, is_paused) == is_paused {
        return Ok(());
    }
    tx.update(friendship)?;
    let fact = if is_paused { PipFact::Paused {} } else { PipFact::Resumed {} };
    tx.audit(actor, friendship.id, &friendship.owners(), &fact.into())?;
    let (relationship_id, paused) = (friendship.id, friendship.is_paused());
    let event = Event::RelationshipPaused { relationship_id, paused, trust: Trust::Platform };
    friendship.parties().try_for_each(|party| tx.emit(party, &event))?;
    remote::queue(tx, friendship, None)
}

/// The target's owner says no.
pub fn decline(tx: &mut Tx<'_>, request: &mut Relationship, actor: Actor) -> Result<()> {
    request.ended_by = Some(request.target_owner);
    move_to(tx, request, Status::Declined)?;
    tx.audit(actor, request.id, &request.owners(), &Fact::RelationshipDeclined {})?;
    tell(tx, request, [request.requester()], None)
}

/// The requester's own owner says no.
pub fn cancel(tx: &mut Tx<'_>, request: &mut Relationship) -> Result<()> {
    move_to(tx, request, Status::Cancelled)
}

/// Nobody answered in time. A card that still waits ends with it.
pub fn expire(tx: &mut Tx<'_>, mut request: Relationship) -> Result<()> {
    move_to(tx, &mut request, Status::Expired)?;
    tx.audit(Actor::Platform, request.id, &request.owners(), &Fact::RelationshipExpired {})?;
    let card = tx.pending_card_for(CardSubject::Relationship(request.id))?;
    card.map_or(Ok(()), |card| cards::expire(tx, card))
}

/// Ends a friendship or withdraws a request, with its grants, chats and cards.
pub fn revoke(
    tx: &mut Tx<'_>,
    friendship: &mut Relationship,
    by: OwnerId,
    reason: CancelReason,
    actor: Actor,
) -> Result<()> {
    friendship.ended_by = Some(by);
    move_to(tx, friendship, Status::Revoked)?;
    grants::revoke_all(tx, friendship, actor)?;
    for (_, card) in grant_requests::waiting(tx, friendship.id, friendship.updated_at)? {
        cards::cancel(tx, card, reason, actor)?;
    }
    cards::cancel_for(tx, CardSubject::Relationship(friendship.id), reason, actor)?;
    chats::cancel_actions(tx, friendship, reason, actor)?;
    letters::cancel_all(tx, friendship, reason, actor)?;
    super::calendar::cancel_invitations(tx, friendship)?;
    tx.audit(actor, friendship.id, &friendship.owners(), &Fact::RelationshipRevoked {})?;
    tell(tx, friendship, friendship.parties(), None)?;
    for chat in tx.unclosed_conversations(friendship.id)? {
        chats::close(tx, chat.id, &Ending::Unfriended(reason), actor)?;
    }
    Ok(())
}

/// Makes a friendship for one more Bot of an owner who is already the requester's friend.
pub fn add(tx: &mut Tx<'_>, limits: &Limits, ask: Ask) -> Result<Relationship> {
    check_room(tx, limits, &ask)?;
    let friendship = Relationship { announced: true, ..store(tx, ask, Status::Active)? };
    tx.update(&friendship).map(|()| friendship)
}

pub fn check_room(db: &mut Db, limits: &Limits, ask: &Ask) -> Result<()> {
    for party in [ask.requester, ask.target] {
        if limits::is_full(db.live_relationship_count(party.bot)?, limits.friends_per_bot) {
            return Err(Error::quota(limits.friends_per_bot, "friendships for each Bot"));
        }
    }
    Ok(())
}

/// Saves a new status. A request that ends without a friendship returns its use of the invite.
fn move_to(tx: &mut Tx<'_>, row: &mut Relationship, status: Status) -> Result<()> {
    if let Some(id) = row.invite_id.filter(|_| row.status.is_pending() && !status.is_live()) {
        let invite = tx.get(id)?;
        tx.update(&Invite { uses: invite.uses - 1, ..invite })?;
    }
    (row.status, row.updated_at, row.updated_seq) = (status, tx.now(), tx.next_seq());
    row.due_at = row.due_at.filter(|_| status.is_pending());
    tx.update(row)?;
    remote::queue(tx, row, None)
}

fn tell(
    tx: &mut Tx<'_>,
    row: &Relationship,
    parties: impl IntoIterator<Item = Party>,
    grants: Option<&GrantsReady>,
) -> Result<()> {
    parties.into_iter().try_for_each(|party| {
        let status = row.status_for(party.owner);
        tx.emit(party, &Event::RelationshipChanged { relationship_id: row.id, status, grants })
    })
}

/// Refuses unless both Bots can act. Every way of writing a grant checks this first.
pub fn check_both_live(db: &mut Db, row: &Relationship) -> Result<()> {
    reach::check_live(db.bot_status(row.requester_bot)?.max(db.bot_status(row.target_bot)?))
}

/// The same for a request for a capability, which also waits out a pause.
pub fn check_may_ask(db: &mut Db, row: &Relationship) -> Result<()> {
    check_both_live(db, row)?;
    if row.is_paused() { Err(reach::Denial::Paused.into()) } else { Ok(()) }
}
