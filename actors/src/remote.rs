//! The requests that one node may make of another's actors.

use std::sync::Arc;

use crate::{
    bot::{self, BotActor, Surroundings},
    cluster::{Call, Placed, Portable},
    conversation::{self, ConversationActor},
    room::{self, RoomActor},
    wire::error::{Error, Result},
};

/// Nodes of two releases run side by side during an upgrade, so a request that changes needs a new kind.
macro_rules! portable {
    ($bots:ident, $around:ident; $($actor:ident at $placed:expr => { $($kind:literal: $request:ty,)+ })+) => {
        $($(impl Portable<$actor> for $request {
            const KIND: &'static str = $kind;
        })+)+

        /// Carries out what another node asks.
        pub async fn answer(
            $bots: Arc<Placed<BotActor>>,
            $around: Arc<Surroundings>,
            call: Call,
        ) -> Result<Vec<u8>> {
            match &*call.kind {
                $($($kind => $placed.answer::<$request>(call).await,)+)+
                kind => Err(Error::unavailable("other nodes", format_args!("{kind} is of another release"))),
            }
        }
    };
}

portable! {
    bots, around;
    BotActor at bots => {
        "bot.draft": bot::Draft,
        "bot.signal": bot::Signal,
        "bot.speak": bot::Speak,
        "bot.spend_signal": bot::SpendSignal,
        "bot.verify": bot::Verify,
        "bot.who_is_thinking": bot::WhoIsThinking,
    }
    ConversationActor at around.conversations => {
        "conversation.post": conversation::Post,
        "conversation.release": conversation::Release,
    }
    RoomActor at around.rooms => {
        "room.post": room::Post,
        "room.signal": room::Signal,
        "room.who_is_thinking": room::WhoIsThinking,
    }
}
