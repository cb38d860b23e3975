//! Accounts.

use diesel::prelude::*;

use crate::{
    policy::{quiet::QuietHours, screen::Terms},
    store::{Db, Tx, connection::Prepared, row::row, schema::owners},
    wire::{
        error::Result,
        id::{BotId, OwnerId},
        status::Decisions,
        time::Timestamp,
    },
};

row! {
    /// A person's account.
    pub struct Owner in owners, due due_at {
        pub id: OwnerId,
        pub username: String,
        pub username_key: String,
        pub password_hash: String,
        /// The password has passed through an assistant.
        pub password_provisional: bool,
        pub display_name: String,
        pub timezone: String,
        pub sensitive_terms: Terms,
        pub decisions: Decisions,
        pub auto_approve_face_rooms: bool,
        /// The Bot that is told of new cards.
        pub notify_bot_id: Option<BotId>,
        pub quiet_hours: Option<QuietHours>,
        /// When the cards that quiet hours held back may be announced.
        pub due_at: Option<Timestamp>,
        /// Moved only by [`Tx::raise_version`].
        #[diesel(skip_update)]
        pub version: i64,
        pub created_at: Timestamp,
    }
}

impl Db {
    pub fn owner_named(&mut self, username_key: &str) -> Result<Option<Owner>> {
        let query = owners::table.filter(owners::username_key.eq(username_key));
        Ok(query.select(Owner::as_select()).get_result(&mut self.0).optional()?)
    }

    pub fn owner_version(&mut self, id: OwnerId) -> Result<i64> {
        Ok(owners::table.find(id).select(owners::version).get_result(&mut self.0)?)
    }
}

impl Tx<'_> {
    /// Outdates whatever actors have cached of this owner, their Bots and their keys.
    pub fn raise_version(&mut self, id: OwnerId) -> Result<()> {
        let raise = owners::version.eq(owners::version + 1);
        Prepared(diesel::update(owners::table.find(id)).set(raise)).execute(self.write())?;
        Ok(())
    }
}
