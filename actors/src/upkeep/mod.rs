//! A server's files as a whole: checking them, backing them up and restoring them.
//!
//! Nothing here needs a running platform. All but a restore may be done beside one.

mod backup;
mod checks;
mod manifest;
mod restore;

use std::{
    io,
    path::{Path, PathBuf},
};

use diesel_migrations::EmbeddedMigrations;

pub use self::{checks::Schema, manifest::Manifest};
use crate::{
    custody::{MasterKeyError, MasterKeySource},
    store::{OpenError, snapshot::Snapshot},
    wire::error::Error,
};

/// Where a server keeps its data.
#[derive(Debug, Clone)]
pub struct Layout {
    /// The main database's file.
    pub database: PathBuf,
    /// The folder of attachments.
    pub attachments: PathBuf,
    /// The audit log's file.
    pub audit_log: PathBuf,
    /// The key that seals the keys in custody.
    pub master_key: MasterKeySource,
    /// The schemas that this build expects.
    pub migrations: Migrations,
}

/// The steps that bring each database up to date.
#[derive(Debug, Clone, Copy)]
pub struct Migrations {
    /// Those of the main database.
    pub main: fn() -> EmbeddedMigrations,
    /// Those of the audit log.
    pub audit: fn() -> EmbeddedMigrations,
}

impl Layout {
    /// The main database's usual name, and its name in a backup.
    pub const DATABASE: &str = "botsocial.db";
    /// The same for the audit log.
    pub const AUDIT_LOG: &str = "audit.db";
    /// The same for the master key.
    pub const KEY_FILE: &str = "kms.key";

    /// The usual folder of attachments for the main `database`.
    pub fn attachments_beside(database: &Path) -> PathBuf {
        database.with_added_extension("files")
    }

    /// The same data, under the usual names in `folder`.
    fn moved_to(&self, folder: &Path) -> Self {
        Self {
            database: folder.join(Self::DATABASE),
            attachments: Self::attachments_beside(&folder.join(Self::DATABASE)),
            audit_log: folder.join(Self::AUDIT_LOG),
            master_key: MasterKeySource {
                file: folder.join(Self::KEY_FILE),
                ..self.master_key.clone()
            },
            migrations: self.migrations,
        }
    }
}

/// Hears what is being worked on, how much of it is done, and of how much.
pub trait Progress: FnMut(&str, i64, i64) {}

impl<F: FnMut(&str, i64, i64)> Progress for F {}

/// Why a server's data cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum DataError {
    /// A database could not be opened.
    #[error("cannot open {0}: {1}")]
    Open(PathBuf, OpenError),
    /// A database could not be read or copied.
    #[error("{0}: {1}")]
    Database(PathBuf, rusqlite::Error),
    /// A file or folder could not be used.
    #[error("{0}: {1}")]
    File(PathBuf, io::Error),
    /// A file is not as it was written.
    #[error("{0} is damaged: {1}")]
    Damaged(PathBuf, String),
    /// No server has ever run on it.
    #[error("there is no server's data in {0}; give the settings that the server runs with")]
    Empty(PathBuf),
    /// A later release has migrated it.
    #[error("{0} has schema {1}, from a newer Bot Social; run that, or restore a backup")]
    Newer(PathBuf, String),
    /// The main database is new, and another's data lies beside it.
    #[error("{0} is missing or empty, but {1} is not; restore the first, or move the second away")]
    Orphaned(PathBuf, PathBuf),
    /// The audit log cannot be told from a forgery.
    #[error("{0} has no checkpoint that this server signed; {ACCEPT}")]
    Unsigned(PathBuf),
    /// The audit log is gone.
    #[error("{0} is missing or empty, and had {1} records; {ACCEPT}")]
    LostLog(PathBuf, i64),
    /// A backup or a restore would overwrite something.
    #[error("{0} already exists, and is not empty")]
    Exists(PathBuf),
    /// No backup could be made before a migration.
    #[error("cannot back up before migrating: {0}; or set backup_before_migrating to false")]
    BeforeMigrating(Box<Self>),
    /// The master key is missing, malformed or wrong.
    #[error(transparent)]
    MasterKey(#[from] MasterKeyError),
    /// The cost of hashing passwords is out of range.
    #[error("password_memory_kib and password_passes: {0}")]
    PasswordCost(argon2::Error),
    /// A thread could not be started.
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
    /// A read or a write failed.
    #[error("cannot use the database: {0}")]
    Store(#[from] Error),
}

const ACCEPT: &str = "restore a backup, or go on from it as it is with `botsocial audit accept`";

pub(crate) type Result<T> = std::result::Result<T, DataError>;

/// Names the file that a failure concerns.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| DataError::File(path.to_owned(), cause))
    }
}

impl<T> At<T> for rusqlite::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| DataError::Database(path.to_owned(), cause))
    }
}

impl<T> At<T> for std::result::Result<T, OpenError> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| DataError::Open(path.to_owned(), cause))
    }
}

/// Asks `question` of the database at `path`. One that is not there gives the empty answer.
fn ask<T: Default>(
    path: &Path,
    question: impl FnOnce(&Snapshot) -> rusqlite::Result<T>,
) -> Result<T> {
    if !path.try_exists().at(path)? {
        return Ok(T::default());
    }
    Snapshot::take(path).and_then(|snapshot| question(&snapshot)).at(path)
}
