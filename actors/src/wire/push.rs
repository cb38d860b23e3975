//! The vocabulary of pushes.

use std::collections::BTreeMap;

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words;

words! {
    /// What a push is for.
    PushKind {
        /// It says that events wait.
        Events = "events",
        /// Its owner asked for it.
        Test = "test",
    }
}

words! {
    /// What became of a push.
    PushStatus {
        /// It has attempts left.
        Sending = "sending",
        /// The receiver took it.
        Delivered = "delivered",
        /// The receiver did not.
        Failed = "failed",
        /// The webhook was changed or removed, or its Bot stopped.
        Cancelled = "cancelled",
        /// It waits, and grows, until the hourly cap has room.
        RateLimited = "rate_limited",
    }
}

/// How many events of each type a push stands for.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema, AsExpression, FromSqlRow)]
#[serde(transparent)]
#[diesel(sql_type = sql_types::Text)]
pub struct Counts(pub BTreeMap<String, i64>);

impl Counts {
    pub fn total(&self) -> i64 {
        self.0.values().sum()
    }
}
