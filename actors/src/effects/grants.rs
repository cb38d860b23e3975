//! Giving capabilities, and ending them.

use super::cards;
use crate::{
    policy::{
        capabilities::{self, GRANT_LIFETIME},
        limits::DAY,
    },
    store::{Db, Grant, Relationship, Tx},
    wire::{
        capability::{Capabilities, Capability},
        error::Result,
        event::Event,
        fact::{Actor, Fact},
        id::{BotId, GrantId, RelationshipId},
        status::{CancelReason, GrantStatus},
        time::Timestamp,
        views::GrantSummary,
    },
};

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
    given: &Capabilities,
    extent: Extent,
    actor: Actor,
) -> Result<()> {
    for old in held_by(tx, friendship.id, grantee)? {
        if given.contains(old.capability) {
            end(tx, old, GrantStatus::Superseded)?;
        }
    }
    let (grantor, now) = (friendship.other(grantee), tx.now());
    for capability in given.iter() {
        let grant = Grant {
            id: GrantId::new(now),
            seq: tx.next_seq(),
            relationship_id: friendship.id,
            grantor_owner: grantor.owner,
            granted_bot: grantor.bot,
            grantee_bot: grantee,
            capability,
            scope: capabilities::default_scope(capability),
            status: GrantStatus::Active,
            reply_only: extent == Extent::ReplyOnly,
            renews: capabilities::is_default(capability),
            created_at: now,
            expires_at: now + GRANT_LIFETIME,
            due_at: Some(now + GRANT_LIFETIME),
        };
        tx.insert(&grant)?;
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
    }
    Ok(())
}

/// The active grants that `grantee` holds on a relationship, oldest first.
pub fn held_by(db: &mut Db, relationship: RelationshipId, grantee: BotId) -> Result<Vec<Grant>> {
    let mut grants = db.grants_of(relationship, GrantStatus::Active)?;
    grants.retain(|grant| grant.grantee_bot == grantee);
    Ok(grants)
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
            grant.due_at = Some(grant.expires_at);
            tx.update(&grant)?;
        }
    }
    Ok(())
}

/// Ends a grant whose time has run out, with the drafts that relied on it.
pub fn expire(tx: &mut Tx<'_>, grant: Grant) -> Result<()> {
    let Grant { id, relationship_id, granted_bot, grantee_bot, capability, .. } = grant;
    end(tx, grant, GrantStatus::Expired)?;
    if capability == Capability::Chat {
        cancel_drafts(
            tx,
            relationship_id,
            grantee_bot,
            CancelReason::GrantExpired,
            Actor::Platform,
        )?;
    }
    let friendship = tx.get(relationship_id)?;
    let fact = Fact::GrantExpired { relationship_id, grantee_bot, granted_bot, capability };
    tx.audit(Actor::Platform, id, &friendship.owners(), &fact)?;
    let (capability, status) = (Some(capability), GrantStatus::Expired.as_str());
    let event =
        Event::GrantChanged { relationship_id, capability, status, granted_bot, grantee_bot };
    tx.emit(friendship.other(granted_bot), &event)
}

/// Revokes every grant of a friendship that is ending.
pub fn revoke_all(
    tx: &mut Tx<'_>,
    friendship: &Relationship,
    reason: CancelReason,
    actor: Actor,
) -> Result<()> {
    for grant in tx.grants_of(friendship.id, GrantStatus::Active)? {
        let Grant { relationship_id, grantee_bot, capability, .. } = grant;
        let fact =
            Fact::GrantRevoked { relationship_id, grantee_bot, capability, room_id: (), reason };
        tx.audit(actor, grant.id, &friendship.owners(), &fact)?;
        end(tx, grant, GrantStatus::Revoked)?;
    }
    Ok(())
}

fn end(tx: &mut Tx<'_>, grant: Grant, status: GrantStatus) -> Result<()> {
    tx.update(&Grant { status, due_at: None, ..grant })
}

fn cancel_drafts(
    tx: &mut Tx<'_>,
    relationship: RelationshipId,
    sender: BotId,
    reason: CancelReason,
    actor: Actor,
) -> Result<()> {
    for chat in tx.unclosed_conversations(relationship)? {
        let own = tx.pending_cards_in(chat.id)?.into_iter().filter(|card| card.bot_id == sender);
        own.into_iter().try_for_each(|card| cards::cancel(tx, card, reason, actor))?;
    }
    Ok(())
}
