use super::{Whose, view::WebhookView};
use crate::{effects::webhooks, ops::prelude::*, wire::name::BotRef};

/// Ends a Bot's pushes, and forgets their URL and headers.
#[derive(Deserialize, JsonSchema)]
pub struct ClearWebhook {
    bot_id: BotId,
}

/// Ends the pushes of one of the owner's Bots, and forgets their URL and headers.
#[derive(Deserialize, JsonSchema)]
pub struct ClearWebhookByConnector {
    /// Its id or handle. The oldest by default.
    bot_id: Option<BotRef>,
}

pub(super) async fn clear(cx: &Call, whose: Whose) -> Result<WebhookView> {
    cx.commit(move |tx, cx| {
        let bot = whose.bot(tx, cx)?.party();
        webhooks::clear(tx, &cx.services.master_key, bot, cx.actor)?;
        WebhookView::load(tx, cx, bot)
    })
    .await
}

impl Operation for ClearWebhook {
    const SPEC: Spec =
        Spec::named("delete_webhook").delete("/v1/bots/{bot_id}/webhook").also_bots();
    type Context = Call;
    type Output = WebhookView;

    async fn run(self, cx: &Call) -> Result<WebhookView> {
        clear(cx, Whose::InPath(self.bot_id)).await
    }
}

impl Operation for ClearWebhookByConnector {
    const SPEC: Spec = Spec::named("clear_webhook")
        .delete("/v1/connector/webhook")
        .also_connectors()
        .tool(Effect::Destructive);
    type Context = Call;
    type Output = WebhookView;

    async fn run(self, cx: &Call) -> Result<WebhookView> {
        clear(cx, Whose::Named(self.bot_id)).await
    }
}
