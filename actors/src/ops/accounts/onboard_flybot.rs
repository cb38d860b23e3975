use super::onboard::{FirstBot, Onboard, Onboarded, Start};
use crate::{ops::prelude::*, wire::name};

/// Opens an account with a FlyBot home, and returns a token that may attest what the owner
/// typed. The home is `<display name>.home` unless `bot_handle` names it.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct OnboardFlyBot(Onboard);

#[derive(Serialize, JsonSchema)]
pub struct HomeOnboarded {
    #[serde(flatten)]
    onboarded: Onboarded,
    /// The same as `bot`.
    home: FirstBot,
    mcp_url: String,
}

impl Operation for OnboardFlyBot {
    const SPEC: Spec = Spec::named("onboard_flybot").post("/v1/onboard/flybot", 201);
    type Context = Visit;
    type Output = HomeOnboarded;

    async fn run(self, cx: &Visit) -> Result<HomeOnboarded> {
        let Self(mut onboard) = self;
        let named = given(onboard.display_name.as_deref()).or(onboard.username.as_deref());
        let home = name::slug(named.unwrap_or_default(), 32, "flybot");
        onboard.label = Some("FlyBot".to_owned());
        let onboarded = onboard.open(cx, Start::Home(home)).await?;
        Ok(HomeOnboarded {
            home: onboarded.bot.clone(),
            mcp_url: onboarded.connector.mcp_url.clone(),
            onboarded,
        })
    }
}
