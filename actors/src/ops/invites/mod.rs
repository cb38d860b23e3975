//! Invite links: the way in which two owners become friends.

pub mod create;
pub mod join;
pub mod list;
pub mod preview;
pub mod revoke;
pub mod view;

use super::prelude::*;
use crate::{
    access::Principal,
    policy::{capabilities, reach},
    store::{Bot, Invite},
    wire::{capability::Capabilities, name::BotRef, secret},
};

/// The code that `text` is, or ends in.
fn code_in(text: &str) -> &str {
    let tail = text.rsplit("/i/").next().unwrap_or_default().trim();
    tail.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default()
}

/// The invite that a code, or a link that ends in one, stands for.
pub(super) fn by_code(db: &mut Db, text: &str) -> Result<Option<Invite>> {
    db.invite_with(&secret::fingerprint(code_in(text)))
}

pub(super) fn unknown() -> Error {
    Code::InviteNotFound
        .because("code: there is no such invite; check the link, whose case matters")
}

/// The live Bot that the caller named in either field. With neither it is the oldest active home
/// member, else the oldest active Bot that is not a home, else the home.
pub fn choose_bot(db: &mut Db, caller: &Principal, named: [Option<&BotRef>; 2]) -> Result<Bot> {
    let named = named.into_iter().flatten().filter(|_| caller.as_bot().is_none());
    let mut named: Vec<_> =
        named.map(|name| caller.own_bot_named(db, name)).collect::<Result<_>>()?;
    named.dedup_by_key(|bot| bot.id);
    if named.len() > 1 {
        return Err(Error::invalid(
            "bot_handle",
            "it names another Bot than the id does; give one of them",
        ));
    }

    let bot = if named.is_empty() {
        caller.bots(db)?.into_iter().min_by_key(Bot::rank)
    } else {
        named.pop()
    };
    let bot =
        bot.ok_or_else(|| Error::invalid("bot_id", "you have no Bot yet; register one first"))?;
    reach::check_live(bot.status).map(|()| bot)
}

/// Whether a call gives more than every friendship has, which a plain connector must confirm.
fn needs_confirming(cx: &Call, given: &Capabilities) -> bool {
    cx.caller.is_plain_connector() && !given.iter().all(capabilities::is_default)
}
