//! The owners who may not enter a room.

use super::{Page, Paged};
use crate::{
    store::{Db, Party, Tx, driver::prelude::*, schema::bans},
    wire::{
        error::Result,
        id::{BotId, OwnerId, Seq},
        room::RoomRef,
        time::Timestamp,
    },
};

/// A bar on one owner, with all their Bots.
#[derive(Debug, Queryable, Selectable, Insertable)]
#[diesel(table_name = bans, treat_none_as_default_value = false)]
pub struct Ban {
    pub seq: Seq,
    room: RoomRef,
    host: OwnerId,
    /// Set if a token for this one Bot made it. It then covers only that Bot's tickets.
    pub only_bot: Option<BotId>,
    owner_id: OwnerId,
    /// The Bot by which the owner was named.
    pub bot_id: BotId,
    pub created_at: Timestamp,
}

/// A room and its creator. Two owners may give their local rooms one name.
pub type Venue<'a> = (&'a RoomRef, OwnerId);

impl Db {
    pub fn bans_of(&mut self, (room, host): Venue<'_>, owner: OwnerId) -> Result<Vec<Ban>> {
        let own = bans::room.eq(room).and(bans::host.eq(host)).and(bans::owner_id.eq(owner));
        Ok(bans::table.filter(own).select(Ban::as_select()).load(&mut self.0)?)
    }

    pub fn bans_in(&mut self, (room, host): Venue<'_>, page: Page) -> Result<Paged<Ban>> {
        let rows = (bans::table.filter(bans::room.eq(room).and(bans::host.eq(host))))
            .filter(bans::seq.lt(page.before))
            .order(bans::seq.desc())
            .limit(page.lookahead())
            .select(Ban::as_select())
            .load(&mut self.0)?;
        Ok(page.of(rows, |ban| ban.seq))
    }
}

impl Tx<'_> {
    pub fn ban(
        &mut self,
        (room, host): Venue<'_>,
        only_bot: Option<BotId>,
        banned: Party,
    ) -> Result<()> {
        let Party { bot: bot_id, owner: owner_id } = banned;
        let (seq, created_at) = (self.next_seq(), self.now());
        let ban = Ban { seq, room: room.clone(), host, only_bot, owner_id, bot_id, created_at };
        diesel::insert_into(bans::table).values(ban).execute(self.write())?;
        Ok(())
    }

    /// Lifts the bans on `owner` that a caller with this scope could have made. Says if there were any.
    pub fn lift_bans(
        &mut self,
        venue: Venue<'_>,
        scope: Option<BotId>,
        owner: OwnerId,
    ) -> Result<bool> {
        let mut lifted = self.bans_of(venue, owner)?;
        lifted.retain(|ban| scope.is_none() || scope == ban.only_bot);
        for ban in &lifted {
            diesel::delete(bans::table.find(ban.seq)).execute(self.write())?;
        }
        Ok(!lifted.is_empty())
    }
}
