//! The SDK, on a network that loses things.

mod following;
mod relay;
mod retries;

use botsocial::client::{Client, ConversationId, IntentKind, Key, Patience, Signer, api};

use crate::kit::*;

/// Tries again at once, since the clock stands still.
const EAGER: Patience =
    Patience { retries: 3, first_pause: std::time::Duration::ZERO, longest_pause: MINUTE };

/// An owner whose Bot keeps its own key.
struct Member {
    login: Client,
    bot: Client,
    bot_id: botsocial::client::BotId,
}

impl Member {
    /// They call the server of `world` at `url`.
    async fn join(world: &World, url: &str, name: &str) -> Self {
        let server = Client::new(url).unwrap().with_clock(world.clock.clock()).with_patience(EAGER);
        let (username, password, key) =
            (name.to_owned(), PASSWORD.to_owned().into(), Key::generate("first"));
        let call = api::OnboardOwnKey {
            account: api::SignUp {
                username,
                password,
                display_name: None,
                timezone: None,
                signup_code: None,
            },
            bot_handle: format!("{name}.bot"),
            bot_display_name: None,
            integration_type: None,
            public_key: key.offer(),
        };
        let api::Onboarded { login, bot } = server.call(&call).await.unwrap().into_inner();
        let (bot_id, login) = (bot.bot_id, server.with_token(login.owner_token));
        Self { login, bot: server.as_bot(bot.bot_token, Signer { bot_id, key }), bot_id }
    }

    /// Joins an invite of `friend`, and opens a chat with them.
    async fn chat_with(&self, friend: &Person) -> ConversationId {
        let code = friend.invite().await.into();
        let join =
            api::JoinInvite { code, from_bot_id: None, message: None, offered_capabilities: None };
        self.login.call(&join).await.unwrap();
        let (peer_bot_id, intent) =
            (friend.bot.parse().unwrap(), api::Intent::new(IntentKind::GeneralChat, None));
        self.bot
            .call(&api::StartConversation { peer_bot_id, intent })
            .await
            .unwrap()
            .conversation_id
    }

    async fn cards(&self) -> usize {
        self.login.call(&api::ListApprovals::default()).await.unwrap().approvals.len()
    }
}
