//! Hashing passwords with Argon2id, away from the threads that serve requests.

use std::sync::Arc;

use argon2::{
    Argon2, Params,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::{
    policy::limits::Limits,
    runtime::threads,
    wire::{
        error::{Error, Result},
        secret::Secret,
    },
};

/// Hashes as many passwords at once as there are cores, which bounds the memory that it takes.
pub struct Passwords {
    hasher: Argon2<'static>,
    turns: Arc<Semaphore>,
}

impl Passwords {
    pub fn new(limits: &Limits) -> Result<Self, argon2::Error> {
        let cost =
            Params::new(limits.password_memory_kib.get(), limits.password_passes.get(), 1, None)?;
        Ok(Self { hasher: cost.into(), turns: Semaphore::new(threads::cores()).into() })
    }

    /// Refuses a new password in `field` that is too short or too long.
    pub fn check(field: &str, password: &Secret) -> Result<()> {
        if !(8..=1024).contains(&password.expose().chars().count()) {
            return Err(Error::invalid(field, "use 8 to 1024 characters"));
        }
        Ok(())
    }

    pub async fn hash(&self, password: &Secret) -> Result<String> {
        let hash = |hasher: &Argon2<'_>, password: &[u8]| hasher.hash_password(password);
        Ok(self.work(password, hash).await?.map_err(Error::internal)?.to_string())
    }

    /// Whether `password` made `hash`. With no hash it takes as long, and says no.
    pub async fn verify(&self, password: &Secret, hash: Option<&str>) -> Result<bool> {
        let Some(hash) = hash else {
            return self.hash(password).await.map(|_| false);
        };
        let hash = PasswordHash::new(hash).map_err(Error::internal)?;
        self.work(password, move |hasher, password| hasher.verify_password(password, &hash).is_ok())
            .await
    }

    async fn work<T: Send + 'static>(
        &self,
        password: &Secret,
        work: impl FnOnce(&Argon2<'_>, &[u8]) -> T + Send + 'static,
    ) -> Result<T> {
        // Keyboards differ in how they compose accents.
        let password: String = password.expose().nfc().collect();
        let hasher = self.hasher.clone();
        let turn = self.turns.clone().acquire_owned().await.map_err(Error::internal)?;
        let hashing = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&hasher, password.as_bytes())
        });
        hashing.await.map_err(Error::internal)
    }
}
