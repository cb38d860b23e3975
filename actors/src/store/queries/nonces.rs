//! The nonces that Bots have spent.

use crate::{
    store::{Db, Tx, driver::prelude::*, prepared::execute, schema::nonces},
    wire::{error::Result, id::BotId, time::Timestamp},
};

impl Db {
    /// The nonces that a Bot may not use now, each with when it is forgotten, soonest first.
    pub fn nonces_of(&mut self, bot: BotId, now: Timestamp) -> Result<Vec<(String, Timestamp)>> {
        let live = nonces::table.filter(nonces::bot_id.eq(bot).and(nonces::due_at.ge(now)));
        Ok(live.select((nonces::nonce, nonces::due_at)).order(nonces::due_at).load(&mut self.0)?)
    }

    pub fn is_nonce_spent(&mut self, bot: BotId, nonce: &str, now: Timestamp) -> Result<bool> {
        let spent = nonces::table.find((bot, nonce)).filter(nonces::due_at.ge(now));
        Ok(diesel::select(diesel::dsl::exists(spent)).get_result(&mut self.0)?)
    }
}

impl Tx<'_> {
    pub fn spend_nonce(&mut self, bot: BotId, nonce: &str, until: Timestamp) -> Result<()> {
        diesel::delete(nonces::table.find((bot, nonce))).execute(self.append())?;
        let row = (nonces::bot_id.eq(bot), nonces::nonce.eq(nonce), nonces::due_at.eq(until));
        execute!(diesel::insert_into(nonces::table).values(row), self.append())?;
        Ok(())
    }
}
