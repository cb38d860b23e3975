use crate::{effects::pip::visitors, ops::prelude::*, wire::views::Done};

/// Ends a token for a Bot's own MCP endpoint, with the cards that it raised.
#[derive(Deserialize, JsonSchema)]
pub struct RevokeAccessToken {
    bot_id: BotId,
    token_id: AccessTokenId,
}

impl Operation for RevokeAccessToken {
    const SPEC: Spec = Spec::named("revoke_access_token")
        .protects()
        .delete("/v1/bots/{bot_id}/access-tokens/{token_id}");
    type Context = Call;
    type Output = Done;

    async fn run(self, cx: &Call) -> Result<Done> {
        cx.commit(move |tx, cx| {
            let bot = cx.caller.own_bot(tx, self.bot_id)?;
            let token = tx
                .find(self.token_id)?
                .filter(|token| token.bot_id == bot.id && token.revoked_at.is_none());
            let token = token.ok_or_else(|| {
                Code::TokenNotFound.because("token_id: that Bot has no such live token")
            })?;
            visitors::revoke(tx, token, cx.actor).map(|()| Done::OK)
        })
        .await
    }
}
