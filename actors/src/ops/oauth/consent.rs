use std::time::Duration;

use super::request::{Query, Request};
use crate::{
    ops::{prelude::*, tokens},
    policy::{limits, oauth, reach},
    store::AuthorizationCode,
    wire::secret::{self, Secret},
};

const CODE_LIFETIME: Duration = Duration::from_mins(5);

/// Lets the client behind an OAuth authorization request be a plain connector for one Bot.
#[derive(Deserialize, JsonSchema)]
pub struct Consent {
    /// The query of `/oauth/authorize`, without its `?`.
    query: Query,
    bot_id: BotId,
}

#[derive(Serialize, JsonSchema)]
pub struct Allowed {
    /// Where to send the person. It holds the code, which lasts 5 minutes.
    redirect_url: Secret,
}

impl Operation for Consent {
    const SPEC: Spec = Spec::named("allow_authorization").post("/v1/oauth/consent", 201);
    type Context = Call;
    type Output = Allowed;

    async fn run(self, cx: &Call) -> Result<Allowed> {
        let request = Request::read(cx, &self.query).await?;
        cx.commit(move |tx, cx| {
            let (bot, now) = (cx.caller.own_bot(tx, self.bot_id)?, tx.now());
            reach::check_live(bot.status)?;
            tokens::check_room(tx, cx.limits(), bot.owner_id)?;
            let most = cx.limits().connector_tokens_per_owner;
            if limits::is_full(tx.open_authorizations(bot.owner_id, now)?, most) {
                let advice =
                    format!("{most} assistants have yet to fetch what you allowed; wait for that");
                return Err(Code::RateLimited.because(advice).retry_after(CODE_LIFETIME));
            }
            let code = Secret::random::<32>("");
            tx.save_authorization_code(&AuthorizationCode {
                fingerprint: secret::fingerprint(code.expose()),
                owner_id: bot.owner_id,
                login_id: cx.caller.token,
                bot_id: bot.id,
                client_id: request.client_id.clone(),
                label: request.label(),
                redirect_uri: request.way_back.url.to_string(),
                audience: oauth::resource(&cx.base_url),
                challenge: request.challenge.clone(),
                token_id: None,
                due_at: now + CODE_LIFETIME,
            })?;
            Ok(Allowed { redirect_url: request.way_back.with("code", code.expose()).into() })
        })
        .await
    }
}
