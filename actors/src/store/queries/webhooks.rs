//! Webhooks, and the log of their pushes.

use crate::{
    store::{
        Db, Tx,
        driver::prelude::*,
        prepared::execute,
        row::row,
        schema::{pushes, webhooks},
    },
    wire::{
        error::Result,
        id::{BotId, PushId, Seq},
        push::{Counts, PushKind, PushStatus},
        time::Timestamp,
    },
};

/// A Bot's signing secret, and where its pushes go.
#[derive(Debug, Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = webhooks, treat_none_as_default_value = false)]
pub struct Webhook {
    pub bot_id: BotId,
    pub sealed_secret: Vec<u8>,
    /// Null while the Bot gets no pushes.
    pub sealed_target: Option<Vec<u8>>,
    /// The events after this one wait for a push. This is the whole outbox.
    pub pushed_to: Seq,
    pub updated_at: Option<Timestamp>,
}

row! {
    /// One batch of events, or one test, through all its attempts.
    pub struct Push in pushes {
        pub id: PushId,
        pub seq: Seq,
        pub bot_id: BotId,
        pub kind: PushKind,
        pub status: PushStatus,
        pub event_types: Counts,
        /// Redacted.
        pub url: String,
        pub first_event: Option<String>,
        /// What every attempt sends, until the last.
        pub body: Option<String>,
        pub attempts: i32,
        pub response_status: Option<i32>,
        pub error: Option<String>,
        /// When it took its share of the hourly cap.
        pub counted_at: Option<Timestamp>,
        pub retry_at: Option<Timestamp>,
        pub created_at: Timestamp,
        pub finished_at: Option<Timestamp>,
    }
}

impl Db {
    pub fn webhook_of(&mut self, bot: BotId) -> Result<Option<Webhook>> {
        Ok(webhooks::table
            .find(bot)
            .select(Webhook::as_select())
            .get_result(&mut self.0)
            .optional()?)
    }

    /// The Bots whose pushes go somewhere.
    pub fn hooked_bots(&mut self) -> Result<Vec<BotId>> {
        Ok(webhooks::table
            .filter(webhooks::sealed_target.is_not_null())
            .select(webhooks::bot_id)
            .load(&mut self.0)?)
    }

    /// A Bot's newest pushes, newest first.
    pub fn pushes_of(&mut self, bot: BotId, limit: u32) -> Result<Vec<Push>> {
        let newest = pushes::table
            .filter(pushes::bot_id.eq(bot))
            .order(pushes::seq.desc())
            .limit(limit.into());
        Ok(newest.select(Push::as_select()).load(&mut self.0)?)
    }

    pub fn unfinished_pushes(&mut self, bot: BotId) -> Result<Vec<Push>> {
        let unfinished =
            pushes::table.filter(pushes::bot_id.eq(bot).and(pushes::finished_at.is_null()));
        Ok(unfinished.select(Push::as_select()).load(&mut self.0)?)
    }

    /// When each push after `since` took its share of the cap, in rising order.
    pub fn push_times(&mut self, bot: BotId, since: Timestamp) -> Result<Vec<Timestamp>> {
        let recent = pushes::table.filter(pushes::bot_id.eq(bot).and(pushes::counted_at.gt(since)));
        Ok(recent
            .order(pushes::counted_at)
            .select(pushes::counted_at.assume_not_null())
            .load(&mut self.0)?)
    }
}

impl Tx<'_> {
    pub fn save_webhook(&mut self, webhook: &Webhook) -> Result<()> {
        diesel::delete(webhooks::table.find(webhook.bot_id)).execute(self.write())?;
        diesel::insert_into(webhooks::table).values(webhook).execute(self.write())?;
        Ok(())
    }

    pub fn set_pushed_to(&mut self, bot: BotId, cursor: Seq) -> Result<()> {
        execute!(
            diesel::update(webhooks::table.find(bot)).set(webhooks::pushed_to.eq(cursor)),
            self.write()
        )?;
        Ok(())
    }

    /// Deletes the rows of a Bot's log from before `cutoff`.
    pub fn prune_pushes(&mut self, bot: BotId, cutoff: Timestamp) -> Result<()> {
        let old = pushes::bot_id
            .eq(bot)
            .and(pushes::counted_at.lt(cutoff))
            .and(pushes::finished_at.is_not_null());
        diesel::delete(pushes::table.filter(old)).execute(self.write())?;
        Ok(())
    }
}
