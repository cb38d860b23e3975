//! Taking and ending seats. Nothing that either writes grows with the room.

use super::lead;
use crate::{
    effects::cards,
    store::{Grant, Party, Room, RoomTicket, Seat, Tx},
    wire::{
        error::Result,
        event::Event,
        fact::{Actor, Fact},
        id::{BotId, OwnerId, RoomId},
        name,
        room::{CloseReason, LeadChange, Notice, OwnLeave},
        room_fact::RoomFact,
        status::CancelReason,
    },
};

/// A Bot on its way into a room.
#[derive(Debug, Clone)]
pub struct Entrant {
    pub party: Party,
    /// For a guest: the grant on which it is shared with the owner who brings it.
    pub share: Option<Grant>,
}

/// Who brings Bots into a room.
#[derive(Debug, Clone, Copy)]
pub struct Usher {
    pub owner: OwnerId,
    pub actor: Actor,
    /// It is a login or a host.
    pub speaks_for_person: bool,
    pub by_ticket: bool,
}

/// Seats `entrants`, none of whom has a seat in `room`. The caller has checked that they may enter.
pub fn take(tx: &mut Tx<'_>, room: &mut Room, entrants: &[Entrant], usher: Usher) -> Result<()> {
    let lead = tx.lead_of(room)?;
    for entrant in entrants {
        room.member_count += 1;
        seat(tx, room, entrant, usher)?;
    }
    tx.update(room)?;
    let bots: &Vec<_> = &entrants.iter().map(|entrant| entrant.party.bot).collect();
    let fact = RoomFact::Joined { bots, invite: usher.by_ticket };
    tx.audit_in(room.id, (usher.actor, Some(usher.owner)), room.id, fact)?;
    lead::hand_over(tx, room, lead.as_ref())
}

fn seat(
    tx: &mut Tx<'_>,
    room: &Room,
    Entrant { party, share }: &Entrant,
    usher: Usher,
) -> Result<()> {
    let (names, earlier) = (tx.public_bot(party.bot)?, tx.own_seats_ever(room.id, party.owner)?);
    let mut seat = Seat {
        seq: 0,
        left_seq: Seat::STAYING,
        room_id: room.id,
        bot_id: party.bot,
        owner_id: party.owner,
        brought_by: share.as_ref().map(|_| usher.owner),
        share: share.as_ref().map(|grant| grant.relationship_id),
        chosen: usher.speaks_for_person && share.is_none(),
        display_name: name::display_name(&names.display_name).unwrap_or_default(),
        owner_name: name::display_name(&names.owner_display_name).unwrap_or_default(),
        handle: names.handle,
        role: earlier.into_iter().rfind(|seat| seat.bot_id == party.bot).and_then(|seat| seat.role),
        last_note: None,
        approved: 0,
        rejected: 0,
        cancelled: 0,
        expired: 0,
        joined_at: tx.now(),
    };
    let event = Event::RoomJoined {
        notice: Notice::new(room.id, "A Bot joined the room."),
        member: &seat.member(),
    };
    seat.seq = tx.emit_in(room, Some(party.bot), None, &event)?;
    tx.insert_seat(&seat)?;
    share.iter().try_for_each(|grant| {
        let fact = Fact::Room(RoomFact::GrantUsed { room_id: room.id });
        tx.audit(usher.actor, grant.id, &[party.owner, usher.owner], &fact)
    })
}

/// Ends current seats of one room, which closes with its last. `by` acted, for that owner.
pub fn end(
    tx: &mut Tx<'_>,
    seats: &[Seat],
    reason: CloseReason,
    by: (Actor, Option<OwnerId>),
) -> Result<()> {
    let Some(first) = seats.first() else { return Ok(()) };
    let mut room = tx.get(first.room_id)?;
    let bots: &Vec<_> = &seats.iter().map(|seat| seat.bot_id).collect();
    tx.audit_in(room.id, by, room.id, RoomFact::Left { bots })?;
    seats.iter().try_for_each(|seat| end_one(tx, &mut room, seat, reason, by.0))
}

fn end_one(
    tx: &mut Tx<'_>,
    room: &mut Room,
    seat: &Seat,
    reason: CloseReason,
    actor: Actor,
) -> Result<()> {
    let lead = tx.lead_of(room)?;
    let (notice, member) = (Notice::new(room.id, "A Bot left the room."), &seat.member());
    let at =
        tx.emit_in(room, Some(seat.bot_id), None, &Event::RoomLeft { notice, member, own: None })?;
    tx.vacate(room, seat, at)?;
    let own = Some(OwnLeave { is_own: true, event_cursor: at });
    tx.emit(seat.party(), &Event::RoomLeft { notice, member, own })?;
    let tickets = tx.tickets_by(seat.bot_id, &room.id.into())?;
    revoke_tickets(tx, tickets)?;

    room.member_count -= 1;
    let picked = room.picked_lead.take_if(|picked| *picked == seat.bot_id);
    if picked.is_some() {
        lead::announce(tx, room, LeadChange::LeadLeft, picked)?;
    }
    if room.member_count == 0 {
        return super::close(tx, room, reason, actor);
    }
    for card in tx.pending_cards_for_room(room.id, Some(seat.bot_id))? {
        cards::cancel(tx, card, CancelReason::RoomLeft, actor)?;
    }
    lead::hand_over(tx, room, lead.as_ref().filter(|_| picked.is_none()))?;
    tx.update(room)
}

/// Revokes those of `tickets` that are not yet revoked, and says how many.
pub fn revoke_tickets(tx: &mut Tx<'_>, mut tickets: Vec<RoomTicket>) -> Result<usize> {
    tickets.retain(|ticket| ticket.revoked_at.is_none());
    let (count, revoked_at) = (tickets.len(), Some(tx.now()));
    tickets.into_iter().try_for_each(|ticket| tx.update(&RoomTicket { revoked_at, ..ticket }))?;
    Ok(count)
}

/// Ends each seat of `bot` that is `doomed`, and returns their rooms.
pub fn end_where(
    tx: &mut Tx<'_>,
    bot: BotId,
    doomed: impl Fn(&Seat) -> bool,
    reason: CloseReason,
    actor: Actor,
) -> Result<Vec<RoomId>> {
    let seats = tx.seats_of(bot)?.into_iter().filter(doomed);
    let leave = |seat: Seat| {
        let room = seat.room_id;
        // Whoever ended a share may be a stranger to the room, and is not named to it.
        let actor = if actor.owner() == Some(seat.owner_id) { actor } else { Actor::Platform };
        end(tx, &[seat], reason, (actor, actor.owner())).map(|()| room)
    };
    seats.map(leave).collect()
}
