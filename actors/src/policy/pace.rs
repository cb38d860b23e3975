//! The refusals of a Bot that writes too fast, in a chat or in a room.

use std::time::Duration;

use super::limits::{HOUR, Limits, MINUTE};
use crate::wire::error::{Code, Error, Result};

/// Refuses a line unless there is room for it both in this minute and in this hour.
pub fn check(within_minute: bool, within_hour: bool, limits: &Limits) -> Result<()> {
    if !within_minute {
        let limit = limits.drafts_per_chat_per_minute;
        return Err(too_fast(
            &format!("{limit} lines a minute in one conversation or room"),
            MINUTE,
        ));
    }
    if !within_hour {
        return Err(too_fast(&format!("{} lines an hour", limits.drafts_per_bot_per_hour), HOUR));
    }
    Ok(())
}

fn too_fast(limit: &str, wait: Duration) -> Error {
    Code::RateLimited
        .because(format!("a Bot may draft {limit}; wait before sending more"))
        .retry_after(wait)
}
