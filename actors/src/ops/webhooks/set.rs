use std::collections::BTreeMap;

use serde_json::Value;
use url::Url;

use super::{Whose, view::WebhookView};
use crate::{
    custody::MasterKey,
    effects::webhooks,
    ops::prelude::*,
    policy::{
        reach,
        webhook::{self, Header, Target},
    },
    store::Party,
    wire::{fact::Actor, input::present, name::BotRef},
};

/// Sets where a Bot's pushes go. A push says that events wait, and holds no peer's words.
#[derive(Deserialize, JsonSchema)]
pub struct SetWebhook {
    bot_id: BotId,
    #[serde(flatten)]
    wanted: Wanted,
}

/// Sets where the pushes of one of the owner's Bots go. A push says that events wait, and holds no
/// peer's words. Use only a URL that the owner gave you.
#[derive(Deserialize, JsonSchema)]
pub struct SetWebhookByConnector {
    /// Its id or handle. The oldest by default.
    bot_id: Option<BotRef>,
    #[serde(flatten)]
    wanted: Wanted,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Wanted {
    /// An HTTP or HTTPS URL. Null or an empty one ends the pushes.
    #[serde(alias = "webhook_url", deserialize_with = "present")]
    #[schemars(with = "Option<String>")]
    url: Option<Value>,
    /// At most 5, as `{"Name": "value"}`. If left out, the stored ones stay while the URL's origin does.
    #[serde(deserialize_with = "present")]
    #[schemars(with = "BTreeMap<String, String>")]
    headers: Option<Value>,
}

/// A checked URL, and the headers that came with it.
pub struct NewTarget {
    url: Url,
    headers: Option<Vec<Header>>,
    set_by: Option<TokenId>,
}

impl NewTarget {
    /// The target that these two fields give, each with its name. A blank URL gives none.
    pub fn read(
        (url_field, url): (&str, Option<&str>),
        (headers_field, headers): (&str, Option<&Value>),
    ) -> Result<Option<Self>> {
        let Some(url) = given(url) else { return Ok(None) };
        let url = webhook::url(url_field, url)?;
        Ok(Some(Self {
            url,
            set_by: None,
            headers: headers.map(|given| webhook::headers(headers_field, given)).transpose()?,
        }))
    }

    pub fn shown_url(&self) -> String {
        webhook::redacted(&self.url)
    }

    pub fn write(
        &self,
        tx: &mut Tx<'_>,
        key: &MasterKey,
        bot: Party,
        server: &str,
        actor: Actor,
    ) -> Result<()> {
        // A header is a key for one site, and must not follow the URL to another.
        let earlier = webhooks::configured(tx, key, bot.bot)?.map(|(_, target)| target);
        let same_site = earlier.filter(|earlier| {
            earlier.parsed_url().is_ok_and(|url| url.origin() == self.url.origin())
        });
        let headers =
            self.headers.clone().or(same_site.map(|earlier| earlier.headers)).unwrap_or_default();
        let target = Target {
            url: self.url.to_string().into(),
            headers,
            server: server.to_owned(),
            set_by: self.set_by,
        };
        webhooks::set(tx, key, bot, &target, actor)
    }
}

async fn set(cx: &Call, whose: Whose, Wanted { url, headers }: Wanted) -> Result<WebhookView> {
    let url = match &url {
        Some(Value::String(url)) => Some(&**url),
        Some(Value::Null) => None,
        _ => return Err(Error::invalid("url", "give a URL, or null to end the pushes")),
    };
    let Some(target) = NewTarget::read(("url", url), ("headers", headers.as_ref()))? else {
        return super::clear::clear(cx, whose).await;
    };
    let target = NewTarget { set_by: Some(cx.caller.token), ..target };
    cx.commit(move |tx, cx| {
        let bot = whose.bot(tx, cx)?;
        reach::check_not_removed(bot.status)?;
        target.write(tx, &cx.services.master_key, bot.party(), &cx.base_url, cx.actor)?;
        WebhookView::load(tx, cx, bot.party())
    })
    .await
}

impl Operation for SetWebhook {
    const SPEC: Spec =
        Spec::named("put_webhook").route(Method::Put, "/v1/bots/{bot_id}/webhook", 200).also_bots();
    type Context = Call;
    type Output = WebhookView;

    async fn run(self, cx: &Call) -> Result<WebhookView> {
        set(cx, Whose::InPath(self.bot_id), self.wanted).await
    }
}

impl Operation for SetWebhookByConnector {
    const SPEC: Spec = Spec::named("set_webhook")
        .route(Method::Put, "/v1/connector/webhook", 200)
        .also_connectors()
        .tool(Effect::Outward)
        .widens();
    type Context = Call;
    type Output = WebhookView;

    fn widens(&self) -> bool {
        given(self.wanted.url.as_ref().and_then(Value::as_str)).is_some()
    }

    async fn run(self, cx: &Call) -> Result<WebhookView> {
        set(cx, Whose::Named(self.bot_id), self.wanted).await
    }
}
