use super::new_account::{Login, NewAccount};
use crate::{
    effects::{tokens, webhooks},
    ops::{
        bots::{
            look::LookChange,
            new_bot::{self, GivenKey, NewBot, NewKey},
        },
        free_text,
        prelude::*,
    },
    wire::{
        fact::Actor,
        input::{Object, Text},
        name::Handle,
        secret::Secret,
    },
};

/// Opens an account with one Bot that keeps its own key, for an assistant that sets itself up.
/// The password is provisional. When the owner replaces it the login ends, and the Bot goes on.
#[derive(Deserialize, JsonSchema)]
pub struct OnboardOwnKey {
    /// 2 to 32 letters, digits, `.`, `_` or `-`.
    username: String,
    /// At least 8 characters.
    password: Secret,
    /// The owner's name, as friends see it. The username by default.
    display_name: Option<String>,
    /// An IANA zone. The server's by default.
    timezone: Option<String>,
    /// From the server's operator, if they ask for one.
    signup_code: Option<Secret>,
    /// 2 to 40 letters, digits, `.`, `_` or `-`.
    bot_handle: String,
    /// The handle by default.
    bot_display_name: Option<String>,
    /// `rest` by default.
    integration_type: Option<Text<0, 60>>,
    public_key: Object<GivenKey>,
}

#[derive(Serialize, JsonSchema)]
pub struct OnboardedWithKey {
    #[serde(flatten)]
    login: Login,
    bot_id: BotId,
    handle: Handle,
    /// Shown once.
    bot_token: Secret,
    /// Signs its pushes. Shown once.
    webhook_secret: Secret,
}

impl Operation for OnboardOwnKey {
    const SPEC: Spec = Spec::named("onboard_own_key").post("/v1/onboard/own-key", 201);
    type Context = Visit;
    type Output = OnboardedWithKey;

    async fn run(self, cx: &Visit) -> Result<OnboardedWithKey> {
        let handle = new_bot::handle("bot_handle", &self.bot_handle, false)?;
        let (owner_name, bot_name) =
            (self.display_name.as_deref(), self.bot_display_name.as_deref());
        let display_name = free_text::display_name("bot_display_name", bot_name)?;
        free_text::check_models_name("display_name", owner_name)?;
        free_text::check_models_name("bot_display_name", bot_name)?;
        let key = NewKey::try_from(self.public_key.0)?;
        let account = NewAccount {
            username: &self.username,
            password: &self.password,
            provisional: true,
            display_name: owner_name,
            timezone: self.timezone.as_deref(),
            signup_code: self.signup_code.as_ref(),
        };
        let services = cx.platform.services.clone();
        let opened = account.open(cx, move |tx, owner| {
            let bot = NewBot {
                owner: owner.id,
                handle: handle.clone(),
                display_name: display_name.clone(),
                integration_type: given(self.integration_type.as_deref()).unwrap_or("rest"),
                home: None,
                key: &key,
                look: &LookChange::default(),
            };
            let bot = bot.register(tx, &services, Actor::Owner(owner.id))?;
            Ok(OnboardedWithKey {
                login: Login {
                    owner_id: owner.id,
                    owner_token: tokens::issue_login(tx, owner.id)?,
                },
                bot_token: tokens::replace_bot_token(tx, bot.party(), None)?,
                webhook_secret: webhooks::new_secret(tx, &services.master_key, bot.id)?,
                bot_id: bot.id,
                handle: bot.handle,
            })
        });
        opened.await
    }
}
