use super::Whose;
use crate::{
    effects::webhooks,
    ops::prelude::*,
    policy::reach,
    wire::{name::BotRef, secret::Secret, service_fact::ServiceFact},
};

/// Gives a Bot a new secret for its pushes. Every attempt from now on is signed with it.
#[derive(Deserialize, JsonSchema)]
pub struct RotateWebhookSecret {
    bot_id: BotId,
}

/// Gives one of the owner's Bots a new secret for its pushes. Every attempt from now on is signed
/// with it.
#[derive(Deserialize, JsonSchema)]
pub struct RotateWebhookSecretByConnector {
    /// Its id or handle. The oldest by default.
    bot_id: Option<BotRef>,
}

#[derive(Serialize, JsonSchema)]
pub struct NewSecret {
    bot_id: BotId,
    /// Shown once.
    webhook_secret: Secret,
}

async fn rotate(cx: &Call, whose: Whose) -> Result<NewSecret> {
    cx.commit(move |tx, cx| {
        let bot = whose.bot(tx, cx)?;
        reach::check_not_removed(bot.status)?;
        tx.audit(
            cx.actor,
            bot.id,
            &[bot.owner_id],
            &Fact::Service(ServiceFact::WebhookSecretRotated {}),
        )?;
        Ok(NewSecret {
            bot_id: bot.id,
            webhook_secret: webhooks::new_secret(tx, &cx.services.master_key, bot.id)?,
        })
    })
    .await
}

impl Operation for RotateWebhookSecret {
    const SPEC: Spec = Spec::named("rotate_webhook_secret")
        .post("/v1/bots/{bot_id}/webhook/secret", 200)
        .also_bots();
    type Context = Call;
    type Output = NewSecret;

    async fn run(self, cx: &Call) -> Result<NewSecret> {
        rotate(cx, Whose::InPath(self.bot_id)).await
    }
}

impl Operation for RotateWebhookSecretByConnector {
    const SPEC: Spec = Spec::named("rotate_connector_webhook_secret")
        .post("/v1/connector/webhook/secret", 200)
        .also_connectors()
        .widens();
    type Context = Call;
    type Output = NewSecret;

    async fn run(self, cx: &Call) -> Result<NewSecret> {
        rotate(cx, Whose::Named(self.bot_id)).await
    }
}
