//! The answers kept for retries.

use crate::{
    store::{Db, Tx, driver::prelude::*, prepared::execute, schema::idempotency_keys as keys},
    wire::{error::Result, id::OwnerId, time::Timestamp},
};

/// The answer that a request with an idempotency key got.
#[derive(Debug, Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = keys, treat_none_as_default_value = false)]
pub struct Remembered {
    pub owner_id: OwnerId,
    pub operation: String,
    pub name: String,
    /// A digest of the request.
    pub request: String,
    pub answer: String,
    pub due_at: Timestamp,
}

impl Db {
    pub fn remembered(
        &mut self,
        key: (OwnerId, &str, &str),
        now: Timestamp,
    ) -> Result<Option<Remembered>> {
        let live = keys::table.find(key).filter(keys::due_at.gt(now));
        Ok(live.select(Remembered::as_select()).get_result(&mut self.0).optional()?)
    }
}

impl Tx<'_> {
    pub fn remember(&mut self, row: &Remembered) -> Result<()> {
        let lapsed = keys::table.find((row.owner_id, &row.operation, &row.name));
        diesel::delete(lapsed).execute(self.append())?;
        execute!(diesel::insert_into(keys::table).values(row), self.append())?;
        Ok(())
    }
}
