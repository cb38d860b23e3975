//! Making, opening and rotating the keys that the server holds for owners.

use std::{sync::Arc, time::Duration};

use ed25519_dalek::SigningKey;

use crate::{
    custody::{self, MasterKey},
    effects::pip::keys,
    policy::limits::DAY,
    services::Services,
    store::{AccountKey, Db},
    wire::{
        error::{Code, Error, Result},
        fact::Actor,
        id::OwnerId,
        key::PublicKey,
        pip::keys::{Custody, Epoch},
        seal::Place,
        time::Timestamp,
    },
};

const LIFE: Duration = DAY.saturating_mul(90);
const AT_ONCE: u32 = 100;

pub fn on_device() -> Error {
    Code::DeviceCustody
        .because("the account's key is on a device, which must sign this; see `botctl help pip`")
}

fn sealed(
    master: &MasterKey,
    owner: OwnerId,
    epoch: Epoch,
    key: &SigningKey,
) -> Result<AccountKey> {
    let (sealed, rotate_at) = (
        master.seal_key(Place::AccountKey { owner, epoch: epoch.epoch }, key)?,
        epoch.created_at + LIFE,
    );
    Ok(AccountKey {
        sealed: Some(sealed),
        rotate_at: Some(rotate_at),
        ..AccountKey::public(owner, epoch)
    })
}

/// The key of epoch 1.
pub fn first(master: &MasterKey, owner: OwnerId, now: Timestamp) -> Result<AccountKey> {
    let (key, custody) = (custody::generate_key(), Custody::Server);
    let epoch = Epoch {
        epoch: 1,
        public_key: PublicKey::of(&key),
        custody,
        created_at: now,
        attestation: None,
    };
    sealed(master, owner, epoch, &key)
}

/// The private half of `key`, if the server holds it.
pub fn open(master: &MasterKey, key: &AccountKey) -> Result<SigningKey> {
    let place = Place::AccountKey { owner: key.owner_id, epoch: key.epoch };
    master.open_key(place, key.sealed.as_deref().ok_or_else(on_device)?)
}

/// The key after `current`, which vouches for it: `device`'s, or else a new one in custody.
pub fn next(
    master: &MasterKey,
    current: &AccountKey,
    device: Option<PublicKey>,
    now: Timestamp,
) -> Result<AccountKey> {
    let (owner, old, key) = (current.owner_id, open(master, current)?, custody::generate_key());
    let held =
        device.map_or((PublicKey::of(&key), Custody::Server), |device| (device, Custody::Device));
    let epoch = Epoch::from(current.clone()).succeeded_by((owner, &old), held, now)?;
    if device.is_some() {
        Ok(AccountKey::public(owner, epoch))
    } else {
        sealed(master, owner, epoch, &key)
    }
}

/// Gives a key to each owner whose account is older than keys are.
pub async fn mint_missing(services: &Services) -> Result<()> {
    let (owners, now) = (services.store.read(Db::keyless_owners).await?, services.clock.now());
    let minted = owners.into_iter().map(|owner| first(&services.master_key, owner, now));
    let minted = minted.collect::<Result<Vec<_>>>()?;
    services.store.commit(move |tx| minted.iter().try_for_each(|key| tx.add_account_key(key))).await
}

/// Rotates the keys that have reached their age.
pub async fn rotate_due(services: &Arc<Services>) -> Result<()> {
    loop {
        let now = services.clock.now();
        let due = services.store.read(move |db| db.keys_to_rotate(now, AT_ONCE)).await?;
        if due.is_empty() {
            return Ok(());
        }
        let pairs =
            due.iter().map(|old| Ok((old.epoch, next(&services.master_key, old, None, now)?)));
        let pairs = pairs.collect::<Result<Vec<_>>>()?;
        let rotate = services.store.commit(move |tx| {
            pairs
                .iter()
                .try_for_each(|(after, key)| keys::advance(tx, *after, key, Actor::Platform))
        });
        rotate.await?;
    }
}
