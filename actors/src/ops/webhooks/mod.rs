//! A Bot's webhook. Each operation has two routes: one with the Bot's id in its path, for a login
//! or the Bot itself, and one under `/v1/connector`, which also carries its tool.

pub mod clear;
pub mod get;
pub mod list_pushes;
pub mod rotate_secret;
pub mod set;
pub mod test;
pub mod view;

use crate::{ops::prelude::*, store::Bot, wire::name::BotRef};

/// How a request names the Bot.
#[derive(Clone)]
enum Whose {
    InPath(BotId),
    /// By default the oldest.
    Named(Option<BotRef>),
}

impl Whose {
    fn bot(&self, db: &mut Db, cx: &Scope) -> Result<Bot> {
        match self {
            Self::InPath(id) => cx.caller.own_bot(db, *id),
            Self::Named(Some(name)) => cx.caller.own_bot_named(db, name),
            Self::Named(None) => cx.caller.own_bot_or_oldest(db, None),
        }
    }
}
