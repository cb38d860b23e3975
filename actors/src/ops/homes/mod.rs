//! FlyBot homes and their members. A home only groups: no grant to it or by it covers a member.

pub mod add_member;
pub mod list_members;
pub mod remove_member;

use super::prelude::*;
use crate::{access::Principal, store::Bot, wire::name::BotRef};

/// The caller's own home with this id or handle.
pub fn own(db: &mut Db, caller: &Principal, name: &BotRef) -> Result<Bot> {
    let home = db.bot_named(name)?.filter(|bot| bot.is_home() && caller.covers(bot.party()));
    home.ok_or_else(|| Code::HomeNotFound.because("home: you have no such home"))
}
