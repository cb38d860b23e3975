//! Who is thinking in this room. It is the only state that a restart may lose.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::RoomActor;
use crate::{
    runtime::directory::{Answer, Request},
    store::Room,
    wire::{error::Result, id::BotId, time::Timestamp},
};

/// Tells a room that a member is thinking until then or, with no time, has stopped.
#[derive(Debug, Serialize, Deserialize)]
pub struct Signal {
    pub from: BotId,
    pub until: Option<Timestamp>,
}

impl Request<RoomActor> for Signal {
    type Reply = ();

    async fn handle(self, room: &mut RoomActor) -> Result<Answer<()>> {
        if room.thinking.len() == room.thinking.capacity() {
            room.forget_lapsed_signals();
        }
        match self.until {
            Some(until) => room.thinking.insert(self.from, until),
            None => room.thinking.remove(&self.from),
        };
        Ok(Answer::Now(()))
    }
}

/// Asks a room who is thinking, and until when. Of a crowd it gives those who will be longest.
#[derive(Debug, Serialize, Deserialize)]
pub struct WhoIsThinking;

impl Request<RoomActor> for WhoIsThinking {
    type Reply = Vec<(BotId, Timestamp)>;

    async fn handle(self, room: &mut RoomActor) -> Result<Answer<Self::Reply>> {
        room.forget_lapsed_signals();
        let mut thinking: Vec<_> =
            room.thinking.iter().map(|(bot, until)| (*bot, *until)).collect();
        if thinking.len() > Room::CIRCLE.into() {
            thinking.select_nth_unstable_by_key(Room::CIRCLE.into(), |&(bot, until)| {
                (Reverse(until), bot)
            });
            thinking.truncate(Room::CIRCLE.into());
        }
        thinking.sort_unstable();
        Ok(Answer::Now(thinking))
    }
}

impl RoomActor {
    fn forget_lapsed_signals(&mut self) {
        let now = self.services.clock.now();
        self.thinking.retain(|_, until| *until > now);
    }
}
