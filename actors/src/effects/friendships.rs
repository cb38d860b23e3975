//! The life of a friendship, from its request to its end.

use std::time::Duration;

use super::{
    cards, chats,
    grants::{self, Extent},
};
use crate::{
    policy::{
        capabilities,
        limits::{self, DAY, Limits},
        reach,
    },
    store::{Invite, Party, Relationship, Tx},
    wire::{
        capability::Capabilities,
        error::{Code, Error, Result},
        event::{CardSubject, Event, Greeting},
        fact::{Actor, Fact},
        id::{BotId, InviteId, OwnerId, RelationshipId},
        status::{CancelReason, InviteStatus, Outcome, RelationshipStatus as Status},
        views::GrantsReady,
    },
};

/// How long a request waits for both owners together.
pub const PATIENCE: Duration = DAY.saturating_mul(7);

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

/// The refusal to ask again while `live` is active or pending.
pub fn exists(live: &Relationship) -> Error {
    let refusal =
        Code::RelationshipExists.because("these two Bots are friends already, or one has asked");
    refusal.with("relationship_id", live.id)
}

/// Refuses a Bot that the target declined not long ago.
pub fn check_cooldown(tx: &Tx<'_>, earlier: &Relationship, requester: BotId) -> Result<()> {
    let declined = earlier.status == Status::Declined && earlier.requester_bot == requester;
    if declined && earlier.updated_at + COOLDOWN > tx.now() {
        return Err(Code::DeclineCooldown.because("that owner declined recently; ask again later"));
    }
    Ok(())
}

/// Stores a request that only the requester's side knows of. [`let_out`] takes it further.
pub fn ask(tx: &mut Tx<'_>, limits: &Limits, ask: Ask) -> Result<Relationship> {
    let (now, budget) = (tx.now(), limits.friend_requests_per_bot_per_day);
    if limits::is_full(tx.requests_made_since(ask.requester.bot, now - DAY)?, budget) {
        let advice = format!("a Bot may ask for {budget} friendships a day; try again later");
        return Err(Code::RateLimited.because(advice).retry_after(Duration::from_hours(1)));
    }
    for party in [ask.requester, ask.target] {
        if limits::is_full(tx.live_relationship_count(party.bot)?, limits.friends_per_bot) {
            return Err(Error::quota(limits.friends_per_bot, "friendships for each Bot"));
        }
    }
    let seq = tx.next_seq();
    let request = Relationship {
        id: RelationshipId::new(now),
        seq,
        requester_bot: ask.requester.bot,
        requester_owner: ask.requester.owner,
        target_bot: ask.target.bot,
        target_owner: ask.target.owner,
        status: Status::PendingRequesterOwner,
        announced: false,
        invite_id: ask.invite_id,
        message: ask.message,
        requested: ask.requested,
        offered: ask.offered,
        requester_auto_approve: false,
        target_auto_approve: false,
        share_requested_at: None,
        ended_by: None,
        created_at: now,
        updated_at: now,
        updated_seq: seq,
        due_at: Some(now + PATIENCE),
    };
    tx.insert(&request)?;
    Ok(request)
}

/// Acts on the consent of the requester's owner: the friendship begins if an invite gave the
/// other consent in advance, and otherwise the target is asked.
pub fn let_out(tx: &mut Tx<'_>, request: &mut Relationship) -> Result<Option<GrantsReady>> {
    request.announced = true;
    let invite = request.invite_id.map(|id| tx.get(id)).transpose()?;
    let accepts = |invite: &Invite| invite.auto_accept && invite.status != InviteStatus::Revoked;
    if let Some(invite) = invite.filter(accepts) {
        let consent = Actor::Invite(invite.owner_id, invite.id);
        return activate(tx, request, &invite.offered, consent).map(Some);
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

/// Begins a friendship. The requester gets the defaults and `granted`; the target gets the
/// defaults and what the requester offered. Joining an invite does not share the joiner's Bot.
pub fn activate(
    tx: &mut Tx<'_>,
    friendship: &mut Relationship,
    granted: &Capabilities,
    actor: Actor,
) -> Result<GrantsReady> {
    for bot in [friendship.requester_bot, friendship.target_bot] {
        reach::check_live(tx.bot_status(bot)?)?;
    }
    let granted = capabilities::defaults_and(granted);
    let offered = capabilities::defaults_and(&friendship.offered);
    let extent = if friendship.invite_id.is_some() { Extent::ReplyOnly } else { Extent::Full };
    grants::give(tx, friendship, friendship.requester_bot, &granted, Extent::Full, actor)?;
    grants::give(tx, friendship, friendship.target_bot, &offered, extent, actor)?;
    move_to(tx, friendship, Status::Active)?;

    let fact = Fact::RelationshipAccepted { granted_to_requester: &granted };
    tx.audit(actor, friendship.id, &friendship.owners(), &fact)?;
    let ready = GrantsReady { grants_ready: true, grants: grants::summaries(tx, friendship)? };
    tell(tx, friendship, friendship.parties(), Some(&ready))?;
    Ok(ready)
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
    actor: Actor,
) -> Result<()> {
    let reason = CancelReason::Revoked;
    friendship.ended_by = Some(by);
    move_to(tx, friendship, Status::Revoked)?;
    grants::revoke_all(tx, friendship, reason, actor)?;
    cards::cancel_for(tx, CardSubject::Relationship(friendship.id), reason, actor)?;
    tx.audit(actor, friendship.id, &friendship.owners(), &Fact::RelationshipRevoked {})?;
    tell(tx, friendship, friendship.parties(), None)?;
    for chat in tx.unclosed_conversations(friendship.id)? {
        chats::close(tx, chat.id, Outcome::Revoked, reason, actor)?;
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
    tx.update(row)
}

fn tell(
    tx: &mut Tx<'_>,
    row: &Relationship,
    parties: impl IntoIterator<Item = Party>,
    grants: Option<&GrantsReady>,
) -> Result<()> {
    let event = Event::RelationshipChanged { relationship_id: row.id, status: row.status, grants };
    parties.into_iter().try_for_each(|party| tx.emit(party, &event))
}
