//! The key that seals everything else, with AES-256-GCM.

use std::{
    fmt::Display,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use aes_gcm::{Aes256Gcm, KeyInit, aead::AeadInOut};
use base64::{Engine, engine::general_purpose::STANDARD};
use ed25519_dalek::SigningKey;
use serde::{Serialize, de::DeserializeOwned};

use crate::wire::{
    error::{Error, Result},
    key::BASE64URL,
    secret::Secret,
};

const NONCE_BYTES: usize = 12;

/// Makes each seal differ from every other.
pub type Nonce = [u8; NONCE_BYTES];

/// Where the master key comes from.
#[derive(Debug, Clone)]
pub enum MasterKeySource {
    /// The key itself: 32 bytes in hex or base64.
    Value(Secret),
    /// A file that holds it. The first start creates the file.
    File(PathBuf),
}

/// Why there is no usable master key.
#[derive(Debug, thiserror::Error)]
pub enum MasterKeyError {
    /// It is not 32 bytes in a known spelling.
    #[error("the master key must be 32 bytes, in hex or base64")]
    Malformed,
    /// The database holds sealed data, and the key's file is gone.
    #[error("{0} is missing, and the database was sealed with it; restore that file")]
    Missing(PathBuf),
    /// It does not open what the database holds.
    #[error("the master key is not the one that this database was sealed with")]
    Wrong,
    /// Its file could not be read or written.
    #[error("{0}: {1}")]
    File(PathBuf, io::Error),
}

/// Seals secrets for the store. Each is bound to a context, so it opens in no other row.
pub struct MasterKey(Aes256Gcm);

impl MasterKey {
    /// Reads the key. A missing file is created only if nothing has been sealed yet.
    pub fn load(source: &MasterKeySource, anything_sealed: bool) -> Result<Self, MasterKeyError> {
        let path = match source {
            MasterKeySource::Value(value) => return Self::parse(value.expose()),
            MasterKeySource::File(path) => path,
        };
        let failed = |cause| MasterKeyError::File(path.clone(), cause);
        if !path.try_exists().map_err(failed)? {
            if anything_sealed {
                return Err(MasterKeyError::Missing(path.clone()));
            }
            create(path).map_err(failed)?;
        }
        Self::parse(&fs::read_to_string(path).map_err(failed)?)
    }

    fn parse(text: &str) -> Result<Self, MasterKeyError> {
        let text = text.trim();
        let readings =
            [hex::decode(text).ok(), STANDARD.decode(text).ok(), BASE64URL.decode(text).ok()];
        let cipher = readings.iter().flatten().find_map(|key| Aes256Gcm::new_from_slice(key).ok());
        cipher.map(Self).ok_or(MasterKeyError::Malformed)
    }

    /// Seals `secret` for `context`.
    pub fn seal(&self, context: &str, secret: &[u8]) -> Result<Vec<u8>> {
        let mut sealed = secret.to_vec();
        let nonce = self.seal_in_place(context, &mut sealed)?;
        Ok([&nonce[..], &sealed].concat())
    }

    /// Opens what was sealed for `context`.
    pub fn open(&self, context: &str, sealed: &[u8]) -> Result<Vec<u8>> {
        let (nonce, sealed) = sealed.split_first_chunk().ok_or_else(|| broken(context))?;
        let mut secret = sealed.to_vec();
        self.open_in_place(context, *nonce, &mut secret).map(|()| secret)
    }

    /// Seals `bytes` where they lie, and adds the tag.
    pub fn seal_in_place(&self, context: &str, bytes: &mut Vec<u8>) -> Result<Nonce> {
        let nonce: Nonce = rand::random();
        self.0
            .encrypt_in_place(&nonce.into(), context.as_bytes(), bytes)
            .map_err(Error::internal)?;
        Ok(nonce)
    }

    /// Opens `bytes` where they lie.
    pub fn open_in_place(&self, context: &str, nonce: Nonce, bytes: &mut Vec<u8>) -> Result<()> {
        self.0
            .decrypt_in_place(&nonce.into(), context.as_bytes(), bytes)
            .map_err(|_| broken(context))
    }

    /// Seals the JSON of `value`.
    pub fn seal_json(&self, context: &str, value: &impl Serialize) -> Result<Vec<u8>> {
        self.seal(context, &serde_json::to_vec(value)?)
    }

    /// Opens what [`Self::seal_json`] sealed.
    pub fn open_json<T: DeserializeOwned>(&self, context: &str, sealed: &[u8]) -> Result<T> {
        Ok(serde_json::from_slice(&self.open(context, sealed)?)?)
    }

    /// Seals the key `kid` of `holder`.
    pub fn seal_key(&self, holder: impl Display, kid: &str, key: &SigningKey) -> Result<Vec<u8>> {
        self.seal(&format!("{holder}:{kid}"), key.as_bytes())
    }

    /// Opens the key `kid` of `holder`.
    pub fn open_key(&self, holder: impl Display, kid: &str, sealed: &[u8]) -> Result<SigningKey> {
        let bytes = self.open(&format!("{holder}:{kid}"), sealed)?;
        SigningKey::try_from(&bytes[..]).map_err(Error::internal)
    }
}

fn broken(context: &str) -> Error {
    Error::internal(format_args!("the seal on {context} does not open"))
}

/// Writes a new key that only this user can read. It is on disk before anything is sealed with it.
fn create(path: &Path) -> io::Result<()> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(file, "{}", hex::encode(rand::random::<[u8; 32]>()))?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    fs::File::open(folder)?.sync_all()
}
