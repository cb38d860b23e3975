//! A Bot's recent lines, in chats and rooms together. They share one budget.

use crate::{
    store::{Db, driver::prelude::*, lists::List, schema::room_lines},
    wire::{error::Result, id::BotId, time::Timestamp},
};

impl Db {
    /// When a Bot drafted each of its lines after `since`, in rising order.
    pub fn draft_times(&mut self, bot: BotId, since: Timestamp) -> Result<Vec<Timestamp>> {
        let in_rooms = room_lines::sender_bot.eq(bot).and(room_lines::created_at.gt(since));
        let mut times: Vec<Timestamp> =
            room_lines::table.filter(in_rooms).select(room_lines::created_at).load(&mut self.0)?;
        times.extend(self.drafted_after(List::Drafts(bot), since)?.into_iter().map(|(_, at)| at));
        times.sort();
        Ok(times)
    }
}
