//! The tickets of both kinds of room. Only their fingerprints are stored.

use super::{Page, Paged};
use crate::{
    store::{Db, Party, driver::prelude::*, row::row, schema::tickets},
    wire::{
        error::{Code, Result},
        id::{BotId, OwnerId, Seq, TicketId},
        room::RoomRef,
        time::Timestamp,
    },
};

row! {
    /// A link that lets whoever has it into a room.
    pub struct RoomTicket in tickets {
        pub id: TicketId,
        pub seq: Seq,
        pub fingerprint: Vec<u8>,
        pub room: RoomRef,
        pub owner_id: OwnerId,
        /// The lead of a face room, or the inviter to a local one.
        pub bot_id: BotId,
        /// A login or a host minted it.
        pub chosen: bool,
        /// What a local room is called.
        pub name: Option<String>,
        pub uses: i64,
        pub max_uses: Option<i64>,
        pub created_at: Timestamp,
        pub expires_at: Option<Timestamp>,
        pub revoked_at: Option<Timestamp>,
    }
}

impl RoomTicket {
    pub fn minter(&self) -> Party {
        Party { bot: self.bot_id, owner: self.owner_id }
    }

    pub fn check_not_revoked(&self) -> Result<()> {
        let refusal = |_| Err(Code::Revoked.because("the ticket was withdrawn; ask for a new one"));
        self.revoked_at.map_or(Ok(()), refusal)
    }

    /// Refuses a ticket that lets nobody else in.
    pub fn check_usable(&self, now: Timestamp) -> Result<()> {
        self.check_not_revoked()?;
        if self.expires_at.is_some_and(|expiry| expiry <= now) {
            return Err(Code::Expired.because("the ticket has expired; ask for a new one"));
        }
        if self.max_uses.is_some_and(|most| self.uses >= most) {
            return Err(Code::Expired.because("the ticket is used up; ask for a new one"));
        }
        Ok(())
    }
}

impl Db {
    pub fn ticket_with(&mut self, fingerprint: &[u8]) -> Result<Option<RoomTicket>> {
        let query = tickets::table.filter(tickets::fingerprint.eq(fingerprint));
        Ok(query.select(RoomTicket::as_select()).get_result(&mut self.0).optional()?)
    }

    /// A page of a face room's tickets.
    pub fn tickets_for(&mut self, room: &RoomRef, page: Page) -> Result<Paged<RoomTicket>> {
        let rows = (tickets::table
            .filter(tickets::room.eq(room).and(tickets::seq.lt(page.before))))
        .order(tickets::seq.desc())
        .limit(page.lookahead())
        .select(RoomTicket::as_select())
        .load(&mut self.0)?;
        Ok(page.of(rows, |ticket| ticket.seq))
    }

    /// The tickets in a Bot's name for one room.
    pub fn tickets_by(&mut self, bot: BotId, room: &RoomRef) -> Result<Vec<RoomTicket>> {
        let query = tickets::table.filter(tickets::bot_id.eq(bot).and(tickets::room.eq(room)));
        Ok(query.select(RoomTicket::as_select()).load(&mut self.0)?)
    }

    /// The tickets in a Bot's name for any room.
    pub fn all_tickets_by(&mut self, bot: BotId) -> Result<Vec<RoomTicket>> {
        let query = tickets::table.filter(tickets::bot_id.eq(bot));
        Ok(query.select(RoomTicket::as_select()).load(&mut self.0)?)
    }
}
