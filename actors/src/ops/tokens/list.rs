use crate::{
    ops::prelude::*,
    store::Token,
    wire::status::{TokenKind, Validity},
};

/// Lists the owner's connector tokens, newest first, revoked ones included. Use it to find the
/// id of one to revoke. The tokens themselves are never shown again.
#[derive(Deserialize, JsonSchema)]
pub struct ListConnectorTokens {}

#[derive(Serialize, JsonSchema)]
pub struct ConnectorTokens {
    tokens: Vec<TokenRow>,
    /// The caller's own, if it is a connector.
    current_token_id: Option<TokenId>,
}

#[derive(Serialize, JsonSchema)]
pub struct TokenRow {
    token_id: TokenId,
    label: String,
    attest_typed_by_owner: bool,
    /// Whether its client connected by OAuth.
    oauth: bool,
    bot_id: Option<BotId>,
    created_at: Timestamp,
    /// To within a minute.
    last_used_at: Option<Timestamp>,
    status: Validity,
    revoked_at: Option<Timestamp>,
}

impl From<Token> for TokenRow {
    fn from(token: Token) -> Self {
        Self {
            token_id: token.id,
            label: token.label,
            attest_typed_by_owner: token.kind == TokenKind::Host,
            oauth: token.audience.is_some(),
            bot_id: token.bot_id,
            created_at: token.created_at,
            last_used_at: token.last_used_at,
            status: Validity::unless(token.revoked_at.is_some()),
            revoked_at: token.revoked_at,
        }
    }
}

impl Operation for ListConnectorTokens {
    const SPEC: Spec =
        Spec::named("list_connector_tokens").get("/v1/connector-tokens").tool(Effect::Reads);
    type Context = Call;
    type Output = ConnectorTokens;

    async fn run(self, cx: &Call) -> Result<ConnectorTokens> {
        let caller = cx.caller;
        let tokens = cx.read(move |db, _| db.tokens_of(caller.owner, super::KINDS)).await?;
        Ok(ConnectorTokens {
            tokens: tokens
                .into_iter()
                .filter(|token| caller.covers_token(token))
                .map(Into::into)
                .collect(),
            current_token_id: (!caller.is_login()).then_some(caller.token),
        })
    }
}
