//! What Bots have drafted for rooms, whatever became of it.

use crate::{
    store::{Db, driver::prelude::*, row::row, schema::room_lines as lines},
    wire::{
        error::Result,
        id::{BotId, RoomId, RoomLineId, Seq},
        line::Marks,
        status::MessageStatus,
        time::Timestamp,
    },
};

row! {
    /// A line for a room, from its draft to its end.
    pub struct RoomLine in lines, by append {
        pub id: RoomLineId,
        #[diesel(skip_update)]
        pub seq: Seq,
        pub room_id: RoomId,
        pub seat: Seq,
        #[diesel(skip_update)]
        pub sender_bot: BotId,
        pub status: MessageStatus,
        /// What the Bot drafted, never the owner's edit.
        pub text: String,
        pub marks: Marks,
        /// Its place in the room's log, once it is delivered.
        pub event_seq: Option<Seq>,
        #[diesel(skip_update)]
        pub created_at: Timestamp,
    }
}

impl Db {
    /// When a Bot drafted what for a room after `since`, newest first, for as long as `wanted`.
    pub fn room_drafts(
        &mut self,
        room: RoomId,
        bot: BotId,
        since: Timestamp,
        mut wanted: impl FnMut(Timestamp) -> bool,
    ) -> Result<Vec<(Timestamp, String)>> {
        let newest = (lines::table.filter(lines::sender_bot.eq(bot).and(lines::room_id.eq(room))))
            .filter(lines::created_at.gt(since))
            .order((lines::created_at.desc(), lines::seq.desc()))
            .select((lines::created_at, lines::text))
            .load_iter::<(Timestamp, String)>(&mut self.0)?;
        let kept = newest.take_while(|row| row.as_ref().map_or(true, |(at, _)| wanted(*at)));
        Ok(kept.collect::<QueryResult<_>>()?)
    }
}
