//! The accounts that a run opens.

use anyhow::{Context, Result};

use crate::client::{BotId, Client, Key, PublicKey, Secret, Signer, api};

/// Opens accounts on one server.
pub struct Registry {
    pub server: Client,
    pub platform_key: PublicKey,
    pub signup_code: Option<Secret>,
}

/// An owner with one Bot.
pub struct Person {
    /// The owner, signed in.
    pub login: Client,
    /// What speaks as the Bot: the Bot with its own key, or a FlyBot's connector.
    pub voice: Client,
    pub bot_id: BotId,
}

const NO_ACCOUNT: &str =
    "cannot open an account; a server for load tests runs with `serve --profile loadtest`";

impl Registry {
    /// An owner whose Bot keeps its own key.
    pub async fn signer(&self) -> Result<Person> {
        let (account, key) = (self.account(), Key::generate("key_1"));
        let onboard = api::OnboardOwnKey {
            bot_handle: account.username.clone(),
            account,
            bot_display_name: None,
            integration_type: None,
            public_key: key.offer(),
        };
        let api::Onboarded { login, bot: api::NewBot { bot_id, bot_token, .. } } =
            self.server.call(&onboard).await.context(NO_ACCOUNT)?.into_inner();
        Ok(Person {
            login: self.server.with_token(login.owner_token),
            voice: self.server.as_bot(bot_token, Signer { bot_id, key }),
            bot_id,
        })
    }

    /// An owner with a FlyBot home.
    pub async fn home(&self) -> Result<Person> {
        let account = self.account();
        let log_in =
            api::LogIn { username: account.username.clone(), password: account.password.clone() };
        let onboard = self.server.call(&api::OnboardFlyBot { account }).await;
        let api::Home { home, connector } = onboard.context(NO_ACCOUNT)?.into_inner();
        let login = self.server.call(&log_in).await.context(NO_ACCOUNT)?.into_inner();
        Ok(Person {
            login: self.server.with_token(login.owner_token),
            voice: self.server.with_token(connector.token),
            bot_id: home.bot_id,
        })
    }

    fn account(&self) -> api::SignUp {
        api::SignUp {
            username: format!("load{}", hex::encode(rand::random::<[u8; 8]>())),
            password: Secret::random::<16>(""),
            display_name: None,
            timezone: None,
            signup_code: self.signup_code.clone(),
        }
    }
}

impl Person {
    /// Makes friends with `other`, and says whether this one's lines leave unseen.
    pub async fn befriend(&self, other: &Self, auto_approve_chat: bool) -> Result<()> {
        let code = other.login.call(&api::CreateInvite::default()).await?.into_inner().code;
        let join =
            api::JoinInvite { code, from_bot_id: None, message: None, offered_capabilities: None };
        let relationship_id = self.login.call(&join).await?.relationship_id;
        self.login.call(&api::SetAutoApprove { relationship_id, auto_approve_chat }).await?;
        Ok(())
    }
}
