//! Where a database is, and the settings with which it is opened for each purpose.

use std::{
    io,
    path::{Path, PathBuf},
};

use diesel::{Connection, SqliteConnection};

use super::driver::Conn;
use crate::wire::{error::Error, secret::Secret};

/// How long a connection waits for a lock.
pub(super) const PATIENCE_MS: u32 = 5_000;

/// Where a database is.
#[derive(Debug, Clone)]
pub enum Location {
    /// A file of SQLite's.
    File(PathBuf),
    /// A URL of PostgreSQL's, which the nodes of a cluster share.
    Postgres(Secret),
}

/// Why a database could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// Its file could not be opened.
    #[error(transparent)]
    Connect(#[from] diesel::ConnectionError),
    /// Its server could not be reached, or turned this one away.
    #[error("{0}")]
    Unreachable(String),
    /// It refused a statement.
    #[error(transparent)]
    Query(#[from] diesel::result::Error),
    /// A migration failed.
    #[error("migrating: {0}")]
    Migrate(Box<dyn std::error::Error + Send + Sync>),
    /// A thread could not be started.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Another process keeps it to itself.
    #[error(
        "a node that is starting, or a command, has had it for 30 seconds; wait, or end that process"
    )]
    Busy,
    /// This build has no driver for it.
    #[error("this build has no cluster support; unset it, or build with `--features cluster`")]
    NoDriver,
}

/// What a connection is for.
#[derive(Debug, Clone, Copy)]
pub(super) enum Purpose {
    Writing,
    Reading,
    /// Appending to the audit log.
    Auditing,
    /// Work on PostgreSQL that may take as long as it needs.
    Upkeep,
}

impl Purpose {
    fn sqlite(self) -> &'static str {
        match self {
            // A commit is fsynced before it returns. A commit that leaves the write-ahead log at 128 MiB
            // also copies it, in case nothing else has. The cache is small, since most commits look
            // through all of it.
            Self::Writing | Self::Upkeep => {
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -4096;
                PRAGMA wal_autocheckpoint = 32768; PRAGMA journal_size_limit = 67108864"
            }
            Self::Reading => "PRAGMA synchronous = FULL; PRAGMA query_only = ON",
            // No request waits for its commits, so they may copy the write-ahead log. They do so
            // often, since a large sync would hold up the writer's. Its cache holds a large batch.
            Self::Auditing => {
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -16384;
                PRAGMA wal_autocheckpoint = 1024; PRAGMA journal_size_limit = 67108864"
            }
        }
    }

    /// A node that freezes while it holds a lock is cut off, so that the others go on.
    #[cfg(feature = "cluster")]
    fn postgres(self) -> &'static str {
        match self {
            Self::Writing => "SET idle_in_transaction_session_timeout = '4s'",
            Self::Reading => {
                "SET default_transaction_read_only = on; SET idle_in_transaction_session_timeout = '60s'"
            }
            Self::Auditing => "SET idle_in_transaction_session_timeout = '8s'",
            Self::Upkeep => {
                "SET lock_timeout = 0; SET statement_timeout = 0; SET enable_seqscan = on"
            }
        }
    }
}

impl Location {
    pub(super) fn connect(&self, purpose: Purpose) -> Result<Conn, OpenError> {
        match self {
            Self::File(path) => {
                let mut db = Conn::Sqlite(SqliteConnection::establish(&path.to_string_lossy())?);
                // On macOS, a plain fsync leaves a commit in the drive's cache.
                db.batch_execute(&format!(
                    "PRAGMA busy_timeout = {PATIENCE_MS}; PRAGMA fullfsync = ON; {}",
                    purpose.sqlite()
                ))?;
                Ok(db)
            }
            #[cfg(feature = "cluster")]
            Self::Postgres(url) => {
                let mut db = Conn::Postgres(dial(url)?);
                // Every query has an index, and a plan that is made while a table is small must use it too.
                db.batch_execute(&format!(
                    "SET enable_seqscan = off; SET jit = off; SET lock_timeout = {PATIENCE_MS};
                    SET default_transaction_isolation = 'read committed'; SET client_min_messages = error;
                    SELECT set_config(name, 'on', false) FROM pg_settings
                    WHERE name = 'synchronous_commit' AND setting = 'off'; {}",
                    purpose.postgres()
                ))?;
                Ok(db)
            }
            #[cfg(not(feature = "cluster"))]
            Self::Postgres(_) => Err(OpenError::NoDriver),
        }
    }

    /// What messages call it. That is never the URL, which may hold a password.
    pub fn name(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Postgres(_) => Path::new("database_url"),
        }
    }

    /// Whether other nodes may write it too.
    pub fn is_shared(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }
}

/// Connects with short waits for a server that has gone silent. A later value in the URL wins.
#[cfg(feature = "cluster")]
fn dial(url: &Secret) -> Result<diesel::PgConnection, OpenError> {
    const USUAL: &str = "connect_timeout=5&tcp_user_timeout=5000&keepalives_idle=2\
        &keepalives_interval=1&fallback_application_name=botsocial";
    let url = url.expose().trim();
    // libpq would take part of such a password for the host or the port, and quote it in its error.
    let login = url.split_once("://").and_then(|(_, rest)| rest.rsplit_once('@'));
    if login.is_some_and(|(login, _)| login.contains(['/', '?', '@'])) {
        return Err(OpenError::Unreachable(
            "write a /, ? or @ in its password as %2F, %3F or %40".into(),
        ));
    }
    let full = match url.split_once('?') {
        Some((place, own)) => format!("{place}?{USUAL}&{own}"),
        None => format!("{url}?{USUAL}"),
    };
    diesel::PgConnection::establish(&full).map_err(|cause| {
        // libpq quotes a URL that it cannot read, and with it the password.
        let cause = cause.to_string();
        let is_quoted = cause.contains("URI") || cause.contains("percent-encoded");
        OpenError::Unreachable(if is_quoted {
            "it is not a valid URL".into()
        } else {
            cause.trim().into()
        })
    })
}

impl OpenError {
    /// The refusal of a write that could not begin. A failed read gets no such promise that nothing was
    /// changed, since its request may have written before it.
    pub(super) fn before_writing(self) -> Error {
        match self {
            Self::Unreachable(cause) => Error::unavailable("database", cause),
            cause => cause.into(),
        }
    }
}

impl From<OpenError> for Error {
    fn from(cause: OpenError) -> Self {
        Self::internal(format_args!("opening the database: {cause}"))
    }
}
