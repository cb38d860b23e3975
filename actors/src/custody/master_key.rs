//! The key that seals everything else, with AES-256-GCM.

use aes_gcm::{Aes256Gcm, KeyInit, aead::AeadInOut};
use ed25519_dalek::SigningKey;
use hmac::{Hmac, Mac};
use serde::{Serialize, de::DeserializeOwned};
use sha2::Sha256;

use crate::wire::{
    error::{Error, Result},
    seal::Place,
};

const NONCE_BYTES: usize = 12;

/// Makes each seal differ from every other.
pub type Nonce = [u8; NONCE_BYTES];

/// Seals secrets for the store. Each is bound to a [`Place`], so it opens in no other row.
#[derive(Clone)]
pub struct MasterKey {
    bytes: [u8; 32],
    cipher: Aes256Gcm,
}

impl MasterKey {
    pub fn generate() -> Self {
        Self::new(rand::random())
    }

    /// The key, if `bytes` has its length.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self::new)
    }

    fn new(bytes: [u8; 32]) -> Self {
        Self { bytes, cipher: Aes256Gcm::new(&bytes.into()) }
    }

    /// A key of its own for each `salt`.
    pub fn derive(&self, salt: &[u8]) -> Result<Self> {
        let mac = Hmac::<Sha256>::new_from_slice(&self.bytes).map_err(Error::internal)?;
        Ok(Self::new(mac.chain_update(salt).finalize().into_bytes().into()))
    }

    pub fn expose(&self) -> &[u8] {
        &self.bytes
    }

    pub fn seal(&self, place: Place<'_>, secret: &[u8]) -> Result<Vec<u8>> {
        let mut sealed = secret.to_vec();
        let nonce = self.seal_in_place(place, &mut sealed)?;
        Ok([&nonce[..], &sealed].concat())
    }

    /// Opens what must have been sealed with this key.
    pub fn open(&self, place: Place<'_>, sealed: &[u8]) -> Result<Vec<u8>> {
        self.try_open(place, sealed)
            .ok_or_else(|| Error::internal(format_args!("the seal on {place} does not open")))
    }

    /// Opens what may have been sealed with another.
    pub fn try_open(&self, place: Place<'_>, sealed: &[u8]) -> Option<Vec<u8>> {
        let (nonce, sealed) = sealed.split_first_chunk()?;
        self.open_in_place(place, *nonce, sealed.to_vec())
    }

    /// Seals `bytes` where they lie, and adds the tag.
    pub fn seal_in_place(&self, place: Place<'_>, bytes: &mut Vec<u8>) -> Result<Nonce> {
        let nonce: Nonce = rand::random();
        self.cipher
            .encrypt_in_place(&nonce.into(), place.to_string().as_bytes(), bytes)
            .map_err(Error::internal)?;
        Ok(nonce)
    }

    /// Opens `bytes` where they lie, if they were sealed with this key for this place.
    pub fn open_in_place(
        &self,
        place: Place<'_>,
        nonce: Nonce,
        mut bytes: Vec<u8>,
    ) -> Option<Vec<u8>> {
        let bound_to = place.to_string();
        self.cipher.decrypt_in_place(&nonce.into(), bound_to.as_bytes(), &mut bytes).ok()?;
        Some(bytes)
    }

    /// Seals the JSON of `value`.
    pub fn seal_json(&self, place: Place<'_>, value: &impl Serialize) -> Result<Vec<u8>> {
        self.seal(place, &serde_json::to_vec(value)?)
    }

    /// Opens what [`Self::seal_json`] sealed.
    pub fn open_json<T: DeserializeOwned>(&self, place: Place<'_>, sealed: &[u8]) -> Result<T> {
        Ok(serde_json::from_slice(&self.open(place, sealed)?)?)
    }

    pub fn seal_key(&self, place: Place<'_>, key: &SigningKey) -> Result<Vec<u8>> {
        self.seal(place, key.as_bytes())
    }

    pub fn open_key(&self, place: Place<'_>, sealed: &[u8]) -> Result<SigningKey> {
        SigningKey::try_from(&self.open(place, sealed)?[..]).map_err(Error::internal)
    }
}
