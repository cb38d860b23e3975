//! The queues of Bots, and how far connectors have read them.

use diesel::prelude::*;

use crate::{
    store::{
        Db, Tx,
        schema::{bots, events, inbox_cursors},
    },
    wire::{
        error::Result,
        event::EventKind,
        id::{BotId, Seq, TokenId},
        time::Timestamp,
    },
};

/// An event in a Bot's queue.
#[derive(Debug, Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = events)]
pub struct StoredEvent {
    /// Its cursor.
    pub seq: Seq,
    /// The Bot that it is for.
    pub bot_id: BotId,
    /// Its type.
    pub kind: EventKind,
    /// The queue item, as a JSON object on one line.
    pub item: String,
    /// When it was committed.
    pub created_at: Timestamp,
}

impl Db {
    /// Up to `limit` events of a Bot after `since`, oldest first.
    pub fn events_of(&mut self, bot: BotId, since: Seq, limit: u32) -> Result<Vec<StoredEvent>> {
        let later = events::table.filter(events::bot_id.eq(bot).and(events::seq.gt(since)));
        let query = later.order(events::seq).limit(limit.into());
        Ok(query.select(StoredEvent::as_select()).load(&mut self.0)?)
    }

    pub fn inbox_cursor(&mut self, token: TokenId, bot: BotId) -> Result<Seq> {
        let query = inbox_cursors::table.find((token, bot)).select(inbox_cursors::seq);
        Ok(query.get_result(&mut self.0).optional()?.unwrap_or(0))
    }
}

impl Tx<'_> {
    pub fn move_inbox_cursor(&mut self, token: TokenId, bot: BotId, to: Seq) -> Result<()> {
        use inbox_cursors::{bot_id, seq, table, token_id};
        diesel::delete(table.find((token, bot))).execute(self.write())?;
        let row = (token_id.eq(token), bot_id.eq(bot), seq.eq(to));
        diesel::insert_into(table).values(row).execute(self.write())?;
        Ok(())
    }

    /// Deletes up to `limit` of the oldest events from before `cutoff`, and says how many.
    pub fn prune_events(&mut self, cutoff: Timestamp, limit: u32) -> Result<usize> {
        let oldest: Vec<(Seq, BotId, Timestamp)> = (events::table.order(events::seq))
            .limit(limit.into())
            .select((events::seq, events::bot_id, events::created_at))
            .load(&mut self.0)?;
        let old = oldest.into_iter().take_while(|(.., created_at)| *created_at < cutoff);
        let last_of_each: std::collections::HashMap<_, _> =
            old.map(|(seq, bot, _)| (bot, seq)).collect();
        for (bot, seq) in &last_of_each {
            let pruned = bots::events_pruned_to.eq(seq);
            diesel::update(bots::table.find(bot)).set(pruned).execute(self.write())?;
        }
        let last = last_of_each.into_values().max().unwrap_or(0);
        Ok(diesel::delete(events::table.filter(events::seq.le(last))).execute(self.write())?)
    }
}
