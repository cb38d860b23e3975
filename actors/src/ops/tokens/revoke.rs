use crate::{ops::prelude::*, wire::status::Validity};

/// Ends a connector token at once and for good. Use it when a token may have leaked. Revoking
/// your own cuts you off.
#[derive(Deserialize, JsonSchema)]
pub struct RevokeConnectorToken {
    token_id: TokenId,
}

#[derive(Serialize, JsonSchema)]
pub struct RevokedToken {
    token_id: TokenId,
    status: Validity,
}

impl Operation for RevokeConnectorToken {
    const SPEC: Spec = Spec::named("revoke_connector_token")
        .protects()
        .delete("/v1/connector-tokens/{token_id}")
        .tool(Effect::Destructive);
    type Context = Call;
    type Output = RevokedToken;

    async fn run(self, cx: &Call) -> Result<RevokedToken> {
        let Self { token_id } = self;
        cx.commit(move |tx, cx| {
            let own = tx.find(token_id)?.filter(|token| cx.caller.covers_token(token));
            let token = own.filter(|token| super::KINDS.contains(&token.kind));
            let token = token.ok_or_else(|| {
                Code::TokenNotFound.because("token_id: you have no such connector")
            })?;
            super::end(tx, &cx.services, token, cx.actor)?;
            Ok(RevokedToken { token_id, status: Validity::Revoked })
        })
        .await
    }
}
