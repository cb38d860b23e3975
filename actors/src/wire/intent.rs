//! What a chat is for.

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{capability::Capabilities, json::Fields, words};

words! {
    /// The purposes that a chat can have.
    IntentKind {
        /// Finding a time to meet.
        ScheduleMeeting = "schedule_meeting",
        /// Anything else.
        GeneralChat = "general_chat",
    }
}

/// The purpose of a chat, as the Bot that opened it stated it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
pub struct Intent {
    /// The kind of chat.
    #[serde(rename = "type")]
    pub kind: IntentKind,
    /// The purpose in a sentence.
    pub summary: String,
    /// Details, in any form that the two Bots understand.
    pub params: Value,
    /// The capabilities that may be used in this chat, where they are also granted.
    pub allowed_capabilities: Capabilities,
    /// How to tell that the chat has served its purpose.
    pub success_criteria: Value,
    /// Always null: chats have no turn limit.
    pub max_turns: (),
}

impl Intent {
    /// An intent with no free text.
    pub fn plain(kind: IntentKind, allowed_capabilities: Capabilities) -> Self {
        Self {
            kind,
            summary: String::new(),
            params: Fields::new().into(),
            allowed_capabilities,
            success_criteria: Value::Null,
            max_turns: (),
        }
    }

    /// What the peer sees until an owner has let the free text out.
    #[must_use]
    pub fn without_text(&self) -> Self {
        Self::plain(self.kind, self.allowed_capabilities.clone())
    }
}
