//! Reading a Bot's queue: by poll, long poll or stream.

pub mod inbox;
pub mod listen;
pub mod poll;

use std::time::Duration;

use serde_json::value::RawValue;

use super::prelude::*;
use crate::{
    inbox::Interest,
    wire::{event::EventPage, input::Count},
};

/// Up to `limit` of a Bot's events after `since`.
fn page(db: &mut Db, bot: BotId, since: Seq, limit: u32) -> Result<EventPage> {
    let events = db.events_of(bot, since, limit)?;
    Ok(EventPage {
        next_cursor: events.last().map_or(since, |last| last.seq),
        gap: since < db.get(bot)?.events_pruned_to,
        events: events
            .into_iter()
            .map(|event| RawValue::from_string(event.item))
            .collect::<Result<_, _>>()?,
    })
}

/// `first`, unless it is empty and an event comes within `wait` seconds (at most 55).
async fn or_wait(
    cx: &Call,
    bot: BotId,
    first: EventPage,
    limit: u32,
    wait: Count,
) -> Result<EventPage> {
    let wait = Duration::from_secs(wait.within(0, 55).into());
    if !first.events.is_empty() || wait.is_zero() || limit == 0 {
        return Ok(first);
    }
    let (deadline, since) = (cx.now() + wait, first.next_cursor);
    let interest = Interest { bot: Some(bot), kinds: None };
    let mut listener = cx.platform.open_listener(cx.caller, interest, Some(since)).await?;
    cx.stand_aside();
    let arrived = tokio::select! {
        events = listener.next() => events?.is_some(),
        () = cx.services().clock.sleep_until(deadline) => false,
    };
    if arrived { cx.read(move |db, _| page(db, bot, since, limit)).await } else { Ok(first) }
}
