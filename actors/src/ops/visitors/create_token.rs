use super::view::AccessTokenView;
use crate::{
    ops::prelude::*,
    policy::limits,
    store::AccessToken,
    wire::{
        input::Text,
        name,
        pip::{fact::PipFact, tool::BotTools},
        secret::{self, Secret},
    },
};

/// Makes a token with which an outside caller can use some tools of one Bot, at that Bot's own MCP
/// endpoint and nowhere else.
#[derive(Deserialize, JsonSchema)]
pub struct CreateAccessToken {
    bot_id: BotId,
    /// Whose it is. Cards name it.
    label: Text<1, 60>,
    /// The tools that it may call, while the Bot offers them.
    tools: BotTools,
}

#[derive(Serialize, JsonSchema)]
pub struct NewAccessToken {
    #[serde(flatten)]
    view: AccessTokenView,
    /// Shown once.
    token: Secret,
    mcp_url: String,
}

impl Operation for CreateAccessToken {
    const SPEC: Spec =
        Spec::named("create_access_token").post("/v1/bots/{bot_id}/access-tokens", 201);
    type Context = Call;
    type Output = NewAccessToken;

    async fn run(self, cx: &Call) -> Result<NewAccessToken> {
        let label = name::display_name(&self.label)
            .ok_or_else(|| Error::invalid("label", "give one that is not blank"))?;
        if self.tools.0.is_empty() {
            return Err(Error::invalid("tools", "name at least one"));
        }
        cx.commit(move |tx, cx| {
            let (bot, most) =
                (cx.caller.own_bot(tx, self.bot_id)?, cx.limits().access_tokens_per_owner);
            if limits::is_full(tx.access_tokens_of(bot.owner_id)?.len(), most) {
                return Err(Error::quota(most, "access tokens for each owner"));
            }
            let secret = Secret::random::<32>("atk_");
            let token = AccessToken {
                id: AccessTokenId::new(cx.now),
                fingerprint: secret::fingerprint(secret.expose()),
                owner_id: bot.owner_id,
                bot_id: bot.id,
                label: label.clone(),
                tools: self.tools.clone(),
                minted_by: cx.caller.token,
                created_at: cx.now,
                last_used_at: None,
                revoked_at: None,
            };
            tx.insert(&token)?;
            let fact =
                PipFact::AccessTokenCreated { bot_id: bot.id, label: &label, tools: &self.tools };
            tx.audit(cx.actor, token.id, &[bot.owner_id], &fact.into())?;
            let mcp_url = format!("{}/v1/bots/{}/mcp", cx.base_url, bot.id);
            Ok(NewAccessToken { view: token.into(), token: secret, mcp_url })
        })
        .await
    }
}
