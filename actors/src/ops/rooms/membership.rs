//! The gate in front of every room route, and the lead's gate behind it.

use std::{cmp::Reverse, collections::BTreeSet};

use crate::{
    access::Principal,
    effects::rooms,
    ops::prelude::*,
    store::{Room, Seat},
    wire::{fact::Actor, name::BotRef},
};

/// A room, and what lets the caller in.
pub struct Membership {
    pub room: Room,
    /// The seats that it may act for, in join order.
    pub own: Vec<Seat>,
    /// The guests that it brought. It may read through them, and do nothing as them.
    pub guests: Vec<Seat>,
}

impl Membership {
    /// Refuses a caller that is not in the room, as if there were no such room.
    pub fn of(db: &mut Db, caller: &Principal, id: RoomId) -> Result<Self> {
        Self::find(db, caller, id)?.ok_or_else(rooms::unknown)
    }

    pub fn find(db: &mut Db, caller: &Principal, id: RoomId) -> Result<Option<Self>> {
        let mut own = db.own_seats(id, caller.owner)?;
        own.retain(|seat| caller.covers(seat.party()));
        let mut guests =
            if caller.scope.is_none() { db.guests(id, caller.owner)? } else { Vec::new() };
        // Whoever has left the room cannot go on listening through a guest.
        if own.is_empty() && !guests.is_empty() && !db.own_seats_ever(id, caller.owner)?.is_empty()
        {
            guests.clear();
        }
        if own.is_empty() && guests.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self { room: db.get(id)?, own, guests }))
    }

    /// All the caller's rooms, newest first.
    pub fn all(db: &mut Db, caller: &Principal) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for id in BTreeSet::from_iter(db.rooms_of(caller.owner)?) {
            all.extend(Self::find(db, caller, id)?);
        }
        all.sort_unstable_by_key(|membership| Reverse(membership.room.seq));
        Ok(all)
    }

    /// A room that the caller leads, and the lead's seat.
    pub fn led(db: &mut Db, caller: &Principal, id: RoomId) -> Result<(Room, Seat)> {
        let room = Self::of(db, caller, id)?.room;
        let lead = db.lead_of(&room)?.filter(|lead| caller.covers(lead.party()));
        Ok((room, lead.ok_or_else(|| Code::NotLead.because("only the room's lead can do this"))?))
    }

    /// The own seats, and then the guests.
    pub fn seats(&self) -> impl Iterator<Item = &Seat> {
        self.own.iter().chain(&self.guests)
    }

    /// The same, through the Bot `name` alone if one is given.
    pub fn through(mut self, name: Option<&BotRef>) -> Result<Self> {
        for seats in [&mut self.own, &mut self.guests] {
            seats.retain(|seat| name.is_none_or(|name| seat.is_named(name)));
        }
        if self.seats().next().is_none() { Err(rooms::unknown()) } else { Ok(self) }
    }
}

impl Scope {
    /// Who acts, and for which owner, as a room's audit records name them.
    pub(in crate::ops) fn acting(&self) -> (Actor, Option<OwnerId>) {
        (self.actor, Some(self.caller.owner))
    }
}

/// The seat of any member, by the name that was given in the field `bot`.
pub fn seat_named(db: &mut Db, room: RoomId, name: &BotRef) -> Result<Seat> {
    let seat = db.bot_named(name)?.map(|bot| db.seat_of(room, bot.id)).transpose()?.flatten();
    seat.ok_or_else(|| Code::BotNotInRoom.because("bot: name a Bot that is in the room"))
}
