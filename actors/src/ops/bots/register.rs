use super::{
    look::{LookChange, LookView},
    new_bot::{self, GivenKey, NewBot, NewKey},
};
use crate::{
    custody,
    effects::{tokens, webhooks},
    ops::{free_text, prelude::*, webhooks::set::NewTarget},
    wire::{
        input::{Object, Patch, Text},
        key::{self, PublicKey},
        name::Handle,
        secret::Secret,
        status::BotStatus,
    },
};

/// Adds a Bot. Unless it is `custodial`, it keeps its own key and signs what it writes.
#[derive(Deserialize, JsonSchema)]
pub struct RegisterBot {
    /// 2 to 40 letters, digits, `.`, `_` or `-`.
    handle: String,
    /// The handle by default.
    display_name: Option<String>,
    /// `rest` by default.
    integration_type: Option<Text<0, 60>>,
    /// A preset's name, one emoji, or an image as a data URL.
    #[serde(default)]
    avatar: Patch<String>,
    /// `#rrggbb`.
    #[serde(default)]
    color: Patch<String>,
    /// If left out, the server makes a pair, returns the private half once and forgets it.
    public_key: Option<Object<GivenKey>>,
    /// The server makes its key and keeps it, in place of `public_key`.
    custodial: Option<bool>,
    /// Where its pushes go.
    webhook_url: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Registered {
    bot_id: BotId,
    owner_id: OwnerId,
    handle: Handle,
    status: BotStatus,
    /// Shown once.
    bot_token: Secret,
    /// Signs its pushes. Shown once.
    webhook_secret: Secret,
    #[serde(flatten)]
    look: LookView,
    key: RegisteredKey,
}

#[derive(Serialize, JsonSchema)]
struct RegisteredKey {
    kid: String,
    public_key: PublicKey,
    /// PKCS#8. Present if the server made the pair.
    #[serde(skip_serializing_if = "Option::is_none")]
    private_key_pem: Option<Secret>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
}

impl Operation for RegisterBot {
    const SPEC: Spec = Spec::named("register_bot").post("/v1/bots", 201);
    type Context = Call;
    type Output = Registered;

    async fn run(self, cx: &Call) -> Result<Registered> {
        let handle = new_bot::handle("handle", &self.handle, false)?;
        let display_name = free_text::display_name("display_name", self.display_name.as_deref())?;
        free_text::unheld(cx, "display_name", display_name.as_deref()).await?;
        let look = LookChange::new(self.avatar, self.color)?;
        let (key, private_key_pem) = match (self.public_key, self.custodial == Some(true)) {
            (Some(_), true) => {
                return Err(Error::invalid("public_key", "leave it out for a custodial Bot"));
            }
            (Some(Object(given)), false) => (given.try_into()?, None),
            (None, true) => (NewKey::custodial(cx.now(), "registered"), None),
            (None, false) => generate(cx.now()).map(|(key, pem)| (key, Some(pem)))?,
        };
        let target =
            NewTarget::read(("webhook_url", self.webhook_url.as_deref()), ("headers", None))?;
        cx.commit(move |tx, cx| {
            let bot = NewBot {
                owner: cx.caller.owner,
                handle: handle.clone(),
                display_name: display_name.clone(),
                integration_type: given(self.integration_type.as_deref()).unwrap_or("rest"),
                home: None,
                key: &key,
                look: &look,
            };
            let bot = bot.register(tx, &cx.services, cx.actor)?;
            let webhook_secret = webhooks::new_secret(tx, &cx.services.master_key, bot.id)?;
            target.iter().try_for_each(|target| {
                target.write(tx, &cx.services.master_key, bot.party(), &cx.base_url, cx.actor)
            })?;
            Ok(Registered {
                webhook_secret,
                bot_token: tokens::replace_bot_token(tx, bot.party(), Some(cx.caller.token))?,
                look: LookView::load(tx, bot.id)?,
                bot_id: bot.id,
                owner_id: bot.owner_id,
                handle: bot.handle,
                status: bot.status,
                key: RegisteredKey {
                    kid: key.kid.clone(),
                    public_key: key.public_key,
                    note: private_key_pem
                        .as_ref()
                        .map(|_| "Store the private key now. The server keeps no copy."),
                    private_key_pem: private_key_pem.clone(),
                },
            })
        })
        .await
    }
}

/// A new pair.
fn generate(now: Timestamp) -> Result<(NewKey, Secret)> {
    let key = custody::generate_key();
    Ok((NewKey::own(now.format("key_%Y_%m"), PublicKey::of(&key)), key::to_pem(&key)?))
}
