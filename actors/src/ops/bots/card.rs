//! How a Bot presents itself.

use super::look::LookView;
use crate::{
    ops::prelude::*,
    store::{Bot, Seat},
    wire::{
        name::Handle,
        untrusted::{Aside, Audience},
        views::PublicBot,
    },
};

/// A Bot with its description and, for its owner and its friends, its look.
#[derive(Serialize, JsonSchema)]
pub struct BotCard {
    #[serde(flatten)]
    pub public: PublicBot,
    description: Option<String>,
    #[serde(flatten)]
    look: Option<LookView>,
    #[serde(flatten)]
    aside: Aside,
}

impl BotCard {
    /// For anyone. To its own owner a Bot's words are no peer's, so the audience is `Program`.
    pub fn load(db: &mut Db, audience: Audience, id: BotId) -> Result<Self> {
        let mut aside = Aside::default();
        let description = aside.pass(audience, "description", db.get(id)?.description);
        Ok(Self { public: db.public_bot(id)?, description, look: None, aside })
    }

    pub fn with_look(db: &mut Db, audience: Audience, id: BotId) -> Result<Self> {
        Ok(Self { look: Some(LookView::load(db, id)?), ..Self::load(db, audience, id)? })
    }
}

/// A Bot's names and look.
#[derive(Serialize, JsonSchema)]
pub struct Face {
    bot_id: BotId,
    handle: Handle,
    display_name: String,
    #[serde(flatten)]
    look: LookView,
}

impl Face {
    /// With the names that it had when it took `seat`.
    pub fn seated(db: &mut Db, seat: &Seat) -> Result<Self> {
        Ok(Self {
            bot_id: seat.bot_id,
            handle: seat.handle.clone(),
            display_name: seat.display_name.clone(),
            look: LookView::load(db, seat.bot_id)?,
        })
    }

    pub fn load(db: &mut Db, bot: &Bot) -> Result<Self> {
        Ok(Self {
            bot_id: bot.id,
            handle: bot.handle.clone(),
            display_name: bot.display_name.clone(),
            look: LookView::load(db, bot.id)?,
        })
    }
}

/// A Bot's names and look, with its owner's name.
#[derive(Serialize, JsonSchema)]
pub struct Portrait {
    #[serde(flatten)]
    public: PublicBot,
    #[serde(flatten)]
    look: LookView,
}

impl Portrait {
    pub fn load(db: &mut Db, id: BotId) -> Result<Self> {
        Ok(Self { public: db.public_bot(id)?, look: LookView::load(db, id)? })
    }
}
