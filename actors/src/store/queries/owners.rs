//! Accounts.

use crate::{
    policy::{quiet::QuietHours, screen::Terms},
    store::{Db, Tx, driver::prelude::*, prepared::execute, row::row, schema::owners},
    wire::{
        error::Result,
        id::{BotId, OwnerId, Seq},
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
        /// A friend's `scheduling.read` is answered with no card.
        pub auto_share_availability: bool,
        /// The newest of their memories.
        #[diesel(skip_update)]
        pub memories_seq: Seq,
        /// Rises whenever one is changed or deleted.
        #[diesel(skip_update)]
        pub memories_revision: i64,
        /// The address from which it was opened, for an operator who must undo a flood.
        pub signed_up_from: Option<String>,
        pub suspended_at: Option<Timestamp>,
    }
}

impl Owner {
    /// An account with no name and no password, and with every setting at its default.
    pub fn blank(id: OwnerId, now: Timestamp) -> Self {
        Self {
            id,
            username: String::new(),
            username_key: String::new(),
            password_hash: String::new(),
            password_provisional: false,
            display_name: String::new(),
            timezone: "UTC".to_owned(),
            sensitive_terms: Terms::default(),
            decisions: Decisions::Chat,
            auto_approve_face_rooms: false,
            notify_bot_id: None,
            quiet_hours: None,
            due_at: None,
            version: 0,
            created_at: now,
            auto_share_availability: false,
            memories_seq: 0,
            memories_revision: 0,
            signed_up_from: None,
            suspended_at: None,
        }
    }

    /// Whether someone can sign in to it. Nobody can to a deleted one, or to the stand-in for a
    /// friend on another server.
    pub fn is_account(&self) -> bool {
        !self.password_hash.is_empty()
    }
}

impl Db {
    pub fn owner_named(&mut self, username_key: &str) -> Result<Option<Owner>> {
        let query = owners::table.filter(owners::username_key.eq(username_key));
        Ok(query.select(Owner::as_select()).get_result(&mut self.0).optional()?)
    }

    /// The accounts that are `wanted`, oldest first. It reads them all.
    pub fn accounts_where(&mut self, wanted: impl Fn(&Owner) -> bool) -> Result<Vec<Owner>> {
        let mut found = Vec::new();
        for owner in owners::table.select(Owner::as_select()).load_iter::<Owner>(&mut self.0)? {
            found.extend(Some(owner?).filter(|owner| owner.is_account() && wanted(owner)));
        }
        found.sort_unstable_by_key(|owner| (owner.created_at, owner.id));
        Ok(found)
    }

    pub fn owner_version(&mut self, id: OwnerId) -> Result<i64> {
        let version = owners::table.find(id).select(owners::version);
        self.recalled(
            |known| &mut known.owner_versions,
            id,
            |db| Ok(version.get_result(&mut db.0)?),
        )
    }
}

impl Tx<'_> {
    /// Outdates whatever actors have cached of this owner, their Bots and their keys.
    pub fn raise_version(&mut self, id: OwnerId) -> Result<()> {
        let raise = owners::version.eq(owners::version + 1);
        execute!(diesel::update(owners::table.find(id)).set(raise), self.write())?;
        Ok(())
    }
}
