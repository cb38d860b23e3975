//! The signal that a Bot is working on an answer. It carries no text, and is never stored.

pub mod list;
pub mod set;

use super::prelude::*;
use crate::{
    policy::reach::{self, Denial},
    store::Bot,
    wire::{name::BotRef, words},
};

words! {
    /// What a Bot is doing.
    Activity {
        Thinking = "thinking",
        Idle = "idle",
    }
}

/// The caller's own live Bot with this id or handle.
fn own_bot(db: &mut Db, cx: &Scope, name: &BotRef) -> Result<Bot> {
    match db.bot_named(name)? {
        Some(bot) if cx.caller.covers(bot.party()) => reach::check_live(bot.status).map(|()| bot),
        None if cx.caller.as_bot().is_none() => {
            Err(Code::BotNotFound.because("bot_id: you have no such Bot"))
        }
        _ => Err(Code::Forbidden.because("bot_id: that Bot is not yours to use")),
    }
}

/// Whether `from` could send `to` a reply, which is what a signal promises.
fn reaches(db: &mut Db, from: BotId, to: BotId, now: Timestamp) -> Result<Result<(), Denial>> {
    Ok(match db.friendship(from, to)? {
        Some(friendship) => db.link(friendship.id, from, to)?.covers(true, now),
        None => Err(Denial::NoRelationship),
    })
}
