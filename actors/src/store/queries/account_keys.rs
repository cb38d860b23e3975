//! The keys with which owners sign by babot/1, and the nonces that they have spent.

use diesel::dsl;

use crate::{
    store::{
        Db, Tx,
        driver::prelude::*,
        schema::{account_keys as keys, owners, pip_nonces as nonces},
    },
    wire::{
        error::Result,
        id::OwnerId,
        key::PublicKey,
        pip::keys::{Attestation, Custody, Epoch},
        time::Timestamp,
    },
};

/// One epoch of an owner's key.
#[derive(Debug, Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = keys, treat_none_as_default_value = false)]
pub struct AccountKey {
    pub owner_id: OwnerId,
    pub epoch: i32,
    pub public_key: PublicKey,
    pub custody: Custody,
    /// The private half, while it is current and in the server's custody.
    pub sealed: Option<Vec<u8>>,
    pub attestation: Option<Attestation>,
    pub created_at: Timestamp,
    pub rotate_at: Option<Timestamp>,
}

impl AccountKey {
    /// One whose private half is elsewhere.
    pub fn public(owner_id: OwnerId, epoch: Epoch) -> Self {
        let Epoch { epoch, public_key, custody, created_at, attestation } = epoch;
        Self {
            owner_id,
            epoch,
            public_key,
            custody,
            sealed: None,
            attestation,
            created_at,
            rotate_at: None,
        }
    }
}

impl From<AccountKey> for Epoch {
    fn from(
        AccountKey { epoch, public_key, custody, created_at, attestation, .. }: AccountKey,
    ) -> Self {
        Self { epoch, public_key, custody, created_at, attestation }
    }
}

impl Db {
    /// An owner's `most` newest keys, oldest first.
    pub fn account_keys(&mut self, owner: OwnerId, most: u32) -> Result<Vec<AccountKey>> {
        let newest = keys::table.filter(keys::owner_id.eq(owner)).order(keys::epoch.desc());
        let mut found =
            newest.limit(most.into()).select(AccountKey::as_select()).load(&mut self.0)?;
        found.reverse();
        Ok(found)
    }

    /// The current key of an owner who has not deleted their account.
    pub fn account_key(&mut self, owner: OwnerId) -> Result<AccountKey> {
        let newest = keys::table.filter(keys::owner_id.eq(owner)).order(keys::epoch.desc());
        Ok(newest.select(AccountKey::as_select()).get_result(&mut self.0)?)
    }

    pub fn keys_to_rotate(&mut self, now: Timestamp, most: u32) -> Result<Vec<AccountKey>> {
        let due = keys::table.filter(keys::rotate_at.le(now)).limit(most.into());
        Ok(due.select(AccountKey::as_select()).load(&mut self.0)?)
    }

    /// The owners who can sign in and have no key.
    pub fn keyless_owners(&mut self) -> Result<Vec<OwnerId>> {
        let has_key = dsl::exists(keys::table.filter(keys::owner_id.eq(owners::id)));
        let keyless = owners::table.filter(owners::password_hash.ne("").and(dsl::not(has_key)));
        Ok(keyless.select(owners::id).load(&mut self.0)?)
    }

    pub fn is_pip_nonce_spent(&mut self, owner: OwnerId, nonce: &str) -> Result<bool> {
        Ok(diesel::select(dsl::exists(nonces::table.find((owner, nonce))))
            .get_result(&mut self.0)?)
    }
}

impl Tx<'_> {
    /// Makes `key` the current one, and erases the private half of the one before it.
    pub fn add_account_key(&mut self, key: &AccountKey) -> Result<()> {
        if key.epoch > 1 {
            let held =
                keys::table.filter(keys::owner_id.eq(key.owner_id).and(keys::sealed.is_not_null()));
            let erased = (keys::sealed.eq(None::<Vec<u8>>), keys::rotate_at.eq(None::<Timestamp>));
            self.shredding(|tx| Ok(diesel::update(held).set(erased).execute(tx.write())?))?;
        }
        diesel::insert_into(keys::table).values(key).execute(self.write())?;
        Ok(())
    }

    pub fn spend_pip_nonce(&mut self, owner: OwnerId, nonce: &str, until: Timestamp) -> Result<()> {
        let row = (nonces::owner_id.eq(owner), nonces::nonce.eq(nonce), nonces::due_at.eq(until));
        diesel::insert_into(nonces::table).values(row).execute(self.write())?;
        Ok(())
    }
}
