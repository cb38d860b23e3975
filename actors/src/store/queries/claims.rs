//! Claims on the tickets of local rooms.

use crate::{
    store::{Db, Party, Tx, driver::prelude::*, prepared::execute, schema::claims},
    wire::{
        error::Result,
        id::{BotId, OwnerId, Seq, TicketId},
        room::RoomRef,
        time::Timestamp,
    },
};

/// One Bot's part in its owner's claim.
#[derive(Debug, Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = claims, treat_none_as_default_value = false)]
pub struct Claimant {
    pub seq: Seq,
    pub ticket_id: TicketId,
    pub room: RoomRef,
    pub inviter_bot: BotId,
    pub bot_id: BotId,
    pub owner_id: OwnerId,
    /// A login or a host claimed it.
    pub chosen: bool,
    pub created_at: Timestamp,
    pub ended_at: Option<Timestamp>,
}

impl Claimant {
    pub fn party(&self) -> Party {
        Party { bot: self.bot_id, owner: self.owner_id }
    }
}

/// The live claimants that meet a condition, oldest first.
macro_rules! live_where {
    ($db:ident, $condition:expr) => {{
        let query = claims::table.filter($condition.and(claims::ended_at.is_null()));
        let mut found = query.select(Claimant::as_select()).load::<Claimant>(&mut $db.0)?;
        found.sort_unstable_by_key(|claimant| claimant.seq);
        Ok(found)
    }};
}

impl Db {
    /// The claimant made at `seq`, live or not.
    pub fn claimant(&mut self, seq: Seq) -> Result<Option<Claimant>> {
        let query = claims::table.find(seq).select(Claimant::as_select());
        Ok(query.get_result(&mut self.0).optional()?)
    }

    pub fn claimants_on(&mut self, ticket: TicketId) -> Result<Vec<Claimant>> {
        live_where!(self, claims::ticket_id.eq(ticket))
    }

    pub fn own_claimants_on(&mut self, ticket: TicketId, owner: OwnerId) -> Result<Vec<Claimant>> {
        live_where!(self, claims::ticket_id.eq(ticket).and(claims::owner_id.eq(owner)))
    }

    /// A Bot's parts in live claims.
    pub fn claims_by(&mut self, bot: BotId) -> Result<Vec<Claimant>> {
        live_where!(self, claims::bot_id.eq(bot))
    }

    /// Those who have claimed any ticket of `inviter`.
    pub fn claimants_of(&mut self, inviter: BotId) -> Result<Vec<Claimant>> {
        live_where!(self, claims::inviter_bot.eq(inviter))
    }

    pub fn claimant_count(&mut self, inviter: BotId) -> Result<i64> {
        let live = claims::inviter_bot.eq(inviter).and(claims::ended_at.is_null());
        Ok(claims::table.filter(live).count().get_result(&mut self.0)?)
    }

    pub fn has_ever_claimed(&mut self, ticket: TicketId, owner: OwnerId) -> Result<bool> {
        let own =
            claims::table.filter(claims::ticket_id.eq(ticket).and(claims::owner_id.eq(owner)));
        Ok(diesel::select(diesel::dsl::exists(own)).get_result(&mut self.0)?)
    }
}

impl Tx<'_> {
    pub fn insert_claimant(&mut self, claimant: &Claimant) -> Result<()> {
        diesel::insert_into(claims::table).values(claimant).execute(self.write())?;
        Ok(())
    }

    pub fn end_claimants(&mut self, claimants: &[Claimant]) -> Result<()> {
        for claimant in claimants {
            let end = claims::ended_at.eq(self.now());
            execute!(diesel::update(claims::table.find(claimant.seq)).set(end), self.write())?;
        }
        Ok(())
    }
}
