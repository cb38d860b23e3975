//! A Bot's recent lines, in chats and rooms together. They share one budget.

use diesel::{
    dsl::{count_star, min},
    prelude::*,
};

use crate::{
    store::{
        Db,
        schema::{messages, room_lines},
    },
    wire::{error::Result, id::BotId, time::Timestamp},
};

macro_rules! recent {
    ($table:ident, $bot:ident, $since:ident) => {
        $table::table.filter($table::sender_bot.eq($bot).and($table::created_at.gt($since)))
    };
}

impl Db {
    /// When a Bot drafted each of its lines after `since`, in rising order.
    pub fn draft_times(&mut self, bot: BotId, since: Timestamp) -> Result<Vec<Timestamp>> {
        let mut times =
            recent!(messages, bot, since).select(messages::created_at).load(&mut self.0)?;
        let in_rooms = recent!(room_lines, bot, since).select(room_lines::created_at);
        times.extend(in_rooms.load::<Timestamp>(&mut self.0)?);
        times.sort();
        Ok(times)
    }

    /// How many lines a Bot drafted after `since`, and when the first of them.
    pub fn drafts_since(
        &mut self,
        bot: BotId,
        since: Timestamp,
    ) -> Result<(i64, Option<Timestamp>)> {
        let in_chats =
            recent!(messages, bot, since).select((count_star(), min(messages::created_at)));
        let in_rooms =
            recent!(room_lines, bot, since).select((count_star(), min(room_lines::created_at)));
        let tallies: [(i64, Option<Timestamp>); 2] =
            [in_chats.get_result(&mut self.0)?, in_rooms.get_result(&mut self.0)?];
        Ok((
            tallies.iter().map(|(count, _)| count).sum(),
            tallies.iter().filter_map(|(_, first)| *first).min(),
        ))
    }
}
