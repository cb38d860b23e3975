//! Tokens, tools and calls as the Bot's owner sees them.

use serde_json::Value;

use crate::{
    ops::prelude::*,
    store::{AccessToken, Toolset},
    wire::{
        pip::tool::{BotTool, BotTools, CallStatus},
        untrusted::Untrusted,
    },
};

#[derive(Serialize, JsonSchema)]
pub struct AccessTokenView {
    token_id: AccessTokenId,
    bot_id: BotId,
    label: String,
    tools: BotTools,
    created_at: Timestamp,
    last_used_at: Option<Timestamp>,
}

impl From<AccessToken> for AccessTokenView {
    fn from(
        AccessToken { id, bot_id, label, tools, created_at, last_used_at, .. }: AccessToken,
    ) -> Self {
        Self { token_id: id, bot_id, label, tools, created_at, last_used_at }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct ToolsetView {
    offered: BotTools,
    /// Each call of these waits for the owner.
    sensitive: BotTools,
}

impl From<Toolset> for ToolsetView {
    fn from(Toolset { offered, sensitive, .. }: Toolset) -> Self {
        Self { offered, sensitive }
    }
}

/// A sensitive call, on its card.
#[derive(Serialize, JsonSchema)]
pub struct CardCall {
    tool: BotTool,
    token_id: AccessTokenId,
    /// What the owner called the token.
    label: String,
    status: CallStatus,
    /// The arguments.
    #[serde(flatten)]
    words: Untrusted<Value>,
}

impl CardCall {
    /// The call, and the card in one line with none of the caller's words.
    pub fn load(db: &mut Db, id: ToolCallId) -> Result<(Self, String)> {
        let call = db.get(id)?;
        let (label, tool, words) =
            (db.get(call.token_id)?.label, call.tool, Value::from(call.arguments.0).into());
        let summary = format!("Let the holder of the token “{label}” call {tool} once");
        Ok((Self { tool, token_id: call.token_id, label, status: call.status, words }, summary))
    }
}
