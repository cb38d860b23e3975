//! The tools that Bots offer to outside callers, those callers' tokens, and their calls.

use crate::{
    store::{
        Db, Party, Tx,
        driver::prelude::*,
        row::row,
        schema::{access_tokens, tool_calls, toolsets},
    },
    wire::{
        calendar::Params,
        error::Result,
        id::{AccessTokenId, ApprovalId, BotId, OwnerId, TokenId, ToolCallId},
        pip::tool::{BotTool, BotTools, CallStatus},
        time::Timestamp,
    },
};

/// The tools that a Bot offers, and those of them that wait for its owner.
#[derive(Debug, Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = toolsets)]
pub struct Toolset {
    pub bot_id: BotId,
    pub offered: BotTools,
    pub sensitive: BotTools,
}

row! {
    /// A token for one Bot's own MCP endpoint. It is good nowhere else.
    pub struct AccessToken in access_tokens {
        pub id: AccessTokenId,
        pub fingerprint: Vec<u8>,
        pub owner_id: OwnerId,
        pub bot_id: BotId,
        pub label: String,
        pub tools: BotTools,
        pub minted_by: TokenId,
        pub created_at: Timestamp,
        pub last_used_at: Option<Timestamp>,
        pub revoked_at: Option<Timestamp>,
    }
}

row! {
    /// One call by the holder of such a token.
    pub struct ToolCall in tool_calls {
        pub id: ToolCallId,
        pub token_id: AccessTokenId,
        pub tool: BotTool,
        pub arguments: Params,
        pub digest: String,
        pub status: CallStatus,
        pub card_id: Option<ApprovalId>,
        pub created_at: Timestamp,
    }
}

impl AccessToken {
    pub fn party(&self) -> Party {
        Party { bot: self.bot_id, owner: self.owner_id }
    }
}

impl Db {
    /// What a Bot offers: by default all tools, of which those that tell or do most are sensitive.
    pub fn toolset_of(&mut self, bot_id: BotId) -> Result<Toolset> {
        let set = toolsets::table.find(bot_id).select(Toolset::as_select()).get_result(&mut self.0);
        Ok(set.optional()?.unwrap_or_else(|| Toolset {
            bot_id,
            offered: BotTools(BotTool::ALL.iter().copied().collect()),
            sensitive: BotTools(
                [BotTool::Availability, BotTool::LeaveMessage, BotTool::ProposeMeeting].into(),
            ),
        }))
    }

    pub fn access_token_with(&mut self, fingerprint: &[u8]) -> Result<Option<AccessToken>> {
        let query = access_tokens::table.filter(access_tokens::fingerprint.eq(fingerprint));
        Ok(query.select(AccessToken::as_select()).get_result(&mut self.0).optional()?)
    }

    /// An owner's access tokens that are not revoked, oldest first.
    pub fn access_tokens_of(&mut self, owner: OwnerId) -> Result<Vec<AccessToken>> {
        let live = access_tokens::owner_id.eq(owner).and(access_tokens::revoked_at.is_null());
        let query = access_tokens::table.filter(live).order(access_tokens::created_at);
        Ok(query.select(AccessToken::as_select()).load(&mut self.0)?)
    }

    pub fn tool_calls_since(&mut self, token: AccessTokenId, since: Timestamp) -> Result<i64> {
        let recent = tool_calls::token_id.eq(token).and(tool_calls::created_at.gt(since));
        Ok(tool_calls::table.filter(recent).count().get_result(&mut self.0)?)
    }

    /// The calls made with `token` after `since` that wait for the owner, or may run.
    pub fn open_tool_calls(
        &mut self,
        token: AccessTokenId,
        since: Timestamp,
    ) -> Result<Vec<ToolCall>> {
        let is_open = tool_calls::status
            .eq(CallStatus::Pending)
            .or(tool_calls::status.eq(CallStatus::Approved));
        let recent = tool_calls::token_id.eq(token).and(tool_calls::created_at.gt(since));
        Ok(tool_calls::table
            .filter(recent.and(is_open))
            .select(ToolCall::as_select())
            .load(&mut self.0)?)
    }
}

impl Tx<'_> {
    pub fn save_toolset(&mut self, set: &Toolset) -> Result<()> {
        diesel::delete(toolsets::table.find(set.bot_id)).execute(self.write())?;
        diesel::insert_into(toolsets::table).values(set).execute(self.write())?;
        Ok(())
    }
}
