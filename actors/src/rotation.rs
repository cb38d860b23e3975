//! Replacing the master key, so that the old one opens nothing in the data.
//!
//! The new key is written beside the old, the database is resealed in one transaction, and then the
//! key's file is replaced. Attachments follow one by one, with the old key sealed in the database
//! until the last. The next start finishes what a crash cuts short.

use std::sync::Arc;

use crate::{
    custody::MasterKey,
    runtime::threads::blocking,
    services::Services,
    store::{Db, NoSubject},
    upkeep::Result,
    wire::{
        error::Error,
        fact::{Actor, Fact},
        seal::Place,
    },
};

/// Seals everything with a new key, `wrapped` by Vault if that is set. Nothing else may be running,
/// and `services` is of no use afterwards.
pub async fn rotate(services: &Arc<Services>, wrapped: bool) -> Result<()> {
    let source = &services.data.master_key;
    let next = source.create_next(wrapped).await?;

    let (old, new) = (services.master_key.clone(), next.clone());
    let resealed = services.store.commit(move |tx| {
        tx.reseal(|place, sealed| new.seal(place, &old.open(place, sealed)?))?;
        tx.bar_earlier_writers()?;
        tx.keep_retired_key(Some(&new.seal(Place::RetiredKey, old.expose())?))?;
        tx.audit(Actor::Operator, NoSubject, &[], &Fact::MasterKeyRotated {})
    });
    resealed.await?;

    source.settle(|_| true).await?;
    finish(services, &next).await
}

/// Reseals with `key` the attachments that a rotation has not reached, and forgets the old key.
pub async fn finish(services: &Arc<Services>, key: &MasterKey) -> Result<()> {
    let store = &services.store;
    let Some(retired) = store.read(Db::retired_key).await? else { return Ok(()) };
    let old = MasterKey::from_bytes(&key.open(Place::RetiredKey, &retired)?)
        .ok_or_else(|| Error::internal("the retired key has the wrong length"))?;
    let (files, new, owner) = (store.read(Db::attachments).await?, key.clone(), services.clone());
    let reseal =
        move || files.iter().try_for_each(|file| owner.vault.reseal(&old, &new, &file.reference()));
    blocking(reseal).await?;
    // Free pages hold old seals of keys that are still in use.
    store.compact().await?;
    store.commit(|tx| tx.shredding(|tx| tx.keep_retired_key(None))).await?;
    Ok(store.empty_journal().await?)
}
