//! What is asked of a database as a whole, before it is served or beside that.

use diesel::{
    dsl::sql,
    sql_types::{Bool, Text},
};

use super::{
    Db, Location, OpenError, driver::prelude::*, location::Purpose, schema::platform_keys,
};
use crate::wire::error::Result;

impl Db {
    /// Writes the database anew, with no trace of what has been deleted or replaced.
    pub(super) fn compact(place: &Location) -> Result<()> {
        let vacuum = if place.is_shared() { "VACUUM FULL" } else { "VACUUM" };
        Ok(Self::open(place, Purpose::Upkeep)?.0.batch_execute(vacuum)?)
    }

    /// A connection to PostgreSQL that keeps every other node from starting until it is dropped.
    pub fn alone(place: &Location) -> Result<Self, OpenError> {
        let mut db = Self::open(place, Purpose::Upkeep)?;
        let lock = "SET lock_timeout = '30s'; SELECT pg_advisory_lock(hashtext('botsocial ' || current_schema()))";
        db.0.batch_execute(lock).map_err(|_| OpenError::Busy)?;
        Ok(db)
    }

    fn has(&mut self, table: &str) -> QueryResult<bool> {
        sql::<Bool>(&format!("SELECT to_regclass('{table}') IS NOT NULL")).get_result(&mut self.0)
    }

    /// Of PostgreSQL: the migrations that have been applied, in order.
    pub fn versions(&mut self) -> QueryResult<Vec<String>> {
        if !self.has("__diesel_schema_migrations")? {
            return Ok(Vec::new());
        }
        sql::<Text>("SELECT version FROM __diesel_schema_migrations ORDER BY 1").load(&mut self.0)
    }

    /// Of PostgreSQL: the id and sealed private half of the platform's key.
    pub fn platform_key(&mut self) -> QueryResult<Option<(String, Vec<u8>)>> {
        if !self.has("platform_keys")? {
            return Ok(None);
        }
        platform_keys::table.get_result(&mut self.0).optional()
    }

    /// Of PostgreSQL: whether an answered commit outlasts a loss of power.
    pub fn is_durable(&mut self) -> QueryResult<bool> {
        sql::<Bool>("SELECT current_setting('fsync')::boolean").get_result(&mut self.0)
    }
}
