//! The avatars and colours of Bots.

use diesel::prelude::*;

use crate::{
    store::{Db, Tx, schema::looks},
    wire::{error::Result, id::BotId, time::Timestamp},
};

/// How a Bot looks.
#[derive(Debug, Clone, Default, PartialEq, Eq, Queryable, Selectable, Insertable)]
#[diesel(table_name = looks)]
pub struct Look {
    pub avatar: Option<String>,
    pub color: Option<String>,
    pub avatar_updated_at: Option<Timestamp>,
}

impl Db {
    pub fn look_of(&mut self, bot: BotId) -> Result<Look> {
        let look = looks::table.find(bot).select(Look::as_select());
        Ok(look.get_result(&mut self.0).optional()?.unwrap_or_default())
    }
}

impl Tx<'_> {
    pub fn set_look(&mut self, bot: BotId, look: &Look) -> Result<()> {
        diesel::delete(looks::table.find(bot)).execute(self.write())?;
        diesel::insert_into(looks::table)
            .values((looks::bot_id.eq(bot), look))
            .execute(self.write())?;
        Ok(())
    }
}
