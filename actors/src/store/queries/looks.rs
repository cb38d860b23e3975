//! The avatars and colours of Bots.

use diesel::sql_types::{Nullable, Text};

use crate::{
    store::{Db, Tx, driver::prelude::*, schema::looks},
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

define_sql_function!(fn octet_length(text: Nullable<Text>) -> Nullable<Integer>);

impl Db {
    /// A Bot's look, with any large image cut down to its scheme and never read.
    pub fn light_look_of(&mut self, bot: BotId) -> Result<Look> {
        let is_large = octet_length(looks::avatar).gt(256).assume_not_null();
        let avatar = diesel::dsl::case_when(is_large, "data:".into_sql::<Nullable<Text>>())
            .otherwise(looks::avatar);
        let look = looks::table.find(bot).select((avatar, looks::color, looks::avatar_updated_at));
        Ok(look.get_result(&mut self.0).optional()?.unwrap_or_default())
    }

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
