//! The queues of Bots, and how far connectors have read them.

use std::collections::BTreeMap;

use super::room_events::RoomEvent;
use crate::{
    store::{
        Db, Party, Tx,
        driver::prelude::*,
        lists::List,
        schema::{bots, events, inbox_cursors},
    },
    wire::{
        error::Result,
        event::EventKind,
        id::{BotId, OwnerId, Seq, TokenId},
        item::Item,
        push::Counts,
        time::Timestamp,
    },
};

/// The earliest events of several sources, in order.
struct Earliest {
    items: Vec<Item>,
    limit: usize,
}

impl Earliest {
    /// No event from this cursor on can still be among them.
    fn end(&self) -> Seq {
        self.items
            .last()
            .filter(|_| self.items.len() == self.limit)
            .map_or(Seq::MAX, |last| last.cursor)
    }

    fn add(&mut self, more: impl IntoIterator<Item = Item>) {
        self.items.extend(more);
        self.items.sort_by_key(|item| item.cursor);
        self.items.dedup_by_key(|item| item.cursor);
        self.items.truncate(self.limit);
    }
}

impl Db {
    /// Up to `limit` events after `since` for these Bots of `owner`, oldest first: their own, and those
    /// of the rooms in which they sat at the time. A room's event comes once.
    pub fn inbox(
        &mut self,
        owner: OwnerId,
        bots: &[BotId],
        since: Seq,
        limit: u32,
    ) -> Result<Vec<Item>> {
        let (mut page, mut spans) =
            (Earliest { items: Vec::new(), limit: limit as usize }, Vec::new());
        for &bot in bots {
            let end = page.end();
            let own = self.oldest_first(List::Inbox(bot), since, |db, seq| {
                let (kind, json) =
                    events::table.find(seq).select((events::kind, events::item)).get_result(db)?;
                Ok(Item::new(seq, kind, json).for_bot(bot))
            });
            let own = own.take_while(|item| !matches!(item, Ok(item) if item.cursor >= end));
            page.add(own.take(page.limit).collect::<Result<Vec<_>>>()?);
            spans.extend(self.spans_of(bot, since)?);
        }
        let hidden = if spans.is_empty() { Vec::new() } else { self.blocked_by(owner)? };
        for mut span in spans {
            span.cursors.end = span.cursors.end.min(page.end());
            let events =
                self.room_events(&span, true, &hidden, super::Excerpt::first(page.limit))?;
            page.add(events.iter().map(RoomEvent::item).collect::<Result<Vec<_>>>()?);
        }
        Ok(page.items)
    }

    /// How many events of each type a Bot's inbox has after `since`.
    pub fn inbox_counts(&mut self, bot: Party, since: Seq) -> Result<Counts> {
        let mut groups = BTreeMap::<EventKind, i64>::new();
        let own = self.oldest_first(List::Inbox(bot.bot), since, |db, seq| {
            events::table.find(seq).select(events::kind).get_result(db)
        });
        for kind in own {
            *groups.entry(kind?).or_default() += 1;
        }
        let hidden = self.blocked_by(bot.owner)?;
        for span in self.spans_of(bot.bot, since)? {
            for (kind, count) in self.room_event_counts(&span, &hidden)? {
                *groups.entry(kind).or_default() += count;
            }
        }
        Ok(Counts(groups.into_iter().map(|(kind, count)| (kind.to_string(), count)).collect()))
    }

    pub fn inbox_cursor(&mut self, token: TokenId, bot: BotId) -> Result<Seq> {
        let query = inbox_cursors::table.find((token, bot)).select(inbox_cursors::seq);
        Ok(query.get_result(&mut self.0).optional()?.unwrap_or(0))
    }
}

impl Tx<'_> {
    pub fn move_inbox_cursor(&mut self, token: TokenId, bot: BotId, to: Seq) -> Result<()> {
        use inbox_cursors::{bot_id, seq, table, token_id};
        diesel::delete(table.find((token, bot))).execute(self.append())?;
        let row = (token_id.eq(token), bot_id.eq(bot), seq.eq(to));
        diesel::insert_into(table).values(row).execute(self.append())?;
        Ok(())
    }

    /// Deletes up to `limit` of the oldest events from before `cutoff`, and says how many.
    pub fn prune_events(&mut self, cutoff: Timestamp, limit: u32) -> Result<usize> {
        let oldest: Vec<(Seq, BotId, Timestamp)> = (events::table.order(events::seq))
            .limit(limit.into())
            .select((events::seq, events::bot_id, events::created_at))
            .load(&mut self.0)?;
        let old = oldest.into_iter().take_while(|(.., created_at)| *created_at < cutoff);
        let last_of_each: BTreeMap<_, _> = old.map(|(seq, bot, _)| (bot, seq)).collect();
        for (bot, seq) in &last_of_each {
            let pruned = bots::events_pruned_to.eq(seq);
            diesel::update(bots::table.find(bot)).set(pruned).execute(self.write())?;
            self.trim_list(List::Inbox(*bot), *seq)?;
        }
        let last = last_of_each.into_values().max().unwrap_or(0);
        Ok(diesel::delete(events::table.filter(events::seq.le(last))).execute(self.write())?)
    }
}
