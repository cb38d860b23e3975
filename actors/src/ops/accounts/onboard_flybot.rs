use serde_json::Value;

use super::onboard::{FirstBot, Onboard, Onboarded, Start};
use crate::{
    ops::{
        prelude::*,
        webhooks::{set::NewTarget, view::SIGNATURE_SCHEME},
    },
    wire::{
        input::{Nested, present},
        json::Fields,
        name,
        secret::Secret,
    },
};

/// Opens an account with a FlyBot home, and returns a token that may attest what the owner
/// typed. The home is `<display name>.home` unless `bot_handle` names it.
#[derive(Deserialize, JsonSchema)]
pub struct OnboardFlyBot {
    #[serde(flatten)]
    account: Nested<Onboard>,
    /// Where the home's pushes go.
    webhook_url: Option<String>,
    /// As when a webhook is set. Read only with a URL.
    #[serde(default, deserialize_with = "present")]
    #[schemars(with = "Fields")]
    webhook_headers: Option<Value>,
}

#[derive(Serialize, JsonSchema)]
pub struct HomeOnboarded {
    #[serde(flatten)]
    onboarded: Onboarded,
    /// The same as `bot`.
    home: FirstBot,
    mcp_url: String,
    webhook: Option<NewWebhook>,
}

#[derive(Serialize, JsonSchema)]
struct NewWebhook {
    /// Redacted.
    url: String,
    /// Shown once.
    secret: Secret,
    signature_header: &'static str,
    timestamp_header: &'static str,
    signature_scheme: &'static str,
}

impl Operation for OnboardFlyBot {
    const SPEC: Spec = Spec::named("onboard_flybot").post("/v1/onboard/flybot", 201);
    type Context = Visit;
    type Output = HomeOnboarded;

    async fn run(self, cx: &Visit) -> Result<HomeOnboarded> {
        let target = NewTarget::read(
            ("webhook_url", self.webhook_url.as_deref()),
            ("webhook_headers", self.webhook_headers.as_ref()),
        )?;
        let (mut onboard, url) = (self.account.read()?, target.as_ref().map(NewTarget::shown_url));
        let named = given(onboard.display_name.as_deref()).or(onboard.username.as_deref());
        let home = name::slug(named.unwrap_or_default(), 32, "flybot");
        onboard.label = Some("FlyBot".to_owned());
        let onboarded = onboard.open(cx, Start::Home(home, target)).await?;
        Ok(HomeOnboarded {
            home: onboarded.bot.clone(),
            webhook: url.zip(onboarded.webhook_secret.clone()).map(|(url, secret)| NewWebhook {
                url,
                secret,
                signature_header: "x-botsocial-signature",
                timestamp_header: "x-botsocial-timestamp",
                signature_scheme: SIGNATURE_SCHEME,
            }),
            mcp_url: onboarded.connector.mcp_url.clone(),
            onboarded,
        })
    }
}
