//! A connection, and its transactions.

use std::time::Duration;

use diesel_migrations::{EmbeddedMigrations, MigrationHarness};

use super::{
    driver::{Conn, either},
    location::{Location, OpenError, PATIENCE_MS, Purpose},
    standing::Standing,
};
use crate::wire::{
    error::{Code, Error, Result},
    id::Seq,
};

/// A connection. Every query is a method of this type or of [`Tx`](super::Tx).
pub struct Db(pub(super) Conn, pub(super) Memory, (Location, Purpose));

/// What the writer keeps beside its connection. A transaction that fails takes it along.
#[derive(Default)]
pub(super) struct Memory {
    pub standing: Option<Standing>,
    /// What this transaction has added to lists, and has yet to write.
    pub unlisted: Vec<(String, Seq)>,
}

/// What a transaction needs.
#[derive(Clone, Copy)]
pub(super) enum Access {
    /// One snapshot.
    Read,
    /// The one row of this table, which orders all who write what it stands for.
    Lock(&'static str),
}

impl AsMut<Self> for Db {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl Db {
    /// A connection of its own, outside any pool.
    pub fn for_reading(place: &Location) -> Result<Self, OpenError> {
        Self::open(place, Purpose::Reading)
    }

    pub(super) fn open(place: &Location, purpose: Purpose) -> Result<Self, OpenError> {
        Ok(Self(place.connect(purpose)?, Memory::default(), (place.clone(), purpose)))
    }

    /// Creates the database, or brings it up to date. It gives up on a lock that would keep nodes waiting.
    pub fn migrate(place: &Location, migrations: EmbeddedMigrations) -> Result<(), OpenError> {
        let migrated = either!(&mut place.connect(Purpose::Writing)?, |db| db
            .run_pending_migrations(migrations)
            .map(drop));
        migrated.map_err(OpenError::Migrate)
    }

    /// Runs `work` on one snapshot.
    pub(super) fn reading<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        transaction(self, Access::Read, work)
    }

    /// Runs `work` under the write lock. It is committed only if it succeeds.
    pub(super) fn writing<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        transaction(self, Access::Lock("head"), work).inspect_err(|_| self.1 = Memory::default())
    }

    /// Runs `work`, which is harmless to repeat, outside any transaction. PostgreSQL may have dropped the
    /// connection since it was last used, and then it has a second try on a new one.
    pub(super) fn insisting<T, E>(
        &mut self,
        work: impl Fn(&mut Self) -> Result<T, E>,
    ) -> Result<Result<T, E>, OpenError> {
        let outcome = work(self);
        if outcome.is_ok() || self.0.is_sqlite() || self.0.batch_execute("ROLLBACK").is_ok() {
            return Ok(outcome);
        }
        let (place, purpose) = &self.2;
        *self = Self::open(place, *purpose)?;
        Ok(work(self))
    }

    fn begin(&mut self, access: Access) -> Result<()> {
        let begin = match (access, self.0.is_sqlite()) {
            (Access::Read, true) => "BEGIN",
            (Access::Lock(_), true) => "BEGIN IMMEDIATE",
            (Access::Read, false) => "BEGIN ISOLATION LEVEL REPEATABLE READ",
            (Access::Lock(table), false) => &format!("BEGIN; SELECT FROM {table} FOR UPDATE"),
        };
        let begun = self.insisting(|db| db.0.batch_execute(begin));
        if matches!(access, Access::Read) {
            return Ok(begun??);
        }
        // Nothing was written, so the caller may simply try again.
        begun.map_err(OpenError::before_writing)?.map_err(|cause| {
            if self.0.is_sqlite() && cause.to_string() != "database is locked" {
                return cause.into();
            }
            tracing::error!(%cause, "cannot lock the database");
            Code::Overloaded
                .because("the server's database is locked, and nothing was changed; try again")
                .retry_after(Duration::from_millis(PATIENCE_MS.into()))
        })
    }
}

/// Runs `work` in a transaction on the connection of `holder`, and commits it if that succeeds.
pub(super) fn transaction<H: AsMut<Db>, T>(
    holder: &mut H,
    access: Access,
    work: impl FnOnce(&mut H) -> Result<T>,
) -> Result<T> {
    holder.as_mut().begin(access)?;
    let outcome = work(holder);
    let db = &mut holder.as_mut().0;
    let outcome = outcome.and_then(|value| Ok(db.batch_execute("COMMIT").map(|()| value)?));
    if outcome.is_err() {
        // It fails where the database has already ended the transaction.
        let _ = db.batch_execute("ROLLBACK");
    }
    outcome
}

impl From<diesel::result::Error> for Error {
    fn from(cause: diesel::result::Error) -> Self {
        Self::internal(format_args!("database: {cause}"))
    }
}
