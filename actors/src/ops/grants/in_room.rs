//! Ending a grant that a room gives.

use super::{Ended, EndedIds};
use crate::{
    effects::rooms::seats,
    ops::prelude::*,
    store::RoomGrant,
    wire::{
        name::BotRef,
        room::{CloseReason, RoomRef},
        room_fact::RoomFact,
        status::GrantStatus,
    },
};

/// Ends the room grant `id`: its grantor revokes it or, with `Declined`, its grantee gives it back.
/// `named` is the granted Bot, as a cross-check.
pub fn end(
    tx: &mut Tx<'_>,
    cx: &Scope,
    id: GrantId,
    named: Option<&BotRef>,
    status: GrantStatus,
) -> Result<Ended> {
    let RoomGrant { room, granted, grantee } =
        tx.room_grant_with(id)?.ok_or_else(super::unknown)?;
    let (granted_bot, grantee_bot, is_declined) =
        (granted.party.bot, grantee.party.bot, status == GrantStatus::Declined);
    let (own, other) =
        if is_declined { (grantee.party, granted.party) } else { (granted.party, grantee.party) };
    if cx.caller.covers(other) {
        return Err(Code::Forbidden
            .because("grant_id: a grant is revoked by its giver, and declined by its holder"));
    }
    let bot = tx.get(granted_bot)?;
    if !cx.caller.covers(own) || named.is_some_and(|name| !bot.is_named(name)) {
        return Err(super::unknown());
    }
    if tx.room_grant(&room, granted_bot, grantee_bot)?.is_none_or(|live| live.id() != id) {
        return Err(if is_declined {
            super::unknown()
        } else {
            Code::InvalidState.because("the grant has already ended")
        });
    }

    tx.end_room_grant(&room, granted_bot, grantee_bot, own.bot)?;
    let fact = RoomFact::GrantEnded { reason: status, room_id: &room, granted_bot, grantee_bot };
    tx.audit(cx.actor, id, &[own.owner, other.owner], &Fact::Room(fact))?;
    // A guest has no reason to stay once its bringer cannot reach it.
    let is_guest = granted.brought_by == Some(grantee.party.owner);
    let rooms_removed = seats::end_where(
        tx,
        granted_bot,
        |seat| is_guest && RoomRef::Face(seat.room_id) == room,
        CloseReason::RoomClosed,
        cx.actor,
    )?;
    Ok(Ended {
        grant_id: id,
        status,
        grants: EndedIds::new(status, vec![id]),
        granted_bot,
        grantee_bot,
        rooms_removed,
    })
}
