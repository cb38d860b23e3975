//! Chats as an agent that speaks A2A sees them: each line is a [task](crate::policy::tasks).
//!
//! The caller is one Bot: that of its token, or else its owner's oldest whose key the server holds.

pub mod agents;
pub mod cancel;
pub mod get;
pub mod list;
pub mod send;
mod view;

use super::prelude::*;
use crate::{
    conversation,
    store::{Bot, Conversation, Party},
    wire::{name::BotRef, status::BotStatus},
};

/// The Bot that calls.
fn caller(db: &mut Db, cx: &Scope) -> Result<Party> {
    Ok(cx.caller.custodial_bot(db, None)?.party())
}

/// The friend of `own` that is called `name`. A stranger looks like no Bot at all.
fn friend(db: &mut Db, own: BotId, name: &BotRef) -> Result<Bot> {
    if let Some(bot) = db.bot_named(name)?.filter(|bot| bot.status != BotStatus::Remote)
        && db.friendship(own, bot.id)?.is_some()
    {
        return Ok(bot);
    }
    Err(Code::BotNotFound
        .because("your Bot has no friend by that name; its extended card lists them"))
}

/// The chat `id`, if `own` knows of it and any Bot that is `named` is at its other end.
fn chat(
    db: &mut Db,
    own: Party,
    named: Option<&BotRef>,
    id: ConversationId,
) -> Result<Option<Conversation>> {
    let Some(chat) = db.find(id)?.filter(|chat| chat.parties().any(|party| party == own)) else {
        return Ok(None);
    };
    let other = db.get(chat.other(own.bot).bot)?;
    Ok(named.is_none_or(|name| name.names(other.id, &other.handle)).then_some(chat))
}

fn known_chat(
    db: &mut Db,
    own: Party,
    named: Option<&BotRef>,
    id: ConversationId,
) -> Result<Conversation> {
    chat(db, own, named, id)?.ok_or_else(conversation::unknown)
}
