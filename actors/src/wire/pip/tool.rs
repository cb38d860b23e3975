//! The tools of a Bot's own MCP endpoint.

use std::collections::BTreeSet;

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::wire::words;

words! {
    /// Something that a Bot offers to outside callers.
    BotTool {
        /// Its names and description.
        Profile = "get_profile",
        /// Its owner's shareable memories.
        Recall = "recall",
        /// When its owner is free.
        Availability = "get_availability",
        /// A word for it.
        LeaveMessage = "leave_message",
        /// A time to meet its owner.
        ProposeMeeting = "propose_meeting",
    }
}

/// Some of those tools.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, AsExpression, FromSqlRow)]
#[serde(transparent)]
#[diesel(sql_type = sql_types::Text)]
pub struct BotTools(pub BTreeSet<BotTool>);

words! {
    /// How far an outside caller's call has come.
    CallStatus {
        /// It waits for the owner.
        Pending = "pending_approval",
        /// The same call may now run once.
        Approved = "approved",
        /// It may not.
        Refused = "rejected",
        /// It has run.
        Done = "done",
    }
}
