//! Opening SQLite, with the settings that the product's promises rest on.

use std::{io, path::Path, time::Duration};

use diesel::{
    QueryResult, SqliteConnection,
    connection::{AnsiTransactionManager, Connection, SimpleConnection, TransactionManager},
};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness};

use super::standing::Standing;
use crate::wire::error::{Code, Error, Result};

/// A commit is fsynced before it returns. A commit that leaves the write-ahead log at 128 MiB also
/// copies it, in case nothing else has. The cache is small, since most commits look through all of it.
const WRITER: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA cache_size = -4096;
    PRAGMA wal_autocheckpoint = 32768;
    PRAGMA journal_size_limit = 67108864;
";

const READER: &str = "PRAGMA synchronous = FULL; PRAGMA query_only = ON;";

/// How long a connection waits for a lock.
pub(super) const PATIENCE_MS: u32 = 5_000;

/// Why a database could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// Its file could not be opened.
    #[error(transparent)]
    Connect(#[from] diesel::ConnectionError),
    /// It refused a statement.
    #[error(transparent)]
    Query(#[from] diesel::result::Error),
    /// A migration failed.
    #[error("migrating: {0}")]
    Migrate(Box<dyn std::error::Error + Send + Sync>),
    /// A thread could not be started.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A connection. Every query is a method of this type or of [`Tx`](super::Tx).
pub struct Db(pub(super) SqliteConnection, pub(super) Memory);

/// What the writer keeps beside its connection. A transaction that fails takes it along.
#[derive(Default)]
pub(super) struct Memory {
    pub standing: Option<Standing>,
}

impl Db {
    pub(super) fn for_writing(path: &Path) -> Result<Self, OpenError> {
        Self::open(path, WRITER)
    }

    /// A connection of its own, outside any pool.
    pub fn for_reading(path: &Path) -> Result<Self, OpenError> {
        Self::open(path, READER)
    }

    fn open(path: &Path, settings: &str) -> Result<Self, OpenError> {
        let mut db = Self(SqliteConnection::establish(&path.to_string_lossy())?, Memory::default());
        db.wait_for_locks(PATIENCE_MS)?;
        db.0.batch_execute(settings)?;
        Ok(db)
    }

    pub(super) fn wait_for_locks(&mut self, milliseconds: u32) -> QueryResult<()> {
        self.0.batch_execute(&format!("PRAGMA busy_timeout = {milliseconds}"))
    }

    pub(super) fn migrate(&mut self, migrations: EmbeddedMigrations) -> Result<(), OpenError> {
        self.0.run_pending_migrations(migrations).map(drop).map_err(OpenError::Migrate)
    }

    pub(super) fn compact(&mut self) -> Result<()> {
        Ok(self.0.batch_execute("VACUUM")?)
    }

    /// Runs `work` on one snapshot.
    pub(super) fn reading<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.transaction("BEGIN", work)
    }

    /// Runs `work` under the write lock. It is committed only if it succeeds.
    pub(super) fn writing<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.transaction("BEGIN IMMEDIATE", work).inspect_err(|_| self.1 = Memory::default())
    }

    fn transaction<T>(
        &mut self,
        begin: &str,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        AnsiTransactionManager::begin_transaction_sql(&mut self.0, begin).map_err(not_begun)?;
        let outcome = work(self);
        match outcome {
            Ok(_) => AnsiTransactionManager::commit_transaction(&mut self.0)?,
            Err(_) => AnsiTransactionManager::rollback_transaction(&mut self.0)?,
        }
        outcome
    }
}

/// Nothing was written if another program held the lock, so the caller may simply try again.
fn not_begun(cause: diesel::result::Error) -> Error {
    if cause.to_string() != "database is locked" {
        return cause.into();
    }
    tracing::error!("another program holds a lock on the database");
    Code::Overloaded
        .because("the server's database is locked, and nothing was changed; try again")
        .retry_after(Duration::from_millis(PATIENCE_MS.into()))
}

impl From<diesel::result::Error> for Error {
    fn from(cause: diesel::result::Error) -> Self {
        Self::internal(format_args!("database: {cause}"))
    }
}

impl From<OpenError> for Error {
    fn from(cause: OpenError) -> Self {
        Self::internal(format_args!("opening the database: {cause}"))
    }
}
