//! Setting, stopping and restarting a Bot's pushes.

use crate::{
    custody::MasterKey,
    policy::webhook::Target,
    store::{Db, Errand, Party, Push, Tx, Webhook},
    wire::{
        error::{Error, Result},
        fact::{Actor, Fact},
        id::{BotId, PushId},
        push::{Counts, PushKind, PushStatus},
        seal::Place,
        secret::Secret,
        service_fact::ServiceFact,
        status::BotStatus,
        time::Timestamp,
    },
};

impl Webhook {
    pub fn target(&self, key: &MasterKey) -> Result<Option<Target>> {
        let open = |sealed: &Vec<u8>| key.open_json(Place::WebhookTarget(self.bot_id), sealed);
        self.sealed_target.as_ref().map(open).transpose()
    }

    pub fn secret(&self, key: &MasterKey) -> Result<Secret> {
        key.open_json(Place::WebhookSecret(self.bot_id), &self.sealed_secret)
    }
}

/// A Bot's webhook and where it points, if it gets pushes.
pub fn configured(db: &mut Db, key: &MasterKey, bot: BotId) -> Result<Option<(Webhook, Target)>> {
    let Some(webhook) = db.webhook_of(bot)? else { return Ok(None) };
    Ok(webhook.target(key)?.map(|target| (webhook, target)))
}

/// Gives a Bot a new signing secret, under which every attempt from now on is signed.
pub fn new_secret(tx: &mut Tx<'_>, key: &MasterKey, bot_id: BotId) -> Result<Secret> {
    let secret = Secret::random::<32>("whs_");
    let sealed_secret = key.seal_json(Place::WebhookSecret(bot_id), &secret)?;
    let webhook = match tx.webhook_of(bot_id)? {
        Some(webhook) => Webhook { sealed_secret, ..webhook },
        None => {
            Webhook { bot_id, sealed_secret, sealed_target: None, pushed_to: 0, updated_at: None }
        }
    };
    tx.save_webhook(&webhook).map(|()| secret)
}

/// Points a Bot's pushes at `target`. What was being sent to another URL is cancelled.
pub fn set(
    tx: &mut Tx<'_>,
    key: &MasterKey,
    party: Party,
    target: &Target,
    actor: Actor,
) -> Result<()> {
    if tx.webhook_of(party.bot)?.is_none() {
        new_secret(tx, key, party.bot)?;
    }
    let mut webhook =
        tx.webhook_of(party.bot)?.ok_or_else(|| Error::internal("a webhook has no row"))?;
    let earlier = webhook.target(key)?;
    if earlier.is_none() {
        webhook.pushed_to = tx.next_seq();
    }
    if earlier.is_none_or(|earlier| earlier.url.expose() != target.url.expose()) {
        cancel(tx, party.bot, |push| push.status == PushStatus::Sending)?;
    }
    webhook.sealed_target = Some(key.seal_json(Place::WebhookTarget(party.bot), target)?);
    tx.save_webhook(&Webhook { updated_at: Some(tx.now()), ..webhook })?;
    let header_names: &Vec<_> = &target.headers.iter().map(|header| &*header.name).collect();
    let fact = ServiceFact::WebhookSet { url: &target.shown_url()?, header_names };
    tx.audit(actor, party.bot, &[party.owner], &Fact::Service(fact))
}

/// Ends a Bot's pushes, and forgets their URL and headers. Its secret stays.
pub fn clear(tx: &mut Tx<'_>, key: &MasterKey, party: Party, actor: Actor) -> Result<()> {
    let Some((webhook, _)) = configured(tx, key, party.bot)? else { return Ok(()) };
    halt(tx, key, party)?;
    tx.save_webhook(&Webhook { sealed_target: None, updated_at: Some(tx.now()), ..webhook })?;
    tx.audit(actor, party.bot, &[party.owner], &Fact::Service(ServiceFact::WebhookCleared {}))
}

/// Cancels, for good, the pushes of a Bot that are being sent or are waiting to be.
pub fn halt(tx: &mut Tx<'_>, key: &MasterKey, party: Party) -> Result<()> {
    let Some((webhook, target)) = configured(tx, key, party.bot)? else { return Ok(()) };
    let counts = tx.inbox_counts(party, webhook.pushed_to)?;
    if counts.total() > 0 && tx.bot_status(party.bot)? == BotStatus::Active {
        let waiting = batch_row(tx, party.bot, &target, counts)?;
        tx.update(&waiting)?;
    }
    cancel(tx, party.bot, |_| true)?;
    start_afresh(tx, party.bot)
}

/// Has a Bot's pushes go on from now, without what came before.
pub fn start_afresh(tx: &mut Tx<'_>, bot: BotId) -> Result<()> {
    let now = tx.next_seq();
    tx.send_on(Errand::Push(bot));
    tx.set_pushed_to(bot, now)
}

pub fn cancel(tx: &mut Tx<'_>, bot: BotId, doomed: impl Fn(&Push) -> bool) -> Result<()> {
    for push in tx.unfinished_pushes(bot)?.into_iter().filter(doomed) {
        finish(tx, push, PushStatus::Cancelled)?;
    }
    tx.send_on(Errand::Push(bot));
    Ok(())
}

/// Ends `push`, and returns it as it is stored.
pub fn finish(tx: &mut Tx<'_>, push: Push, status: PushStatus) -> Result<Push> {
    let now = Some(tx.now());
    let push = Push {
        status,
        finished_at: now,
        counted_at: push.counted_at.or(now),
        body: None,
        retry_at: None,
        ..push
    };
    tx.update(&push).map(|()| push)
}

/// The one row of the batch that waits, with these counts. It is stored if it was not.
pub fn batch_row(
    tx: &mut Tx<'_>,
    bot: BotId,
    target: &Target,
    event_types: Counts,
) -> Result<Push> {
    if let Some(held) =
        tx.unfinished_pushes(bot)?.into_iter().find(|push| push.status == PushStatus::RateLimited)
    {
        return Ok(Push { event_types, url: target.shown_url()?, ..held });
    }
    let push =
        Push { seq: tx.next_seq(), ..draw(bot, PushKind::Events, target, event_types, tx.now())? };
    tx.insert(&push).map(|()| push)
}

/// A push that has no share of the cap yet, and is not stored.
pub fn draw(
    bot_id: BotId,
    kind: PushKind,
    target: &Target,
    event_types: Counts,
    now: Timestamp,
) -> Result<Push> {
    Ok(Push {
        id: PushId::new(now),
        seq: 0,
        bot_id,
        kind,
        status: PushStatus::RateLimited,
        event_types,
        url: target.shown_url()?,
        first_event: None,
        body: None,
        attempts: 0,
        response_status: None,
        error: None,
        counted_at: None,
        retry_at: None,
        created_at: now,
        finished_at: None,
    })
}
