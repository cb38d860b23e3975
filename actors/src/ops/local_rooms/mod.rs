//! Local rooms. One lives in its client's home, and the server holds only its tickets and claims.
//! A claim puts each of its Bots in reach of the inviter, and of nobody else.

pub mod claim;
pub mod end_claim;
pub mod lift_ban;
pub mod mint;
pub mod preview;
mod view;
pub mod withdraw;

use crate::{
    ops::{
        prelude::*,
        tickets::{self, Presented},
    },
    store::RoomTicket,
    wire::room_fact::RoomFact,
};

/// The ticket, withdrawn or not, if the caller minted it.
fn own(db: &mut Db, cx: &Scope, presented: &Presented) -> Result<RoomTicket> {
    let ticket = presented.for_local_room(db)?.ok_or_else(tickets::unknown)?;
    if cx.caller.covers(ticket.minter()) { Ok(ticket) } else { Err(not_yours()) }
}

fn not_yours() -> Error {
    Code::Forbidden.because("ticket: it is not yours")
}

/// All the tickets to the room of `ticket` that the caller minted.
fn siblings(db: &mut Db, cx: &Scope, ticket: &RoomTicket) -> Result<Vec<RoomTicket>> {
    let mut tickets = Vec::new();
    for bot in cx.caller.bots(db)? {
        tickets.extend(db.tickets_by(bot.id, &ticket.room)?);
    }
    Ok(tickets)
}

/// Records a fact about the room of `ticket`, for its minter and `claimer`.
fn audit(
    tx: &mut Tx<'_>,
    cx: &Scope,
    ticket: &RoomTicket,
    claimer: Option<OwnerId>,
    fact: RoomFact<'_>,
) -> Result<()> {
    let readers: Vec<_> = claimer.into_iter().chain([ticket.owner_id]).collect();
    tx.audit(cx.actor, &ticket.room, &readers, &Fact::Room(fact))
}
