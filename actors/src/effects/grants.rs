//! Giving capabilities, and ending them.

use std::time::Duration;

use super::{chats, rooms::seats};
use crate::{
    policy::{
        capabilities::{self, GRANT_LIFETIME, Offer},
        limits::DAY,
    },
    store::{Db, Grant, Party, Relationship, Tx},
    wire::{
        capability::{Capabilities, Capability},
        error::Result,
        event::Event,
        fact::{Actor, EndedGrants, Fact},
        id::{BotId, GrantId, RelationshipId, RoomId, Seq},
        room::CloseReason,
        status::{CancelReason, GrantStatus},
        time::Timestamp,
        untrusted::Trust,
        views::GrantSummary,
    },
};

/// How many ended grants of one capability and direction are kept. The audit log has them all.
const ENDED_KEPT: usize = 20;

/// How long before a grant lapses both Bots are warned.
const WARNING: Duration = DAY.saturating_mul(7);

/// How far a grant to chat goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Full,
    /// The grantee may answer, but not write first.
    ReplyOnly,
}

/// Gives `grantee` these capabilities over its friend, in place of any that it holds already.
pub fn give(
    tx: &mut Tx<'_>,
    friendship: &Relationship,
    grantee: BotId,
    offers: &[Offer],
    extent: Extent,
    actor: Actor,
) -> Result<Vec<GrantId>> {
    for old in held_by(tx, friendship.id, grantee)? {
        if offers.iter().any(|offer| offer.capability == old.capability) {
            end(tx, old, GrantStatus::Superseded)?;
        }
    }
    let (grantor, now) = (friendship.other(grantee), tx.now());
    let mut given = Vec::new();
    for offer @ &Offer { capability, ref scope, lifetime } in offers {
        let expires_at = offer.expiry(now);
        let grant = Grant {
            id: GrantId::new(now),
            seq: tx.next_seq(),
            relationship_id: friendship.id,
            grantor_owner: grantor.owner,
            granted_bot: grantor.bot,
            grantee_bot: grantee,
            capability,
            scope: scope.clone(),
            status: GrantStatus::Active,
            reply_only: extent == Extent::ReplyOnly,
            renews: capabilities::is_default(capability) && lifetime.is_none(),
            withdrawn_seq: None,
            created_at: now,
            expires_at,
            due_at: Some(next_due(expires_at, now)),
        };
        tx.insert(&grant)?;
        tx.forget_grants_before(&grant, ENDED_KEPT)?;
        let fact = Fact::GrantCreated {
            relationship_id: friendship.id,
            grantor_owner: grantor.owner,
            grantee_bot: grantee,
            capability,
            scope: &grant.scope,
            expires_at: grant.expires_at,
            room_id: (),
            reply_only: grant.reply_only,
        };
        tx.audit(actor, grant.id, &friendship.owners(), &fact)?;
        given.push(grant.id);
    }
    Ok(given)
}

/// Gives `grantee` those of `wanted` that it lacks, for replying only.
pub fn give_missing(
    tx: &mut Tx<'_>,
    friendship: &Relationship,
    grantee: BotId,
    wanted: &Capabilities,
    actor: Actor,
) -> Result<()> {
    let held = held_by(tx, friendship.id, grantee)?;
    let missing =
        wanted.iter().filter(|wanted| held.iter().all(|grant| grant.capability != *wanted));
    give(
        tx,
        friendship,
        grantee,
        &missing.map(Offer::usual).collect::<Vec<_>>(),
        Extent::ReplyOnly,
        actor,
    )
    .map(drop)
}

/// Tells both Bots that `granted_bot` is now shared with its friend.
pub fn announce_share(
    tx: &mut Tx<'_>,
    friendship: &Relationship,
    granted_bot: BotId,
) -> Result<()> {
    let (relationship_id, grantee_bot) = (friendship.id, friendship.other(granted_bot).bot);
    let event = Event::GrantChanged {
        relationship_id,
        capability: None,
        status: "granted",
        granted_bot,
        grantee_bot,
    };
    friendship.parties().try_for_each(|party| tx.emit(party, &event))
}

fn next_due(expires_at: Timestamp, now: Timestamp) -> Timestamp {
    Some(expires_at - WARNING).filter(|warning| *warning > now).unwrap_or(expires_at)
}

/// The active grants that `grantee` holds on a relationship, oldest first.
pub fn held_by(db: &mut Db, relationship: RelationshipId, grantee: BotId) -> Result<Vec<Grant>> {
    let mut grants = db.grants_of(relationship, GrantStatus::Active)?;
    grants.retain(|grant| grant.grantee_bot == grantee);
    Ok(grants)
}

/// What the owner of `own` has taken back over it on any of `rows`, later than `since`: by
/// revoking a grant, or everything by ending a row. The other side cannot erase this.
pub fn taken_back(
    db: &mut Db,
    rows: &[Relationship],
    own: Party,
    since: Seq,
) -> Result<Capabilities> {
    let mut taken = Vec::new();
    for row in rows.iter().filter(|row| row.parties().any(|party| party == own)) {
        if row.ended_by == Some(own.owner) && row.updated_seq > since {
            taken.extend(Capability::ALL);
        }
        let revoked = db.grants_of(row.id, GrantStatus::Revoked)?.into_iter();
        let withdrawn = revoked
            .filter(|grant| grant.granted_bot == own.bot && grant.withdrawn_seq > Some(since));
        taken.extend(withdrawn.map(|grant| grant.capability));
    }
    Ok(taken.into_iter().collect())
}

/// Whether these grants of one direction include `chat.public` in full.
pub fn is_shared(bundle: &[Grant]) -> bool {
    bundle.iter().any(|grant| grant.capability == Capability::Chat && !grant.reply_only)
}

/// Whether they came with a join, and the grantor has not since shared its Bot.
pub fn is_reply_only(bundle: &[Grant]) -> bool {
    bundle.iter().any(|grant| grant.reply_only) && !is_shared(bundle)
}

/// One summary for each direction that has a grant.
pub fn summaries(db: &mut Db, friendship: &Relationship) -> Result<Vec<GrantSummary>> {
    let mut summaries = Vec::new();
    for grantee in [friendship.requester_bot, friendship.target_bot] {
        let bundle = held_by(db, friendship.id, grantee)?;
        if let Some(oldest) = bundle.first() {
            summaries.push(GrantSummary {
                grant_id: oldest.id,
                granted_bot: db.get(oldest.granted_bot)?.named(),
                grantee_bot: db.get(grantee)?.named(),
                capabilities: bundle.iter().map(|grant| grant.capability).collect(),
                reply_only: is_reply_only(&bundle),
            });
        }
    }
    Ok(summaries)
}

/// Whether a grant that lasts `until` is near enough to its end for a line to extend it.
pub fn is_wearing_out(until: Timestamp, now: Timestamp) -> bool {
    until < now + DAY * 60
}

/// Extends the default grants that `grantee` holds, so that a friendship in use does not lapse.
pub fn renew(tx: &mut Tx<'_>, relationship: RelationshipId, grantee: BotId) -> Result<()> {
    let now = tx.now();
    for mut grant in held_by(tx, relationship, grantee)? {
        if grant.renews && grant.expires_at > now && is_wearing_out(grant.expires_at, now) {
            grant.expires_at = now + GRANT_LIFETIME;
            grant.due_at = Some(next_due(grant.expires_at, now));
            tx.update(&grant)?;
        }
    }
    Ok(())
}

/// Acts on a grant's deadline: first the warning, and then the end.
pub fn warn_or_expire(tx: &mut Tx<'_>, grant: Grant) -> Result<()> {
    let Grant { id, relationship_id, granted_bot, grantee_bot, capability, expires_at, .. } = grant;
    let friendship = tx.get(relationship_id)?;
    if grant.due_at < Some(expires_at) {
        tx.update(&Grant { due_at: Some(expires_at), ..grant })?;
        let trust = Trust::Platform;
        let event = Event::GrantExpiring {
            relationship_id,
            capability,
            granted_bot,
            grantee_bot,
            expires_at,
            trust,
        };
        let is_news = expires_at > tx.now();
        return friendship
            .parties()
            .filter(|_| is_news)
            .try_for_each(|party| tx.emit(party, &event));
    }
    let fact = Fact::GrantExpired { relationship_id, grantee_bot, granted_bot, capability };
    tx.audit(Actor::Platform, id, &friendship.owners(), &fact)?;
    finish(tx, &friendship, &grant.clone(), vec![grant], GrantStatus::Expired, Actor::Platform)
        .map(drop)
}

/// Ends `bundle` because its grantor revoked it or, with `Declined`, its grantee gave it back.
/// `named` is the grant by which the caller named it.
pub fn withdraw(
    tx: &mut Tx<'_>,
    named: &Grant,
    bundle: Vec<Grant>,
    status: GrantStatus,
    actor: Actor,
) -> Result<EndedGrants> {
    let Grant { relationship_id, capability, granted_bot, grantee_bot, grantor_owner, .. } = *named;
    let ids = bundle.iter().map(|grant| grant.id).collect();
    let friendship = tx.get(relationship_id)?;
    let rooms = finish(tx, &friendship, named, bundle, status, actor)?;
    let ended = EndedGrants {
        relationship_id,
        capability,
        granted_bot,
        grantee_bot,
        grantor_owner,
        bundle: ids,
        rooms,
    };
    let fact = if status == GrantStatus::Declined {
        Fact::GrantsDeclined(&ended)
    } else {
        Fact::GrantsRevoked(&ended)
    };
    tx.audit(actor, named.id, &friendship.owners(), &fact).map(|()| ended)
}

/// Ends grants of one direction, with the drafts and guest seats that relied on them, and says so.
/// Returns the rooms of those seats.
fn finish(
    tx: &mut Tx<'_>,
    friendship: &Relationship,
    named: &Grant,
    bundle: Vec<Grant>,
    status: GrantStatus,
    actor: Actor,
) -> Result<Vec<RoomId>> {
    let Grant { relationship_id, granted_bot, grantee_bot, .. } = *named;
    let mut rooms = Vec::new();
    for grant in bundle {
        if grant.capability == Capability::Chat {
            let reason = if status == GrantStatus::Expired {
                CancelReason::GrantExpired
            } else {
                CancelReason::GrantRevoked
            };
            chats::cancel_drafts(tx, relationship_id, grantee_bot, reason, actor)?;
            rooms = unseat_guest(tx, &grant, status, actor)?;
        }
        let withdrawn_seq = (status == GrantStatus::Revoked).then(|| tx.next_seq());
        end(tx, Grant { withdrawn_seq, ..grant }, status)?;
    }
    let capability = Some(named.capability);
    let event = Event::GrantChanged {
        relationship_id,
        capability,
        status: status.as_str(),
        granted_bot,
        grantee_bot,
    };
    let mut told = friendship
        .parties()
        .filter(|party| party.bot == grantee_bot || status == GrantStatus::Declined);
    told.try_for_each(|party| tx.emit(party, &event)).map(|()| rooms)
}

/// Takes a Bot out of the rooms into which it was brought on `share`, or on a grant that this renewed.
fn unseat_guest(
    tx: &mut Tx<'_>,
    share: &Grant,
    status: GrantStatus,
    actor: Actor,
) -> Result<Vec<RoomId>> {
    let reason =
        if status == GrantStatus::Expired { CloseReason::Expired } else { CloseReason::RoomClosed };
    seats::end_where(
        tx,
        share.granted_bot,
        |seat| seat.share == Some(share.relationship_id),
        reason,
        actor,
    )
}

/// Revokes every grant of a friendship that is ending.
pub fn revoke_all(tx: &mut Tx<'_>, friendship: &Relationship, actor: Actor) -> Result<()> {
    let reason = CancelReason::Revoked;
    for grant in tx.grants_of(friendship.id, GrantStatus::Active)? {
        let Grant { relationship_id, grantee_bot, capability, .. } = grant;
        let fact =
            Fact::GrantRevoked { relationship_id, grantee_bot, capability, room_id: (), reason };
        tx.audit(actor, grant.id, &friendship.owners(), &fact)?;
        if capability == Capability::Chat {
            unseat_guest(tx, &grant, GrantStatus::Revoked, actor)?;
        }
        end(tx, grant, GrantStatus::Revoked)?;
    }
    Ok(())
}

fn end(tx: &mut Tx<'_>, grant: Grant, status: GrantStatus) -> Result<()> {
    tx.update(&Grant { status, due_at: None, ..grant })
}
