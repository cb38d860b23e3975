//! What one owner can allow another owner's Bot to do.

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words;

words! {
    /// One thing that a Bot may be allowed to do with a friend's Bot.
    Capability {
        /// Write to it.
        Chat = "chat.public",
        /// Read its profile.
        ProfileRead = "profile.read",
        /// See when its owner is busy.
        FreeBusy = "calendar.freebusy.read",
        /// Book its owner's time.
        Book = "calendar.book",
        /// Commit an owner to something.
        Commit = "commitment.make",
        /// Share private data.
        SharePrivate = "data.share.private",
        /// Start a payment.
        Pay = "payment.initiate",
        /// Write to someone outside the platform.
        MessageExternal = "message.external",
    }
}

/// Distinct capabilities, in the order in which they were named.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[derive(AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
pub struct Capabilities(Vec<Capability>);

impl Capabilities {
    /// Each capability in turn.
    pub fn iter(&self) -> impl Iterator<Item = Capability> + '_ {
        self.0.iter().copied()
    }

    /// Whether `capability` is one of these.
    pub fn contains(&self, capability: Capability) -> bool {
        self.0.contains(&capability)
    }
}

impl FromIterator<Capability> for Capabilities {
    fn from_iter<I: IntoIterator<Item = Capability>>(named: I) -> Self {
        let mut distinct = Self::default();
        for capability in named {
            if !distinct.contains(capability) {
                distinct.0.push(capability);
            }
        }
        distinct
    }
}

/// The bounds of a free/busy grant. Other grants have none.
#[derive(
    Debug,
    Clone,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    AsExpression,
    FromSqlRow,
)]
#[diesel(sql_type = sql_types::Text)]
pub struct Scope {
    /// How many days ahead may be seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window_days: Option<std::num::NonZeroU16>,
    /// Which hours of the day may be seen, such as `09:00-18:00`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hours: Option<String>,
}
