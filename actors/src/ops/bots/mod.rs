//! Bots, their keys and their tokens.

pub mod add_key;
pub mod card;
pub mod custody_status;
pub mod disable_custody;
pub mod emergency_stop;
pub mod enable_custody;
pub mod get_profile;
pub mod list;
pub mod look;
pub mod new_bot;
pub mod read_profile;
pub mod register;
pub mod resume;
pub mod revoke_key;
pub mod rotate_token;
pub mod update_profile;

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
