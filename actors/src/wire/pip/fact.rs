//! What the audit log records of babot/1, memories and outside callers. No record holds their text.

use serde::Serialize;

use super::{
    LetterStatus, Tier,
    capability::{Family, PipCapability},
    keys::Custody,
    tool::{BotTool, BotTools, CallStatus},
};
use crate::wire::{
    error::Code,
    fact::Fact,
    id::{BotId, LetterId, RelationshipId},
    key::PublicKey,
};

/// A record's `action` and `data`.
#[derive(Debug, Serialize)]
#[serde(tag = "action", content = "data")]
pub enum PipFact<'a> {
    #[serde(rename = "pip.key_changed")]
    KeyChanged { epoch: i32, public_key: PublicKey, custody: Custody, chain_broken: bool },
    #[serde(rename = "pip.drafted")]
    Drafted { exchange_id: LetterId, capability: PipCapability, to: BotId },
    #[serde(rename = "pip.sent")]
    Sent {
        exchange_id: LetterId,
        capability: PipCapability,
        from: BotId,
        to: BotId,
        status: LetterStatus,
        body_hash: &'a str,
    },
    #[serde(rename = "pip.delivered")]
    Delivered { exchange_id: LetterId },
    #[serde(rename = "pip.failed")]
    Failed { exchange_id: LetterId, reason: &'a str },
    #[serde(rename = "pip.refused")]
    Refused { code: Code },
    #[serde(rename = "pip.mute_lifted")]
    MuteLifted { family: Family },
    #[serde(rename = "relationship.paused")]
    Paused {},
    #[serde(rename = "relationship.resumed")]
    Resumed {},
    #[serde(rename = "relationship.joined_remotely")]
    JoinedRemotely { relationship_id: RelationshipId, server: &'a str },
    #[serde(rename = "memory.created")]
    MemoryCreated { tier: Tier },
    #[serde(rename = "memory.updated")]
    MemoryUpdated { tier: Tier, body_changed: bool },
    #[serde(rename = "memory.forgotten")]
    MemoryForgotten { tier: Tier },
    #[serde(rename = "access_token.created")]
    AccessTokenCreated { bot_id: BotId, label: &'a str, tools: &'a BotTools },
    #[serde(rename = "access_token.revoked")]
    AccessTokenRevoked {},
    #[serde(rename = "bot.tools_set")]
    ToolsSet { offered: &'a BotTools, sensitive: &'a BotTools },
    #[serde(rename = "bot.tool_called")]
    ToolCalled { bot_id: BotId, tool: BotTool, status: CallStatus },
}

impl<'a> From<PipFact<'a>> for Fact<'a> {
    fn from(fact: PipFact<'a>) -> Self {
        Self::Pip(fact)
    }
}
