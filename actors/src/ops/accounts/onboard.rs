use super::new_account::NewAccount;
use crate::{
    effects::webhooks,
    ops::{
        bots::{
            look::LookChange,
            new_bot::{self, NewBot, NewKey},
        },
        free_text,
        prelude::*,
        tokens::create::{ConnectorGrant, NewConnector},
        webhooks::set::NewTarget,
    },
    wire::{
        fact::Actor,
        input::Text,
        name::{self, BotRef, Handle},
        secret::Secret,
    },
};

/// Opens an account with one Bot whose key the server holds, and returns a connector token.
/// Every field is optional.
#[derive(Deserialize, JsonSchema)]
pub struct Onboard {
    /// Made from the display name if left out.
    pub(super) username: Option<String>,
    /// At least 8 characters. Generated if left out.
    password: Option<Secret>,
    /// The owner's name, as friends see it.
    pub(super) display_name: Option<String>,
    /// An IANA zone. The server's by default.
    timezone: Option<String>,
    /// From the server's operator, if they ask for one.
    signup_code: Option<Secret>,
    /// `<username>.bot` by default.
    bot_handle: Option<String>,
    /// The owner's display name by default.
    bot_display_name: Option<String>,
    /// What the token is listed as.
    pub(super) label: Option<String>,
    integration_type: Option<Text<0, 60>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Onboarded {
    owner_id: OwnerId,
    username: String,
    /// Present if no password was given. Shown once.
    #[serde(skip_serializing_if = "Option::is_none")]
    generated_password: Option<Secret>,
    #[serde(skip_serializing_if = "Option::is_none")]
    password_note: Option<&'static str>,
    pub(super) bot: FirstBot,
    pub(super) connector: ConnectorGrant,
    #[serde(skip)]
    pub(super) webhook_secret: Option<Secret>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct FirstBot {
    bot_id: BotId,
    handle: Handle,
    custodial: bool,
}

/// What the first Bot is.
pub(super) enum Start {
    /// A Bot on its own, for a model.
    Bot,
    /// A FlyBot home with this name, for a host, and where its pushes go.
    Home(String, Option<NewTarget>),
}

impl Onboard {
    pub(super) async fn open(self, cx: &Visit, start: Start) -> Result<Onboarded> {
        let derived = || {
            name::slug(self.display_name.as_deref().unwrap_or_default(), 16, "owner")
                + &name::random_suffix()
        };
        let username =
            given(self.username.as_deref()).map_or_else(derived, |name| name.trim().to_owned());
        let password = self.password.filter(|password| !password.expose().is_empty());
        let is_generated = password.is_none();
        let password = password.unwrap_or_else(|| Secret::random::<12>(""));

        let is_home = matches!(start, Start::Home(..));
        let chosen = given(self.bot_handle.as_deref())
            .map(|text| new_bot::handle("bot_handle", text, is_home));
        let chosen = chosen.transpose()?;
        let (stem, ending, target) = match start {
            Start::Bot => (username.clone(), ".bot", None),
            Start::Home(name, target) => (name, Handle::HOME_SUFFIX, target),
        };
        let bot_name =
            free_text::display_name("bot_display_name", self.bot_display_name.as_deref())?;
        let display_name =
            bot_name.or(free_text::display_name("display_name", self.display_name.as_deref())?);
        if !is_home {
            free_text::check_models_name("display_name", self.display_name.as_deref())?;
            free_text::check_models_name("bot_display_name", self.bot_display_name.as_deref())?;
        }
        let integration_type =
            given(self.integration_type.as_deref()).unwrap_or("grok-bot").to_owned();
        let connector = NewConnector::new(self.label.as_deref(), is_home, None, None);

        let account = NewAccount {
            username: &username,
            password: &password,
            provisional: true,
            display_name: self.display_name.as_deref(),
            timezone: self.timezone.as_deref(),
            signup_code: self.signup_code.as_ref(),
        };
        let (services, base_url) = (cx.platform.services.clone(), cx.base_url.clone());
        let key = NewKey::custodial(cx.now(), "onboarded");
        let opened = account.open(cx, move |tx, owner| {
            let actor = Actor::Owner(owner.id);
            let handle = chosen.clone().map_or_else(|| free_handle(tx, &stem, ending), Ok)?;
            let bot = NewBot {
                owner: owner.id,
                home: is_home.then(|| handle.clone()),
                handle,
                display_name: display_name.clone(),
                integration_type: if is_home { "flybot-home" } else { &integration_type },
                key: &key,
                look: &LookChange::default(),
            };
            let bot = bot.register(tx, &services, actor)?;
            let connector = connector.issue(tx, &services.limits, owner.id, actor, &base_url)?;
            let hook = |target: &NewTarget| {
                let secret = webhooks::new_secret(tx, &services.master_key, bot.id)?;
                target
                    .write(tx, &services.master_key, bot.party(), &base_url, actor)
                    .map(|()| secret)
            };
            let webhook_secret = target.as_ref().map(hook).transpose()?;
            Ok((
                owner.id,
                FirstBot { bot_id: bot.id, handle: bot.handle, custodial: true },
                connector,
                webhook_secret,
            ))
        });
        let (owner_id, bot, connector, webhook_secret) = opened.await?;
        let note = "Give this to the owner with the username, as their login. Keep no copy.";
        let (generated_password, password_note) = is_generated.then_some((password, note)).unzip();
        Ok(Onboarded {
            owner_id,
            username,
            generated_password,
            password_note,
            bot,
            connector,
            webhook_secret,
        })
    }
}

/// A handle that nobody chose never clashes: it gets a suffix instead.
fn free_handle(db: &mut Db, stem: &str, ending: &str) -> Result<Handle> {
    let mut handle = Handle::typed(&format!("{stem}{ending}"));
    while db.bot_named(&BotRef::Handle(handle.clone()))?.is_some() {
        handle = Handle::typed(&format!("{stem:.28}{}{ending}", name::random_suffix()));
    }
    Ok(handle)
}

impl Operation for Onboard {
    const SPEC: Spec = Spec::named("onboard").post("/v1/onboard", 201);
    type Context = Visit;
    type Output = Onboarded;

    async fn run(self, cx: &Visit) -> Result<Onboarded> {
        self.open(cx, Start::Bot).await
    }
}
