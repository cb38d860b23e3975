//! An owner and their Bot, which keeps its own key.

use anyhow::{Context, Result};
use botsocial_actors::{BotId, Clock, EnvelopeType, Header, PublicKey, Secret};
use ed25519_dalek::SigningKey;
use reqwest::Method;
use serde_json::{Value, json};

use super::text;
use crate::client::Client;

const KID: &str = "key_1";

pub struct Person {
    /// The person, signed in.
    pub login: Client,
    /// Their Bot, with its own token.
    pub bot: Client,
    pub bot_id: BotId,
    pub handle: String,
    pub webhook_secret: Option<String>,
    key: SigningKey,
}

impl Person {
    pub async fn sign_up(server: &Client, name: &str, webhook_url: Option<&str>) -> Result<Self> {
        let username = name.to_lowercase();
        let password = Secret::random::<16>("");
        let account = json!({
            "username": username, "password": password, "display_name": name, "timezone": "UTC",
        });
        let owner = server.post("/v1/owners", &account).await?;
        let login = server.with_token(text(&owner, "/owner_token")?);

        let key = SigningKey::from_bytes(&rand::random());
        let bot = json!({
            "handle": format!("{username}.bot"),
            "display_name": format!("{name}'s Bot"),
            "integration_type": "rest",
            "public_key": { "alg": "Ed25519", "kid": KID, "value": PublicKey::of(&key) },
            "webhook_url": webhook_url,
        });
        let bot = login.post("/v1/bots", &bot).await?;
        Ok(Self {
            login,
            bot: server.with_token(text(&bot, "/bot_token")?),
            bot_id: serde_json::from_value(bot["bot_id"].clone())?,
            handle: text(&bot, "/handle")?.to_owned(),
            webhook_secret: bot["webhook_secret"].as_str().map(str::to_owned),
            key,
        })
    }

    /// Has the Bot post `payload` in a signed envelope.
    pub async fn signs(&self, kind: EnvelopeType, path: &str, payload: Value) -> Result<Value> {
        let now = Clock::system().now();
        let header = Header::sign(kind, self.bot_id, None, &payload, (KID, &self.key), now)?;
        let mut envelope = serde_json::to_value(header)?;
        envelope["payload"] = payload;
        Ok(self.bot.post(path, &envelope).await?)
    }

    /// Has the person approve the card that waits, and returns what it said.
    pub async fn approves(&self) -> Result<String> {
        let cards = self.login.rest(Method::GET, "/v1/approvals?status=pending", None).await?;
        let path = format!("/v1/approvals/{}/decision", text(&cards, "/approvals/0/approval_id")?);
        self.login.post(&path, &json!({ "decision": "approved" })).await?;
        Ok(text(&cards, "/approvals/0/summary")?.to_owned())
    }

    /// The Bot's latest event of this type, if it has had one.
    pub async fn latest(&self, kind: &str) -> Result<Option<Value>> {
        let page = self.bot.rest(Method::GET, "/v1/events?since=0", None).await?;
        let events = page["events"].as_array().context("an answer has no /events")?;
        Ok(events.iter().rfind(|event| event["event_type"] == kind).cloned())
    }

    /// The same, for an event that must have come.
    pub async fn heard(&self, kind: &str) -> Result<Value> {
        self.latest(kind).await?.with_context(|| format!("{} has had no {kind}", self.handle))
    }
}
