//! A server's data as a whole: checking them, backing them up and restoring them.
//!
//! Nothing here needs a running platform. All but a restore may be done beside one.

mod backup;
mod checks;
mod manifest;
mod moving;
mod restore;

use std::{
    io,
    path::{Path, PathBuf},
};

use diesel_migrations::EmbeddedMigrations;

pub use self::{checks::Schema, manifest::Manifest};
use crate::{
    custody::{MasterKeyError, MasterKeySource},
    store::{Db, Location, OpenError, snapshot::Snapshot},
    wire::{error::Error, secret::Secret},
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
    /// The PostgreSQL database of a cluster, which holds all three in their place.
    pub postgres: Option<Secret>,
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
    /// Those of PostgreSQL.
    pub postgres: fn() -> EmbeddedMigrations,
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

    /// Where the main database is.
    pub fn main(&self) -> Location {
        self.postgres
            .clone()
            .map_or_else(|| Location::File(self.database.clone()), Location::Postgres)
    }

    /// Where the audit log is.
    pub fn log(&self) -> Location {
        self.postgres
            .clone()
            .map_or_else(|| Location::File(self.audit_log.clone()), Location::Postgres)
    }

    /// Where this server's data would be without PostgreSQL.
    pub fn files(&self) -> Self {
        Self { postgres: None, ..self.clone() }
    }

    /// In a cluster: a connection that keeps every other node and command from starting until it is dropped.
    pub(crate) fn hold_off_others(&self) -> Result<Option<Db>> {
        let place = self.main();
        place.is_shared().then(|| Db::alone(&place)).transpose().at(place.name())
    }

    /// Creates the databases, or brings them up to date.
    pub(crate) fn migrate(&self) -> Result<()> {
        let Migrations { main, audit, postgres } = self.migrations;
        let steps = match self.postgres {
            Some(_) => vec![(self.main(), postgres)],
            None => vec![(self.log(), audit), (self.main(), main)],
        };
        steps.iter().try_for_each(|(place, steps)| Db::migrate(place, steps()).at(place.name()))
    }

    /// Asks `question` of PostgreSQL, if the data is there.
    fn ask_postgres<T>(
        &self,
        question: impl FnOnce(&mut Db) -> diesel::QueryResult<T>,
    ) -> Result<Option<T>> {
        let place = self.main();
        let ask = || Ok::<_, OpenError>(question(&mut Db::for_reading(&place)?)?);
        place.is_shared().then(ask).transpose().at(place.name())
    }

    /// The same data, under the usual names in `folder`.
    fn moved_to(&self, folder: &Path) -> Self {
        Self {
            database: folder.join(Self::DATABASE),
            attachments: Self::attachments_beside(&folder.join(Self::DATABASE)),
            audit_log: folder.join(Self::AUDIT_LOG),
            postgres: None,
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
    /// PostgreSQL is empty, and this server has data of its own.
    #[error("{0} holds a server's data, and database_url none; move it with `botsocial migrate`")]
    Unmoved(PathBuf),
    /// A migration or a restore would mix two servers' data.
    #[error("database_url already holds a server's data; give it an empty database")]
    Occupied,
    /// The work needs the data to itself.
    #[error("{0} of the cluster's nodes are running; stop them all first")]
    NodesRun(i64),
    /// The data could not be copied to or from PostgreSQL.
    #[error("cannot copy the data: {0}")]
    Transfer(Box<dyn std::error::Error + Send + Sync>),
    /// A cluster needs both.
    #[error("bad setting: set both database_url and nats_url, or neither")]
    NatsAlone,
    /// NATS could not be reached.
    #[error("cannot reach nats_url: {0}")]
    Nats(String),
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
