//! Bots.

use crate::{
    store::{
        Db, Party,
        driver::prelude::*,
        row::row,
        schema::{bots, owners},
    },
    wire::{
        error::Result,
        id::{BotId, OwnerId, Seq},
        name::{BotRef, Handle},
        status::BotStatus,
        time::Timestamp,
        views::{NamedBot, PublicBot},
    },
};

row! {
    /// An assistant's identity.
    pub struct Bot in bots {
        pub id: BotId,
        pub seq: Seq,
        pub owner_id: OwnerId,
        pub handle: Handle,
        pub display_name: String,
        pub description: Option<String>,
        pub integration_type: String,
        /// Its FlyBot home. A home's is its own handle.
        pub home: Option<Handle>,
        pub status: BotStatus,
        /// Set by an emergency stop and cleared only by a resume, so it outlasts a removal.
        pub stopped: bool,
        pub events_pruned_to: Seq,
        pub created_at: Timestamp,
    }
}

impl Bot {
    pub fn party(&self) -> Party {
        Party { bot: self.id, owner: self.owner_id }
    }

    pub fn is_home(&self) -> bool {
        self.home.as_ref() == Some(&self.handle)
    }

    pub fn is_member_of(&self, home: &Self) -> bool {
        self.id != home.id && self.home.as_ref() == Some(&home.handle)
    }

    /// Orders Bots for a caller that names none: the active first, and of those home members, then
    /// other Bots, then homes.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.status != BotStatus::Active, self.is_home(), self.home.is_none())
    }

    pub fn is_named(&self, name: &BotRef) -> bool {
        name.names(self.id, &self.handle)
    }

    pub fn named(&self) -> NamedBot {
        NamedBot { bot_id: self.id, handle: self.handle.clone() }
    }
}

impl Db {
    /// A Bot of this server. One of another is known only to its friends, and not by its handle.
    pub fn bot_named(&mut self, name: &BotRef) -> Result<Option<Bot>> {
        let is_shown = |bot: &Bot| bot.status != BotStatus::Remote || matches!(name, BotRef::Id(_));
        Ok(self.any_bot_named(name)?.filter(is_shown))
    }

    /// The stand-in for the Bot `handle` of another server.
    pub fn stand_in_named(&mut self, handle: &Handle) -> Result<Option<Bot>> {
        Ok(self
            .any_bot_named(&BotRef::Handle(handle.clone()))?
            .filter(|bot| bot.status == BotStatus::Remote))
    }

    pub fn is_remote(&mut self, id: BotId) -> Result<bool> {
        Ok(self.bot_status(id)? == BotStatus::Remote)
    }

    /// A Bot of this server, or a stand-in.
    pub fn any_bot_named(&mut self, name: &BotRef) -> Result<Option<Bot>> {
        match name {
            BotRef::Id(id) => self.find(*id),
            BotRef::Handle(handle) => {
                let query = bots::table.filter(bots::handle.eq(handle)).select(Bot::as_select());
                Ok(query.get_result(&mut self.0).optional()?)
            }
        }
    }

    /// An owner's Bots in any status, oldest first.
    pub fn bots_of(&mut self, owner: OwnerId) -> Result<Vec<Bot>> {
        let query = bots::table.filter(bots::owner_id.eq(owner)).order(bots::seq);
        Ok(query.select(Bot::as_select()).load(&mut self.0)?)
    }

    pub fn bot_status(&mut self, id: BotId) -> Result<BotStatus> {
        let status = bots::table.find(id).select(bots::status);
        self.recalled(|known| &mut known.bot_statuses, id, |db| Ok(status.get_result(&mut db.0)?))
    }

    pub fn description_of(&mut self, id: BotId) -> Result<Option<String>> {
        Ok(bots::table.find(id).select(bots::description).get_result(&mut self.0)?)
    }

    pub fn public_bot(&mut self, bot_id: BotId) -> Result<PublicBot> {
        let (handle, display_name, owner_display_name) = (bots::table.find(bot_id))
            .inner_join(owners::table)
            .select((bots::handle, bots::display_name, owners::display_name))
            .get_result(&mut self.0)?;
        Ok(PublicBot { bot_id, handle, display_name, owner_display_name, owner_verified: true })
    }
}
