//! Opening SQLite, with the settings that the product's promises rest on.

use std::{io, path::Path};

use diesel::{
    QueryResult, RunQueryDsl, SqliteConnection,
    backend::Backend,
    connection::{AnsiTransactionManager, Connection, SimpleConnection, TransactionManager},
    query_builder::{AstPass, QueryFragment, QueryId},
};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness};

use crate::wire::error::{Error, Result};

/// A commit is fsynced before it returns. The WAL grows to 64 MiB between checkpoints, so that a
/// page which many commits touch is copied back only once.
const WRITER: &str = "
    PRAGMA busy_timeout = 5000;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA cache_size = -16384;
    PRAGMA wal_autocheckpoint = 16384;
    PRAGMA journal_size_limit = 134217728;
";

const READER: &str = "PRAGMA busy_timeout = 5000; PRAGMA query_only = ON;";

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
pub struct Db(pub(super) SqliteConnection);

impl Db {
    pub(super) fn for_writing(path: &Path) -> Result<Self, OpenError> {
        Self::open(path, WRITER)
    }

    pub(super) fn for_reading(path: &Path) -> Result<Self, OpenError> {
        Self::open(path, READER)
    }

    fn open(path: &Path, settings: &str) -> Result<Self, OpenError> {
        let mut connection = SqliteConnection::establish(&path.to_string_lossy())?;
        connection.batch_execute(settings)?;
        Ok(Self(connection))
    }

    pub(super) fn migrate(&mut self, migrations: EmbeddedMigrations) -> Result<(), OpenError> {
        self.0.run_pending_migrations(migrations).map(drop).map_err(OpenError::Migrate)
    }

    /// Runs `work` on one snapshot.
    pub(super) fn reading<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.transaction("BEGIN", work)
    }

    /// Runs `work` under the write lock. It is committed only if it succeeds.
    pub(super) fn writing<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.transaction("BEGIN IMMEDIATE", work)
    }

    fn transaction<T>(
        &mut self,
        begin: &str,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        AnsiTransactionManager::begin_transaction_sql(&mut self.0, begin)?;
        let outcome = work(self);
        match outcome {
            Ok(_) => AnsiTransactionManager::commit_transaction(&mut self.0)?,
            Err(_) => AnsiTransactionManager::rollback_transaction(&mut self.0)?,
        }
        outcome
    }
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

/// A statement that is prepared once.
///
/// Diesel prepares every `UPDATE` afresh, in case its text varies without bound. Ours do not,
/// and the cache tells them apart by their text.
pub(super) struct Prepared<Q>(pub Q);

impl<Q> QueryId for Prepared<Q> {
    type QueryId = ();
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl<DB: Backend, Q: QueryFragment<DB>> QueryFragment<DB> for Prepared<Q> {
    fn walk_ast<'b>(&'b self, pass: AstPass<'_, 'b, DB>) -> QueryResult<()> {
        self.0.walk_ast(pass)
    }

    fn is_safe_to_cache_prepared(&self, _: &DB) -> QueryResult<bool> {
        Ok(true)
    }
}

impl<Q, C> RunQueryDsl<C> for Prepared<Q> {}
