//! The key with which the platform countersigns deliveries.

use ed25519_dalek::SigningKey;
use serde::Serialize;

use super::{MasterKey, generate_key};
use crate::wire::{
    error::Result,
    key::{self, BusyKey, PublicKey},
    time::Timestamp,
};

const HOLDER: &str = "platform";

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

    /// The key from its stored form.
    pub fn open(master: &MasterKey, kid: String, sealed: &[u8]) -> Result<Self> {
        let key = master.open_key(HOLDER, &kid, sealed)?;
        Self::new(kid, key)
    }

    /// Its stored form.
    pub fn seal(&self, master: &MasterKey) -> Result<Vec<u8>> {
        master.seal_key(HOLDER, &self.kid, &self.key)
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
}
