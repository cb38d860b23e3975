use super::{Whose, view::PushView};
use crate::{
    effects::webhooks,
    ops::prelude::*,
    policy::reach,
    push::{self, Gist},
    store::Push,
    wire::{name::BotRef, push::PushKind, service_fact::ServiceFact},
};

/// Sends a test push at once, and answers after its last attempt, however that went.
#[derive(Deserialize, JsonSchema)]
pub struct TestWebhook {
    bot_id: BotId,
}

/// Sends a test push at once, and answers after its last attempt, which can take over a minute.
/// Read `status` and `error`. `no_webhook` means that none is set.
#[derive(Deserialize, JsonSchema)]
pub struct TestWebhookByConnector {
    /// Its id or handle. The oldest by default.
    bot_id: Option<BotRef>,
}

fn begin(tx: &mut Tx<'_>, cx: &Scope, whose: &Whose) -> Result<PushId> {
    let (bot, now) = (whose.bot(tx, cx)?, tx.now());
    reach::check_not_removed(bot.status)?;
    let configured = webhooks::configured(tx, &cx.services.master_key, bot.id)?;
    let (_, target) = configured
        .ok_or_else(|| Code::NoWebhook.because("this Bot has no webhook; set one first"))?;
    if let Some(wait) = push::wait_for_cap(tx, &cx.services, bot.id, now)? {
        return Err(Code::RateLimited
            .because("this Bot has had all its pushes for the hour")
            .retry_after(wait));
    }
    let item = Gist::test(now);
    let row = Push {
        seq: tx.next_seq(),
        ..webhooks::draw(bot.id, PushKind::Test, &target, item.counts(), now)?
    };
    let id = row.id;
    tx.insert(&row)?;
    push::launch(tx, &cx.services, row, &target, &[item]).map(|()| id)
}

async fn test(cx: &Call, whose: Whose) -> Result<PushView> {
    let id = cx.commit(move |tx, cx| begin(tx, cx, &whose)).await?;
    let push = push::deliver(&cx.platform.services, id).await?;
    let (Push { bot_id, status, response_status, .. }, actor, owner) =
        (push.clone(), cx.actor, cx.caller.owner);
    // It was sent, so it is recorded even if the caller's token has ended meanwhile.
    let record = cx.services().store.commit(move |tx| {
        tx.audit(
            actor,
            bot_id,
            &[owner],
            &Fact::Service(ServiceFact::WebhookTested { delivery_id: id, status, response_status }),
        )
    });
    record.await.map(|()| push.into())
}

impl Operation for TestWebhook {
    const SPEC: Spec =
        Spec::named("send_test_push").post("/v1/bots/{bot_id}/webhook/test", 200).also_bots();
    type Context = Call;
    type Output = PushView;

    async fn run(self, cx: &Call) -> Result<PushView> {
        test(cx, Whose::InPath(self.bot_id)).await
    }
}

impl Operation for TestWebhookByConnector {
    const SPEC: Spec = Spec::named("test_webhook")
        .post("/v1/connector/webhook/test", 200)
        .also_connectors()
        .tool(Effect::Outward);
    type Context = Call;
    type Output = PushView;

    async fn run(self, cx: &Call) -> Result<PushView> {
        test(cx, Whose::Named(self.bot_id)).await
    }
}
