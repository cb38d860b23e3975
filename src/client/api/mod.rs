//! The calls, and what they answer.
//!
//! An answer has the fields that programs usually need. [`Answer::json`](super::Answer::json) has
//! the rest. The comment on a call is also what `botctl mcp` tells a model of it.
#![expect(missing_docs, reason = "/openapi.json describes each field of an answer")]

/// Implements [`Call`](super::Call) for each input, from its method, path and answer.
macro_rules! routes {
    ($($call:ty: $method:ident $path:literal $(signed($envelope:ident))? $(, $once:ident)? => $answer:ty;)+) => {$(
        impl $crate::client::Call for $call {
            const ROUTE: $crate::client::Route = $crate::client::Route {
                method: reqwest::Method::$method,
                path: $path,
                envelope: routes!(@envelope $($envelope)?),
                idempotent: routes!(@is $($once)?),
            };
            type Answer = $answer;
        }
    )+};
    (@envelope) => { None };
    (@envelope $kind:ident) => { Some($crate::client::EnvelopeType::$kind) };
    (@is) => { false };
    (@is idempotent) => { true };
}

mod accounts;
mod approvals;
mod calendar;
mod chats;
mod events;
mod friends;
mod invites;
mod memories;
mod pip;
mod push;
mod rooms;

pub use self::{
    accounts::*, approvals::*, calendar::*, chats::*, events::*, friends::*, invites::*,
    memories::*, pip::*, push::*, rooms::*,
};

/// What each file of calls needs.
mod prelude {
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};
    pub use serde_json::Value;

    pub use super::{Done, Peer};
    pub use crate::client::*;
}

use prelude::*;

/// An answer that only says that the call succeeded.
#[derive(Debug, Clone, Deserialize)]
pub struct Done {}

/// Another Bot. Its owner chose its names.
#[derive(Debug, Clone, Deserialize)]
pub struct Peer {
    pub bot_id: BotId,
    pub handle: Handle,
    pub display_name: String,
    #[serde(alias = "owner_name")]
    pub owner_display_name: String,
}
