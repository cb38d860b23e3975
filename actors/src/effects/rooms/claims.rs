//! Ending what a Bot has in local rooms, and what two owners have in any room.

use super::seats;
use crate::{
    store::{RoomTicket, Tx},
    wire::{
        error::Result,
        id::{BotId, OwnerId},
        room::RoomRef,
    },
};

/// Withdraws `tickets` and ends every claim on them. Returns the owner of each claim.
pub fn dissolve(tx: &mut Tx<'_>, tickets: Vec<RoomTicket>) -> Result<Vec<OwnerId>> {
    let mut claims = Vec::new();
    for ticket in &tickets {
        let claimants = tx.claimants_on(ticket.id)?;
        claims.extend(claimants.iter().map(|claimant| (ticket.id, claimant.owner_id)));
        tx.end_claimants(&claimants)?;
    }
    seats::revoke_tickets(tx, tickets)?;
    claims.sort_unstable();
    claims.dedup();
    Ok(claims.into_iter().map(|(_, owner)| owner).collect())
}

/// Takes a Bot out of every local room, as inviter and as guest.
pub fn withdraw_bot(tx: &mut Tx<'_>, bot: BotId) -> Result<()> {
    let mut tickets = tx.all_tickets_by(bot)?;
    tickets.retain(|ticket| matches!(ticket.room, RoomRef::Local(_)));
    dissolve(tx, tickets)?;
    let own = tx.claims_by(bot)?;
    tx.end_claimants(&own)
}

/// Ends, both ways, the room grants that `owner` would have with `other`.
pub fn end_grants_between(tx: &mut Tx<'_>, owner: OwnerId, other: OwnerId) -> Result<()> {
    for own in tx.bots_of(owner)? {
        for (room, mate) in tx.room_mates_owned_by(own.id, other)? {
            tx.end_room_grant(&room, own.id, mate, own.id)?;
            tx.end_room_grant(&room, mate, own.id, own.id)?;
        }
    }
    Ok(())
}
