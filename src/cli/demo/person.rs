//! An owner and their Bot, which keeps its own key.

use anyhow::{Context, Result};

use crate::client::{BotId, Client, Handle, Happening, Key, Secret, Signer, api};

pub struct Person {
    /// The person, signed in.
    pub login: Client,
    /// Their Bot, with its own token and key.
    pub bot: Client,
    pub bot_id: BotId,
    pub handle: Handle,
    pub webhook_secret: Secret,
}

impl Person {
    pub async fn sign_up(server: &Client, name: &str, webhook_url: Option<&str>) -> Result<Self> {
        let account = api::SignUp {
            username: name.to_lowercase(),
            password: Secret::random::<16>(""),
            display_name: Some(name.to_owned()),
            timezone: Some("UTC".to_owned()),
            signup_code: None,
        };
        let login = server.with_token(server.call(&account).await?.into_inner().owner_token);

        let key = Key::generate("key_1");
        let bot = api::RegisterBot {
            handle: format!("{}.bot", account.username),
            display_name: Some(format!("{name}'s Bot")),
            public_key: key.offer(),
            webhook_url: webhook_url.map(str::to_owned),
        };
        let api::NewBot { bot_id, handle, bot_token, webhook_secret } =
            login.call(&bot).await?.into_inner();
        let bot = server.as_bot(bot_token, Signer { bot_id, key });
        Ok(Self { login, bot, bot_id, handle, webhook_secret })
    }

    /// Has the person approve the card that waits, and returns what it said.
    pub async fn approves(&self) -> Result<String> {
        let mut cards = self.login.call(&api::ListApprovals::default()).await?.into_inner();
        let card = cards.approvals.pop().context("no card waits")?;
        self.login.call(&api::Decide::approve(card.approval_id)).await?;
        Ok(card.summary.clone())
    }

    /// What `pick` makes of the latest of the Bot's events that it takes. Each line is verified.
    pub async fn latest<T>(&self, pick: impl Fn(Happening) -> Option<T>) -> Result<Option<T>> {
        let key = self.bot.call(&api::DescribePlatform {}).await?.platform_key.public_key;
        let events = self.bot.call(&api::ListEvents::default()).await?.into_inner().events;
        events.iter().try_for_each(|event| event.verify(&key))?;
        Ok(events.into_iter().rev().find_map(|event| pick(event.happening)))
    }

    /// The data of the last line that the Bot has had, if it has had one.
    pub async fn last_data(&self) -> Result<Option<serde_json::Value>> {
        self.latest(|happening| match happening {
            Happening::Line(line) => line.untrusted_content.structured,
            _ => None,
        })
        .await
    }
}
