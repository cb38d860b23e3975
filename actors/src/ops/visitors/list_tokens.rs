use super::view::{AccessTokenView, ToolsetView};
use crate::ops::prelude::*;

/// Lists the live tokens for a Bot's own MCP endpoint, and the tools that it offers there.
#[derive(Deserialize, JsonSchema)]
pub struct ListAccessTokens {
    bot_id: BotId,
}

#[derive(Serialize, JsonSchema)]
pub struct AccessTokens {
    tokens: Vec<AccessTokenView>,
    tools: ToolsetView,
}

impl Operation for ListAccessTokens {
    const SPEC: Spec = Spec::named("list_access_tokens").get("/v1/bots/{bot_id}/access-tokens");
    type Context = Call;
    type Output = AccessTokens;

    async fn run(self, cx: &Call) -> Result<AccessTokens> {
        cx.read(move |db, cx| {
            let bot = cx.caller.own_bot(db, self.bot_id)?;
            let own = db
                .access_tokens_of(bot.owner_id)?
                .into_iter()
                .filter(|token| token.bot_id == bot.id);
            Ok(AccessTokens {
                tokens: own.map(Into::into).collect(),
                tools: db.toolset_of(bot.id)?.into(),
            })
        })
        .await
    }
}
