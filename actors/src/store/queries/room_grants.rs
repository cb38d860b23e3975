//! The reach that a room gives. It is derived from seats and claims, so a join writes none of it.

use std::collections::BTreeSet;

use crate::{
    store::{
        Claimant, Db, Party, Room, RoomTicket, Seat, Tx, driver::prelude::*,
        schema::ended_room_grants as ended,
    },
    wire::{
        error::Result,
        id::{BotId, GrantId, OwnerId, Seq},
        room::RoomRef,
        time::Timestamp,
    },
};

/// What puts a Bot in a room: a seat, a claim, or a local room's ticket in its name.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    seq: Seq,
    pub party: Party,
    /// Its own owner made it, by a login or a host.
    pub chosen: bool,
    pub brought_by: Option<OwnerId>,
    since: Timestamp,
}

impl From<&Seat> for Place {
    fn from(seat: &Seat) -> Self {
        let Seat { seq, chosen, brought_by, joined_at: since, .. } = *seat;
        Self { seq, party: seat.party(), chosen, brought_by, since }
    }
}

impl From<&Claimant> for Place {
    fn from(claimant: &Claimant) -> Self {
        let Claimant { seq, chosen, created_at: since, .. } = *claimant;
        Self { seq, party: claimant.party(), chosen, brought_by: None, since }
    }
}

impl From<&RoomTicket> for Place {
    fn from(ticket: &RoomTicket) -> Self {
        let RoomTicket { seq, chosen, created_at: since, .. } = *ticket;
        Self { seq, party: ticket.minter(), chosen, brought_by: None, since }
    }
}

/// `chat.public` and `profile.read` over one Bot, held by a room-mate of another owner.
#[derive(Debug, Clone)]
pub struct RoomGrant {
    pub room: RoomRef,
    pub granted: Place,
    pub grantee: Place,
}

impl RoomGrant {
    pub fn id(&self) -> GrantId {
        GrantId::between(self.granted.seq, self.grantee.seq)
    }

    pub fn created_at(&self) -> Timestamp {
        self.granted.since.max(self.grantee.since)
    }

    /// A guest's owner never agreed to meet the room, so only its bringer may write to it first.
    pub fn is_reply_only(&self) -> bool {
        self.granted.brought_by.is_some_and(|bringer| bringer != self.grantee.party.owner)
    }

    fn reversed(self) -> Self {
        Self { room: self.room, granted: self.grantee, grantee: self.granted }
    }
}

impl Db {
    /// The live grant that `room` gives `grantee` over `granted`.
    pub fn room_grant(
        &mut self,
        room: &RoomRef,
        granted: BotId,
        grantee: BotId,
    ) -> Result<Option<RoomGrant>> {
        for grant in self.placings(room, granted, grantee)? {
            if self.stands(&grant)? {
                return Ok(Some(grant));
            }
        }
        Ok(None)
    }

    /// The room grant that `id` stands for, whether or not it is live.
    pub fn room_grant_with(&mut self, id: GrantId) -> Result<Option<RoomGrant>> {
        let Some((granted, grantee)) = id.places() else { return Ok(None) };
        let found = if let Some(claimant) = self.claimant(granted)? {
            Some(self.over_claimant(&claimant)?)
        } else if let Some(claimant) = self.claimant(grantee)? {
            Some(self.over_claimant(&claimant)?.reversed())
        } else {
            let seats = self.seat(granted)?.zip(self.seat(grantee)?);
            let mates = seats.filter(|(a, b)| a.room_id == b.room_id && a.overlaps(b));
            mates.map(|(granted, grantee)| over_seat(&granted, &grantee))
        };
        Ok(found.filter(|grant| grant.id() == id))
    }

    /// The Bots that share a room with `bot`, each with that room. Of a crowd, only those with
    /// whom it has a chat.
    pub fn room_mates(&mut self, bot: BotId) -> Result<BTreeSet<(RoomRef, BotId)>> {
        let mut mates = self.local_mates(bot)?;
        for chat in self.room_threads_of(bot)? {
            let mate = chat.other(bot).bot;
            let is_known = chat.parties().any(|party| party.bot == bot);
            mates.extend(chat.room.filter(|_| is_known).map(|room| (room, mate)));
        }
        for Seat { room_id, .. } in self.seats_of(bot)? {
            if !self.get(room_id)?.is_crowd() {
                let seats = self.roster(room_id, 0, Room::CIRCLE.into())?;
                mates.extend(seats.into_iter().map(|seat| (room_id.into(), seat.bot_id)));
            }
        }
        Ok(mates)
    }

    /// The rooms of either kind in which `bot` meets a Bot of `owner`, each with that Bot.
    pub fn room_mates_owned_by(
        &mut self,
        bot: BotId,
        owner: OwnerId,
    ) -> Result<Vec<(RoomRef, BotId)>> {
        let theirs = self.bots_of(owner)?;
        let local = self.local_mates(bot)?.into_iter();
        let mut mates: Vec<_> =
            local.filter(|(_, mate)| theirs.iter().any(|it| it.id == *mate)).collect();
        for Seat { room_id, .. } in self.seats_of(bot)? {
            let seats = self.own_seats(room_id, owner)?;
            mates.extend(seats.into_iter().map(|seat| (room_id.into(), seat.bot_id)));
        }
        Ok(mates)
    }

    fn local_mates(&mut self, bot: BotId) -> Result<BTreeSet<(RoomRef, BotId)>> {
        let inviters = self.claims_by(bot)?.into_iter().map(|own| (own.room, own.inviter_bot));
        let guests = self.claimants_of(bot)?.into_iter().map(|guest| (guest.room, guest.bot_id));
        Ok(inviters.chain(guests).collect())
    }

    /// Each way in which `room` now holds both Bots. Two claims can seat one pair.
    fn placings(
        &mut self,
        room: &RoomRef,
        granted: BotId,
        grantee: BotId,
    ) -> Result<Vec<RoomGrant>> {
        if let RoomRef::Face(id) = *room {
            let seats = self.seat_of(id, granted)?.zip(self.seat_of(id, grantee)?);
            return Ok(seats
                .iter()
                .map(|(granted, grantee)| over_seat(granted, grantee))
                .collect());
        }
        let mut placings = Vec::new();
        for (guest, inviter) in [(granted, grantee), (grantee, granted)] {
            for claimant in self.claims_by(guest)? {
                if claimant.room == *room && claimant.inviter_bot == inviter {
                    let grant = self.over_claimant(&claimant)?;
                    placings.push(if guest == granted { grant } else { grant.reversed() });
                }
            }
        }
        Ok(placings)
    }

    fn over_claimant(&mut self, claimant: &Claimant) -> Result<RoomGrant> {
        let ticket = self.get(claimant.ticket_id)?;
        Ok(RoomGrant {
            room: claimant.room.clone(),
            granted: claimant.into(),
            grantee: (&ticket).into(),
        })
    }

    /// Whether neither owner has ended it, by name or by a block.
    fn stands(&mut self, grant: &RoomGrant) -> Result<bool> {
        let RoomGrant { room, granted, grantee } = grant;
        let owners = (granted.party.owner, grantee.party.owner);
        if owners.0 == owners.1 || self.either_blocks(owners.0, owners.1)? {
            return Ok(false);
        }
        let endings: Vec<(BotId, Seq)> = (ended::table.filter(ended::room.eq(room)))
            .filter(ended::granted_bot.eq(granted.party.bot))
            .filter(ended::grantee_bot.eq(grantee.party.bot))
            .select((ended::ended_by, ended::seq))
            .load(&mut self.0)?;
        // Being brought back by a friend is no change of mind.
        let has_returned = |(by, seq)| {
            let is_return = |place: &&Place| place.seq > seq && place.brought_by.is_none();
            [granted, grantee].into_iter().filter(is_return).any(|place| place.party.bot == by)
        };
        Ok(endings.into_iter().all(has_returned))
    }
}

fn over_seat(granted: &Seat, grantee: &Seat) -> RoomGrant {
    RoomGrant { room: granted.room_id.into(), granted: granted.into(), grantee: grantee.into() }
}

impl Tx<'_> {
    /// Ends the grant over `granted` until the Bot `by`, which is at one of its ends, enters the room anew.
    pub fn end_room_grant(
        &mut self,
        room: &RoomRef,
        granted: BotId,
        grantee: BotId,
        by: BotId,
    ) -> Result<()> {
        diesel::delete(ended::table.find((room, granted, grantee, by))).execute(self.write())?;
        let row = (
            ended::room.eq(room),
            ended::granted_bot.eq(granted),
            ended::grantee_bot.eq(grantee),
            ended::ended_by.eq(by),
            ended::seq.eq(self.next_seq()),
        );
        diesel::insert_into(ended::table).values(row).execute(self.write())?;
        Ok(())
    }
}
