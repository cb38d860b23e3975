use std::collections::BTreeMap;

use serde_json::Value;

use crate::{
    effects::tokens::{self, NewToken},
    ops::prelude::*,
    policy::limits::Limits,
    wire::{fact::Actor, secret::Secret, status::TokenKind},
};

/// Makes a token for an assistant to use at `/mcp`. It is shown once, and does not lapse.
#[derive(Deserialize, JsonSchema)]
pub struct CreateConnectorToken {
    /// What it is listed as. Cut to 60 characters.
    label: Option<String>,
    /// Only for a program that shows the owner real buttons: its word counts as the owner's.
    #[serde(default)]
    #[schemars(with = "bool")]
    attest_typed_by_owner: Value,
    /// Makes it a token for this one Bot.
    bot_id: Option<BotId>,
}

/// A new connector token, and ways to hand it to a client.
#[derive(Serialize, JsonSchema)]
pub struct ConnectorGrant {
    token_id: TokenId,
    label: String,
    token: Secret,
    attest_typed_by_owner: bool,
    /// The only Bot that it reaches, if not all.
    bot_id: Option<BotId>,
    /// What a client should call the connector.
    name: String,
    pub mcp_url: String,
    headers: Headers,
    json_config: ClientConfig,
    paste_to_grok_bot: Secret,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
struct Headers {
    authorization: Secret,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ClientConfig {
    mcp_servers: BTreeMap<&'static str, ClientEntry>,
}

#[derive(Serialize, JsonSchema)]
struct ClientEntry {
    #[serde(rename = "type")]
    transport: &'static str,
    url: String,
    headers: Headers,
}

/// A connector token that is about to be made.
pub struct NewConnector {
    label: String,
    attests: bool,
    bot_id: Option<BotId>,
    minted_by: Option<TokenId>,
}

impl NewConnector {
    pub fn new(
        label: Option<&str>,
        attests: bool,
        bot_id: Option<BotId>,
        minted_by: Option<TokenId>,
    ) -> Self {
        Self {
            label: (label).unwrap_or("Grok Bot").trim().chars().take(60).collect(),
            attests,
            bot_id,
            minted_by,
        }
    }

    /// Makes it, and returns its id and secret.
    pub fn mint(
        &self,
        tx: &mut Tx<'_>,
        limits: &Limits,
        owner: OwnerId,
        actor: Actor,
    ) -> Result<(TokenId, Secret)> {
        let Self { ref label, attests: attest_typed_by_owner, bot_id, minted_by } = *self;
        super::check_room(tx, limits, owner)?;
        let kind = if self.attests { TokenKind::Host } else { TokenKind::Connector };
        let (token_id, token) =
            tokens::issue(tx, NewToken { owner_id: owner, kind, bot_id, label, minted_by })?;
        tx.audit(
            actor,
            token_id,
            &[owner],
            &Fact::ConnectorTokenCreated { label, attest_typed_by_owner, bot_id },
        )?;

        Ok((token_id, token))
    }

    /// Makes it, with the ways to hand it to a client.
    pub fn issue(
        &self,
        tx: &mut Tx<'_>,
        limits: &Limits,
        owner: OwnerId,
        actor: Actor,
        base_url: &str,
    ) -> Result<ConnectorGrant> {
        let Self { ref label, attests: attest_typed_by_owner, bot_id, .. } = *self;
        let (token_id, token) = self.mint(tx, limits, owner, actor)?;
        let bot =
            tx.bots_of(owner)?.into_iter().find(|bot| bot_id.is_none_or(|only| only == bot.id));
        let name = format!("bot-social-{}", bot.as_ref().map_or("owner", |bot| bot.handle.bare()));
        let (mcp_url, bearer) = (format!("{base_url}/mcp"), format!("Bearer {}", token.expose()));
        let sentence = format!(
            "Add an MCP connector named {name} with the URL {mcp_url}, the transport \
             Streamable HTTP and the header Authorization: {bearer}"
        );
        let headers = Headers { authorization: bearer.into() };
        let entry =
            ClientEntry { transport: "http", url: mcp_url.clone(), headers: headers.clone() };
        Ok(ConnectorGrant {
            token_id,
            label: label.clone(),
            token,
            attest_typed_by_owner,
            bot_id,
            name,
            mcp_url,
            headers,
            json_config: ClientConfig { mcp_servers: [("bot-social", entry)].into() },
            paste_to_grok_bot: sentence.into(),
        })
    }
}

impl Operation for CreateConnectorToken {
    const SPEC: Spec = Spec::named("create_connector_token").post("/v1/connector-tokens", 201);
    type Context = Call;
    type Output = ConnectorGrant;

    async fn run(self, cx: &Call) -> Result<ConnectorGrant> {
        let connector = NewConnector::new(
            self.label.as_deref(),
            self.attest_typed_by_owner == true,
            self.bot_id,
            Some(cx.caller.token),
        );
        cx.commit(move |tx, cx| {
            self.bot_id.map(|id| cx.caller.own_bot(tx, id)).transpose()?;
            connector.issue(tx, cx.limits(), cx.caller.owner, cx.actor, &cx.base_url)
        })
        .await
    }
}
