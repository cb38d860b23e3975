//! The key with which the platform countersigns deliveries, and signs for its audit log.

use ed25519_dalek::SigningKey;
use serde::Serialize;

use super::{MasterKey, generate_key};
use crate::wire::{
    audit::Signed,
    envelope::Sig,
    error::Result,
    key::{self, BusyKey, PublicKey},
    seal::Place,
    time::Timestamp,
};

/// Its stored form. Whether it opens tells a right master key from a wrong one.
#[derive(Clone)]
pub struct SealedPlatformKey {
    pub kid: String,
    pub sealed: Vec<u8>,
}

impl From<(String, Vec<u8>)> for SealedPlatformKey {
    fn from((kid, sealed): (String, Vec<u8>)) -> Self {
        Self { kid, sealed }
    }
}

impl SealedPlatformKey {
    /// The key, if `master` is the one that it was sealed with.
    pub fn open(&self, master: &MasterKey) -> Option<PlatformKey> {
        let bytes = master.try_open(Place::PlatformKey { kid: &self.kid }, &self.sealed)?;
        PlatformKey::new(self.kid.clone(), SigningKey::try_from(&bytes[..]).ok()?).ok()
    }
}

/// Made at the first start and kept, so that old countersignatures go on verifying.
pub struct PlatformKey {
    kid: String,
    key: SigningKey,
    signer: BusyKey,
}

impl PlatformKey {
    /// A new key, named after this month.
    pub fn generate(now: Timestamp) -> Result<Self> {
        Self::new(now.format("platform_%Y_%m"), generate_key())
    }

    fn new(kid: String, key: SigningKey) -> Result<Self> {
        Ok(Self { kid, signer: BusyKey::new(&key)?, key })
    }

    pub fn seal(&self, master: &MasterKey) -> Result<SealedPlatformKey> {
        let sealed = master.seal_key(Place::PlatformKey { kid: &self.kid }, &self.key)?;
        Ok(SealedPlatformKey { kid: self.kid.clone(), sealed })
    }

    pub fn kid(&self) -> &str {
        &self.kid
    }

    pub fn public(&self) -> PublicKey {
        PublicKey::of(&self.key)
    }

    /// Signs the canonical JSON of `value`.
    pub fn sign(&self, value: &impl Serialize) -> Result<String> {
        key::sign(&self.signer, value)
    }

    /// `statement`, with a signature that names this key.
    pub fn vouch<T: Serialize>(&self, statement: T) -> Result<Signed<T>> {
        let (alg, kid) = (key::ALGORITHM.to_owned(), Some(self.kid.clone()));
        Ok(Signed { sig: Sig { alg, kid, value: self.sign(&statement)? }, statement })
    }
}
