//! Blocks. One binds two owners, whatever Bots they have, and the blocked one is never told.

use super::{
    chats::{self, Ending},
    friendships,
    rooms::claims,
};
use crate::{
    store::{Relationship, Tx},
    wire::{
        error::{Code, Error, Result},
        event::Event,
        fact::{Actor, Fact},
        id::OwnerId,
        status::{CancelReason, RelationshipStatus},
    },
};

/// Refuses `owner` if they have blocked `other`, and with `disguise` if `other` has blocked them.
/// `rows` are all the relationships between the two.
pub fn check(
    rows: &[Relationship],
    owner: OwnerId,
    other: OwnerId,
    disguise: impl FnOnce() -> Error,
) -> Result<()> {
    if rows.iter().any(|row| row.is_blocked_by(owner)) {
        return Err(
            Code::Blocked.because("you have blocked that Bot's owner; undo the block first")
        );
    }
    if rows.iter().any(|row| row.is_blocked_by(other)) { Err(disguise()) } else { Ok(()) }
}

/// Ends all that is live between two owners, and bars anything new. Both keep their seats, and
/// `owner` no longer sees the other's lines.
pub fn impose(tx: &mut Tx<'_>, owner: OwnerId, other: OwnerId, actor: Actor) -> Result<()> {
    // Ending a request that `owner` has not seen would give the block away. It fails when let out.
    for mut row in tx
        .relationships_between_owners(owner, other)?
        .into_iter()
        .filter(|row| row.is_known_to(owner))
    {
        let is_new = !row.is_blocked_by(owner);
        if is_new {
            row.set_blocked_by(owner, true);
            tx.update(&row)?;
            tx.audit(actor, row.id, &[owner], &Fact::RelationshipBlocked {})?;
        }
        if row.status.is_live() {
            friendships::revoke(tx, &mut row, owner, CancelReason::Blocked, actor)?;
        } else if is_new {
            tell_own_bot(tx, &row, owner, RelationshipStatus::Blocked)?;
        }
    }
    for bot in tx.bots_of(owner)? {
        for chat in
            tx.room_threads_of(bot.id)?.into_iter().filter(|chat| chat.other(bot.id).owner == other)
        {
            chats::close(tx, chat.id, &Ending::Unfriended(CancelReason::Blocked), actor)?;
        }
    }
    tx.reorient(owner);
    Ok(())
}

/// Lifts the block that `named` is part of. No friendship or grant comes back.
pub fn lift(tx: &mut Tx<'_>, named: &Relationship, owner: OwnerId, actor: Actor) -> Result<()> {
    let mut lifted = Vec::new();
    for mut row in tx.relationships_between_owners(named.requester_owner, named.target_owner)? {
        if row.is_blocked_by(owner) {
            row.set_blocked_by(owner, false);
            tx.update(&row)?;
            lifted.push(row.id);
        }
    }
    let other =
        if named.requester_owner == owner { named.target_owner } else { named.requester_owner };
    claims::end_grants_between(tx, owner, other)?;
    tx.reorient(owner);
    let fact = Fact::RelationshipUnblocked { relationship_ids: &lifted, rows: lifted.len() };
    tx.audit(actor, named.id, &[owner], &fact)?;
    tell_own_bot(tx, named, owner, RelationshipStatus::Revoked)
}

fn tell_own_bot(
    tx: &mut Tx<'_>,
    row: &Relationship,
    owner: OwnerId,
    status: RelationshipStatus,
) -> Result<()> {
    let event = Event::RelationshipChanged { relationship_id: row.id, status, grants: None };
    row.parties().filter(|party| party.owner == owner).try_for_each(|party| tx.emit(party, &event))
}
