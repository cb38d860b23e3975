//! Chats, and the ways in which a line enters one.

pub mod close;
pub mod create;
pub mod draft;
pub mod extend;
pub mod get;
pub mod list;
pub mod report_not_delivered;
pub mod search;
pub mod send;
pub mod send_as_member;
pub mod start;
pub mod view;

use super::prelude::*;
use crate::{
    access::Principal,
    bot::{Destination, Draft},
    conversation,
    outbound::{self, Ground, Sent},
    store::{Conversation, Party},
    wire::line::{Marks, Payload},
};

/// A chat, and the caller's side of it.
pub fn own(db: &mut Db, caller: &Principal, id: ConversationId) -> Result<(Conversation, Party)> {
    let chat = db.find(id)?.ok_or_else(conversation::unknown)?;
    match caller.side(chat.parties()) {
        Some(side) => Ok((chat, side)),
        None if caller.covers(chat.peer()) => Err(conversation::unknown()),
        None if caller.as_bot().is_some() => Err(conversation::not_a_member()),
        None => Err(Code::Forbidden.because("conversation_id: that conversation is not yours")),
    }
}

/// Has `bot` draft a line. Every line, signed or custodial, goes this way.
pub async fn say(
    cx: &Call,
    bot: BotId,
    (destination, ground): (Destination, Ground),
    payload: Payload,
    marks: Marks,
) -> Result<Sent> {
    outbound::until_current(|freshness| {
        let draft = Draft {
            caller: cx.caller,
            envelope: cx.envelope.clone(),
            destination: destination.clone(),
            ground: ground.clone(),
            payload: payload.clone(),
            marks: marks.clone(),
            claim: cx.claim.clone(),
            freshness,
        };
        cx.platform.bots.ask(bot, draft)
    })
    .await
}
