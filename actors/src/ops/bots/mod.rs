//! Bots, their keys and their tokens.

pub mod add_key;
pub mod custody_status;
pub mod list;
pub mod new_bot;
pub mod register;
pub mod revoke_key;
pub mod rotate_token;

use super::prelude::*;
use crate::wire::{input::Text, status::Validity};

/// The name of a key.
type Kid = Text<1, 64>;

/// What a key now is.
#[derive(Serialize, JsonSchema)]
pub struct KeyStatus {
    bot_id: BotId,
    kid: String,
    status: Validity,
}
