//! The signing keys of Bots, and the platform's own.

use crate::{
    store::{
        Db, Tx,
        driver::prelude::*,
        schema::{bot_keys, platform_keys},
    },
    wire::{
        error::Result,
        id::{BotId, Seq},
        key::PublicKey,
        time::Timestamp,
    },
};

/// A key under which a Bot signs.
#[derive(Debug, Clone, Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = bot_keys, primary_key(bot_id, kid), treat_none_as_null = true)]
pub struct BotKey {
    pub bot_id: BotId,
    pub kid: String,
    pub seq: Seq,
    pub public_key: PublicKey,
    /// The private key, if the server has custody of it.
    pub sealed: Option<Vec<u8>>,
    pub custody_since: Option<Timestamp>,
    pub revoked: bool,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
}

impl BotKey {
    /// Whether a signature under it counts now.
    pub fn is_usable(&self, now: Timestamp) -> bool {
        !self.revoked && self.expires_at.is_none_or(|expiry| expiry > now)
    }

    pub fn in_custody(&self) -> bool {
        self.sealed.is_some()
    }
}

impl Db {
    /// A Bot's keys, oldest first.
    pub fn keys_of(&mut self, bot: BotId) -> Result<Vec<BotKey>> {
        let query = bot_keys::table.filter(bot_keys::bot_id.eq(bot)).order(bot_keys::seq);
        Ok(query.select(BotKey::as_select()).load(&mut self.0)?)
    }

    /// Whether a signature under this key counts now.
    pub fn is_key_usable(&mut self, bot: BotId, kid: &str, now: Timestamp) -> Result<bool> {
        let unexpired = bot_keys::expires_at.is_null().or(bot_keys::expires_at.gt(now));
        let usable =
            bot_keys::table.find((bot, kid)).filter(bot_keys::revoked.eq(false).and(unexpired));
        Ok(diesel::select(diesel::dsl::exists(usable)).get_result(&mut self.0)?)
    }

    /// Whether the server holds a key of this Bot.
    pub fn is_custodial(&mut self, bot: BotId) -> Result<bool> {
        let held =
            bot_keys::table.filter(bot_keys::bot_id.eq(bot).and(bot_keys::sealed.is_not_null()));
        Ok(diesel::select(diesel::dsl::exists(held)).get_result(&mut self.0)?)
    }
}

impl Tx<'_> {
    pub fn insert_key(&mut self, key: &BotKey) -> Result<()> {
        diesel::insert_into(bot_keys::table).values(key).execute(self.write())?;
        Ok(())
    }

    pub fn update_key(&mut self, key: &BotKey) -> Result<()> {
        diesel::update(bot_keys::table.find((key.bot_id, &key.kid)))
            .set(key)
            .execute(self.write())?;
        Ok(())
    }

    pub fn insert_platform_key(&mut self, kid: &str, sealed: &[u8]) -> Result<()> {
        let row = (platform_keys::kid.eq(kid), platform_keys::sealed.eq(sealed));
        diesel::insert_into(platform_keys::table).values(row).execute(self.write())?;
        Ok(())
    }
}
