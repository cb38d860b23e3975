use super::{Whose, list_pushes::Pushes, view::WebhookView};
use crate::{ops::prelude::*, wire::name::BotRef};

/// Shows where a Bot's pushes go, and how the last ones went.
#[derive(Deserialize, JsonSchema)]
pub struct GetWebhook {
    bot_id: BotId,
}

/// Shows where the pushes of one of the owner's Bots go, and how the last ones went.
#[derive(Deserialize, JsonSchema)]
pub struct GetWebhookByConnector {
    /// Its id or handle. The oldest by default.
    bot_id: Option<BotRef>,
}

async fn show(cx: &Call, whose: Whose) -> Result<WebhookView> {
    cx.read(move |db, cx| {
        let bot = whose.bot(db, cx)?.party();
        WebhookView::load(db, cx, bot)
    })
    .await
}

impl Operation for GetWebhook {
    const SPEC: Spec = Spec::named("read_webhook").get("/v1/bots/{bot_id}/webhook").also_bots();
    type Context = Call;
    type Output = WebhookView;

    async fn run(self, cx: &Call) -> Result<WebhookView> {
        show(cx, Whose::InPath(self.bot_id)).await
    }
}

impl Operation for GetWebhookByConnector {
    const SPEC: Spec =
        Spec::named("read_connector_webhook").get("/v1/connector/webhook").also_connectors();
    type Context = Call;
    type Output = WebhookView;

    async fn run(self, cx: &Call) -> Result<WebhookView> {
        show(cx, Whose::Named(self.bot_id)).await
    }
}

/// Shows where the pushes of one of the owner's Bots go, and how the last 10 went. Secrets are redacted.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct GetWebhookTool(GetWebhookByConnector);

#[derive(Serialize, JsonSchema)]
pub struct WebhookAndLog {
    webhook: WebhookView,
    deliveries: Pushes,
}

impl Operation for GetWebhookTool {
    const SPEC: Spec = Spec::named("get_webhook").tool(Effect::Reads);
    type Context = Call;
    type Output = WebhookAndLog;

    async fn run(self, cx: &Call) -> Result<WebhookAndLog> {
        let webhook = self.0.run(cx).await?;
        Ok(WebhookAndLog {
            deliveries: Pushes { deliveries: webhook.recent_deliveries.clone() },
            webhook,
        })
    }
}
