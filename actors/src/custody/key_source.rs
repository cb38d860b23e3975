//! Where the master key is kept: in a setting or a file, plain or wrapped by Vault.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use base64::{Engine, engine::general_purpose::STANDARD};

use super::{MasterKey, Transit, transit};
use crate::{
    runtime::disk,
    wire::{key::BASE64URL, secret::Secret},
};

/// Where the master key comes from.
#[derive(Debug, Clone)]
pub struct MasterKeySource {
    /// The key itself, in place of the file's.
    pub value: Option<Secret>,
    /// The file that holds it. The first start creates the file, and a rotation replaces it.
    pub file: PathBuf,
    /// The service without which neither can be read.
    pub transit: Option<Transit>,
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
    #[error("the master key in {0} is not the one that this database was sealed with")]
    Wrong(String),
    /// Its file could not be read or written.
    #[error("{0}: {1}")]
    File(PathBuf, io::Error),
    /// It is wrapped, and no service is set.
    #[error("the master key is wrapped by Vault; set vault_url, vault_key and vault_token")]
    Wrapped,
    /// A service is set, and would give it no protection.
    #[error("vault_url is set, but the master key is not wrapped; run `botsocial rotate-key`")]
    Plain,
    /// The service failed or refused.
    #[error("Vault: {0}")]
    Transit(String),
}

type Result<T> = std::result::Result<T, MasterKeyError>;

impl MasterKeySource {
    /// The key of a database that has sealed nothing yet. It is made if there is none.
    pub(crate) async fn read_or_create(&self) -> Result<MasterKey> {
        match self.read().await {
            Err(MasterKeyError::Missing(file)) => create(&file, self.transit.as_ref()).await,
            read => read,
        }
    }

    /// The key, which must be wrapped if a service is set.
    pub(crate) async fn read(&self) -> Result<MasterKey> {
        if self.needs_wrapping() {
            return Err(MasterKeyError::Plain);
        }
        self.read_any().await
    }

    /// Whether a service is set, and the key is kept without it.
    pub fn needs_wrapping(&self) -> bool {
        self.transit.is_some() && self.text().is_ok_and(|text| !text.starts_with(transit::PREFIX))
    }

    /// The key, wrapped or not, for a rotation that may change which it is.
    pub(crate) async fn read_any(&self) -> Result<MasterKey> {
        self.parse(&self.text()?).await
    }

    pub(crate) fn wrong(&self) -> MasterKeyError {
        MasterKeyError::Wrong(match self.value {
            Some(_) => "kms_key".to_owned(),
            None => self.file.display().to_string(),
        })
    }

    /// Makes the next key, beside the file. It is on disk before anything is sealed with it.
    pub(crate) async fn create_next(&self, wrapped: bool) -> Result<MasterKey> {
        create(&self.next_file(), self.transit.as_ref().filter(|_| wrapped)).await
    }

    /// Ends a rotation, which a crash may have cut short. The next key takes the file's place if
    /// the database `is_sealed_with` it, and is otherwise thrown away.
    pub(crate) async fn settle(&self, is_sealed_with: impl Fn(&MasterKey) -> bool) -> Result<()> {
        let next = self.next_file();
        let key = match read_text(&next) {
            Err(MasterKeyError::Missing(_)) => return Ok(()),
            text => self.parse(&text?).await?,
        };
        let settled = if is_sealed_with(&key) {
            disk::rename(&next, &self.file)
        } else {
            fs::remove_file(&next)
        };
        settled.map_err(|cause| MasterKeyError::File(next, cause))
    }

    fn next_file(&self) -> PathBuf {
        self.file.with_added_extension("next")
    }

    fn text(&self) -> Result<String> {
        match &self.value {
            Some(value) => Ok(value.expose().trim().to_owned()),
            None => read_text(&self.file),
        }
    }

    async fn parse(&self, text: &str) -> Result<MasterKey> {
        let readings = if text.starts_with(transit::PREFIX) {
            vec![self.transit.as_ref().ok_or(MasterKeyError::Wrapped)?.unwrap(text).await?]
        } else {
            let readings =
                [hex::decode(text).ok(), STANDARD.decode(text).ok(), BASE64URL.decode(text).ok()];
            readings.into_iter().flatten().collect()
        };
        readings.iter().find_map(|key| MasterKey::from_bytes(key)).ok_or(MasterKeyError::Malformed)
    }
}

fn read_text(path: &Path) -> Result<String> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(text.trim_start_matches('\u{feff}').trim().to_owned()),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            Err(MasterKeyError::Missing(path.to_owned()))
        }
        Err(cause) => Err(MasterKeyError::File(path.to_owned(), cause)),
    }
}

/// Writes a new key that only this user can read.
async fn create(path: &Path, transit: Option<&Transit>) -> Result<MasterKey> {
    let key = MasterKey::generate();
    let text = match transit {
        Some(transit) => transit.wrap(key.expose()).await?,
        None => hex::encode(key.expose()),
    };
    let write = || {
        let mut file = tempfile::NamedTempFile::new_in(disk::folder_of(path))?;
        writeln!(file, "{text}")?;
        file.as_file().sync_all()?;
        file.persist_noclobber(path)?;
        disk::sync(disk::folder_of(path))
    };
    write().map(|()| key).map_err(|cause| MasterKeyError::File(path.to_owned(), cause))
}
