//! Sealing everything anew, for a rotation of the master key.

use crate::{
    store::{Db, Tx, driver::prelude::*, schema::*},
    wire::{
        error::Result,
        id::{BotId, InviteId, OwnerId},
        seal::Place,
    },
};

impl Db {
    /// The master key that a rotation has replaced, while attachments may still be sealed with it.
    pub fn retired_key(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(head::table.select(head::sealed_retired_key).get_result(&mut self.0)?)
    }
}

impl Tx<'_> {
    pub fn keep_retired_key(&mut self, sealed: Option<&[u8]>) -> Result<()> {
        let key = head::sealed_retired_key.eq(sealed);
        diesel::update(head::table).set(key).execute(self.write())?;
        Ok(())
    }

    /// Replaces every seal in the database with what `reseal` makes of it.
    pub fn reseal(&mut self, reseal: impl Fn(Place<'_>, &[u8]) -> Result<Vec<u8>>) -> Result<()> {
        let db = self.write();
        macro_rules! column {
            ($table:ident . $column:ident, $key:pat, $key_type:ty => $place:expr) => {
                let columns = ($table::table.primary_key(), $table::$column.assume_not_null());
                let sealed = $table::table.filter($table::$column.is_not_null()).select(columns);
                for (key, old) in sealed.load::<($key_type, Vec<u8>)>(db)? {
                    let $key = key.clone();
                    let new = $table::$column.eq(reseal($place, &old)?);
                    diesel::update($table::table.find(key)).set(new).execute(db)?;
                }
            };
        }
        column!(platform_keys.sealed, kid, String => Place::PlatformKey { kid: &kid });
        column!(bot_keys.sealed, (bot, kid), (BotId, String) => Place::BotKey { bot, kid: &kid });
        column!(account_keys.sealed, (owner, epoch), (OwnerId, i32) => Place::AccountKey { owner, epoch });
        column!(invites.sealed_code, invite, InviteId => Place::InviteCode(invite));
        column!(webhooks.sealed_secret, bot, BotId => Place::WebhookSecret(bot));
        column!(webhooks.sealed_target, bot, BotId => Place::WebhookTarget(bot));
        column!(caldav_accounts.sealed, owner, OwnerId => Place::CalDav(owner));
        Ok(())
    }
}
