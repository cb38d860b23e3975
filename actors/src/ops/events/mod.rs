//! Reading a Bot's queue: by poll, long poll or stream.

pub mod inbox;
pub mod listen;
pub mod poll;

use std::time::Duration;

use serde_json::value::{RawValue, to_raw_value};

use super::prelude::*;
use crate::{
    inbox::Interest,
    wire::{
        input::Count,
        item::EventPage,
        untrusted::{self, Audience},
    },
};

/// Up to `limit` of a Bot's events after `since`.
fn page(db: &mut Db, cx: &Scope, bot: BotId, since: Seq, limit: u32) -> Result<EventPage> {
    let bot = db.get(bot)?;
    let events = db.inbox(bot.owner_id, &[bot.id], since, limit)?;
    Ok(EventPage {
        next_cursor: events.last().map_or(since, |last| last.cursor),
        gap: since < bot.events_pruned_to,
        events: events
            .into_iter()
            .map(|event| match cx.caller.audience() {
                Audience::Program => Ok(RawValue::from_string(event.json)?),
                Audience::Model => with_words_aside(&event.json),
            })
            .collect::<Result<_>>()?,
    })
}

fn with_words_aside(item: &str) -> Result<Box<RawValue>> {
    let mut event = serde_json::from_str(item)?;
    untrusted::set_words_aside(&mut event);
    Ok(to_raw_value(&event)?)
}

/// When a wait of this many seconds, and at most 55, ends. `None` if there is to be no wait.
pub fn deadline(cx: &Call, wait: Count) -> Option<Timestamp> {
    let seconds = wait.within(0, 55);
    (seconds > 0).then(|| cx.now() + Duration::from_secs(seconds.into()))
}

/// `first`, unless it is empty and an event comes within `wait` seconds (at most 55).
async fn or_wait(
    cx: &Call,
    bot: BotId,
    first: EventPage,
    limit: u32,
    wait: Count,
) -> Result<EventPage> {
    let Some(deadline) = deadline(cx, wait).filter(|_| first.events.is_empty() && limit > 0) else {
        return Ok(first);
    };
    let since = first.next_cursor;
    let interest = Interest::Inbox { bot: Some(bot), kinds: None };
    let mut listener = cx.platform.open_listener(cx.caller, interest, Some(since)).await?;
    cx.stand_aside();
    let arrived = tokio::select! {
        events = listener.next() => events?.is_some(),
        () = cx.services().clock.sleep_until(deadline) => false,
    };
    if arrived { cx.read(move |db, cx| page(db, cx, bot, since, limit)).await } else { Ok(first) }
}
