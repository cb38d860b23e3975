//! Pushes: a signed nudge to a Bot's webhook, which says that events wait and holds no peer's words.
//!
//! The outbox is one cursor for each webhook, so an event costs no write here and a restart loses
//! nothing. Each webhook has a task that follows its Bot's inbox from that cursor.

mod attempts;
mod wake;

use std::{collections::HashMap, sync::Arc, time::Duration};

use tokio::task::AbortHandle;

pub use self::{
    attempts::deliver,
    wake::{Gist, launch},
};
use crate::{
    effects::webhooks,
    inbox::{Feed, Interest, Listener, Subscription},
    policy::{limits::HOUR, window::Window},
    runtime::supervision::contain_async,
    services::Services,
    store::{Db, Party, Push, Tx},
    wire::{
        error::Result,
        id::{BotId, Seq},
        push::{Counts, PushKind, PushStatus},
        status::BotStatus,
        time::Timestamp,
    },
};

/// How long a task rests after a failure of ours.
const RESPITE: Duration = Duration::from_secs(5);

/// The task of each webhook.
#[derive(Default)]
pub struct Pushers(HashMap<BotId, AbortHandle>);

impl Pushers {
    /// Replaces the task of a webhook that has changed. All that a task knows is in the store.
    pub fn restart(&mut self, bot: BotId, services: &Arc<Services>, feed: &Arc<Feed>) {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, task| !task.is_finished());
        }
        let pusher = Pusher { bot, services: services.clone(), feed: feed.clone() };
        if let Some(earlier) = self.0.insert(bot, tokio::spawn(pusher.run()).abort_handle()) {
            earlier.abort();
        }
    }

    pub fn has(&self, bot: BotId) -> bool {
        self.0.get(&bot).is_some_and(|task| !task.is_finished())
    }

    /// Stops the tasks that are not `wanted`.
    pub fn keep(&mut self, wanted: impl Fn(BotId) -> bool) {
        self.0.extract_if(|bot, _| !wanted(*bot)).for_each(|(_, task)| task.abort());
    }
}

/// At a start: fails the unfinished tests from `before` a time, for which nobody waits any more.
pub fn abandon_tests(tx: &mut Tx<'_>, before: Timestamp) -> Result<()> {
    for bot in tx.hooked_bots()? {
        let is_abandoned = |push: &Push| push.kind == PushKind::Test && push.created_at < before;
        for test in tx.unfinished_pushes(bot)?.into_iter().filter(is_abandoned) {
            webhooks::finish(tx, test, PushStatus::Failed)?;
        }
    }
    Ok(())
}

/// How long until a Bot's hourly cap has room, or `None` if it has now.
pub fn wait_for_cap(
    db: &mut Db,
    services: &Services,
    bot: BotId,
    now: Timestamp,
) -> Result<Option<Duration>> {
    Ok(Window::new(HOUR, db.push_times(bot, now - HOUR)?).wait(services.push.per_hour, now))
}

struct Pusher {
    bot: BotId,
    services: Arc<Services>,
    feed: Arc<Feed>,
}

/// The events that wait, as one snapshot had them.
struct Batch {
    after: Seq,
    through: Seq,
    counts: Counts,
    first: Vec<Gist>,
}

impl Pusher {
    async fn run(self) {
        loop {
            match contain_async("push", Box::pin(self.step())).await {
                Ok(true) => {}
                Ok(false) => return,
                Err(_) => {
                    self.services.clock.sleep_until(self.services.clock.now() + RESPITE).await;
                }
            }
        }
    }

    /// Sends, or gathers, one batch. False means that this Bot gets no more.
    async fn step(&self) -> Result<bool> {
        let (Services { store, clock, push: rules, .. }, id) = (&*self.services, self.bot);
        let state =
            store.read(move |db| Ok((db.get(id)?, db.webhook_of(id)?, db.unfinished_pushes(id)?)));
        let (bot, webhook, unfinished) = state.await?;
        let Some(webhook) =
            webhook.filter(|hook| hook.sealed_target.is_some() && bot.status == BotStatus::Active)
        else {
            return Ok(false);
        };
        if let Some(push) = unfinished
            .iter()
            .find(|push| (push.kind, push.status) == (PushKind::Events, PushStatus::Sending))
        {
            return deliver(&self.services, push.id).await.map(|_| true);
        }

        let (party, after) = (bot.party(), webhook.pushed_to);
        // A batch that the cap held has had its window, and its events may have gone since.
        if !unfinished.iter().any(|push| push.status == PushStatus::RateLimited) {
            let Some(first) = self.first_event(party, after).await? else { return Ok(false) };
            clock.sleep_until(first.at() + rules.window).await;
        }
        let batch = store.read(move |db| {
            let first = db.inbox(party.owner, &[party.bot], after, wake::MOST_ITEMS)?;
            let first = first.iter().map(Gist::of).collect::<Result<_>>()?;
            Ok(Batch { after, through: db.head()?, counts: db.inbox_counts(party, after)?, first })
        });
        let (batch, services) = (batch.await?, self.services.clone());
        if let Some(held_until) =
            store.commit(move |tx| batch.close(tx, &services, party.bot)).await?
        {
            clock.sleep_until(held_until).await;
        }
        Ok(true)
    }

    /// Waits for an event after `cursor`. `None` means that the server is stopping.
    async fn first_event(&self, party: Party, cursor: Seq) -> Result<Option<Gist>> {
        let interest = Interest::Inbox { bot: Some(party.bot), kinds: None };
        let subscription = Subscription::open(self.feed.clone(), party.owner, None, interest);
        let mut listener =
            Listener::open(subscription, self.services.store.clone(), Some(cursor)).await?;
        listener.next().await?.map(|items| Gist::of(&items[0])).transpose()
    }
}

impl Batch {
    /// Makes it a push that is being sent or, at the cap, returns until when it is held.
    fn close(&self, tx: &mut Tx<'_>, services: &Services, bot: BotId) -> Result<Option<Timestamp>> {
        let current = webhooks::configured(tx, &services.master_key, bot)?;
        // A stop or a removal has moved the cursor.
        let Some((_, target)) = current.filter(|(webhook, _)| webhook.pushed_to == self.after)
        else {
            return Ok(None);
        };
        if self.first.is_empty() {
            webhooks::cancel(tx, bot, |push| push.status == PushStatus::RateLimited)?;
        } else {
            let (push, now) =
                (webhooks::batch_row(tx, bot, &target, self.counts.clone())?, tx.now());
            if let Some(wait) = wait_for_cap(tx, services, bot, now)? {
                return tx.update(&push).map(|()| Some(now + wait));
            }
            launch(tx, services, push, &target, &self.first)?;
        }
        tx.set_pushed_to(bot, self.through).map(|()| None)
    }
}
