//! The actor of one face room. It holds each seat's pace and loop detection, and presence.
//!
//! It does not wait while a line commits: the writer gives lines their order.

mod post;
mod presence;

use std::{cell::RefCell, collections::HashMap, rc::Rc, sync::Arc};

pub use self::{
    post::{Post, Posted},
    presence::{Signal, WhoIsThinking},
};
use crate::{
    policy::{
        limits::HOUR,
        loops::Trace,
        voice::{self, Voice},
    },
    runtime::directory::Entity,
    services::Services,
    wire::{
        error::Result,
        id::{BotId, RoomId},
        time::Timestamp,
    },
};

/// One room.
pub struct RoomActor {
    id: RoomId,
    services: Arc<Services>,
    /// Those who have spoken lately. Each is shared with its lines in flight, which give back
    /// their place if they are refused.
    voices: HashMap<BotId, Rc<RefCell<Voice>>>,
    /// Until when each Bot counts as thinking.
    thinking: HashMap<BotId, Timestamp>,
}

impl Entity for RoomActor {
    const NAME: &'static str = "room";
    type Id = RoomId;
    type Env = Services;

    async fn load(id: RoomId, services: &Arc<Services>) -> Result<Self> {
        Ok(Self {
            id,
            services: services.clone(),
            voices: HashMap::new(),
            thinking: HashMap::new(),
        })
    }
}

impl RoomActor {
    /// The recent lines of `bot`. They are read when it first speaks, so a room of any size starts
    /// at once.
    async fn voice_of(&mut self, bot: BotId, now: Timestamp) -> Result<Rc<RefCell<Voice>>> {
        if let Some(voice) = self.voices.get(&bot) {
            return Ok(voice.clone());
        }
        let room = self.id;
        let read = self.services.store.read(move |db| {
            let lines = db.room_drafts(room, bot, now - voice::HORIZON, voice::matters(now))?;
            Ok(lines.iter().rev().map(|(at, text)| (*at, Trace::of_text(text))).collect::<Voice>())
        });
        let voice = Rc::new(RefCell::new(read.await?));
        // The map grows only if it is still full without those who have fallen silent.
        if self.voices.len() == self.voices.capacity() {
            self.voices.retain(|_, voice| voice.borrow().has_spoken(now - HOUR));
        }
        self.voices.insert(bot, voice.clone());
        Ok(voice)
    }
}
