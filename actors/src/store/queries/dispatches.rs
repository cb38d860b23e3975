//! The queue of what other servers have yet to be told.

use crate::{
    store::{Db, Errand, Tx, driver::prelude::*, schema::dispatches},
    wire::{
        error::Result,
        id::{LetterId, RelationshipId, Seq},
        time::Timestamp,
    },
};

/// A report on a friendship that is still to be made, perhaps with a letter.
#[derive(Debug, Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = dispatches, treat_none_as_default_value = false)]
pub struct Dispatch {
    pub seq: Seq,
    pub server: String,
    pub relationship_id: RelationshipId,
    pub letter_id: Option<LetterId>,
    pub failures: i32,
    pub retry_at: Timestamp,
    pub gives_up_at: Timestamp,
}

impl Db {
    /// The dispatch for `server` that is due first.
    pub fn next_dispatch(&mut self, server: &str) -> Result<Option<Dispatch>> {
        let queue = dispatches::table.filter(dispatches::server.eq(server));
        let queue = queue.order((dispatches::retry_at, dispatches::seq));
        Ok(queue.select(Dispatch::as_select()).get_result(&mut self.0).optional()?)
    }

    /// All that waits to be told about a friendship.
    pub fn dispatches_about(&mut self, friendship: RelationshipId) -> Result<Vec<Dispatch>> {
        let queue = dispatches::table.filter(dispatches::relationship_id.eq(friendship));
        Ok(queue.order(dispatches::seq).select(Dispatch::as_select()).load(&mut self.0)?)
    }

    pub fn is_queued(&mut self, seq: Seq) -> Result<bool> {
        Ok(diesel::select(diesel::dsl::exists(dispatches::table.find(seq)))
            .get_result(&mut self.0)?)
    }

    /// The servers for which anything waits.
    pub fn awaited_servers(&mut self) -> Result<Vec<String>> {
        Ok(dispatches::table.select(dispatches::server).distinct().load(&mut self.0)?)
    }
}

impl Tx<'_> {
    /// A report with no letter replaces any earlier one, since each says how things stand when it is tried.
    pub fn queue_dispatch(&mut self, dispatch: &Dispatch) -> Result<()> {
        if dispatch.letter_id.is_none() {
            let same = dispatches::relationship_id.eq(dispatch.relationship_id);
            let earlier = dispatches::table.filter(same.and(dispatches::letter_id.is_null()));
            diesel::delete(earlier).execute(self.write())?;
        }
        diesel::insert_into(dispatches::table).values(dispatch).execute(self.write())?;
        self.send_on(Errand::Dispatch);
        self.retry_dispatches(dispatch.relationship_id, dispatch.retry_at, dispatch.failures)
    }

    /// The dispatches of one friendship are all due at once, so that none overtakes another.
    pub fn retry_dispatches(
        &mut self,
        friendship: RelationshipId,
        at: Timestamp,
        failures: i32,
    ) -> Result<()> {
        let queue = dispatches::table.filter(dispatches::relationship_id.eq(friendship));
        let due = (dispatches::retry_at.eq(at), dispatches::failures.eq(failures));
        diesel::update(queue).set(due).execute(self.write())?;
        Ok(())
    }

    pub fn finish_dispatch(&mut self, seq: Seq) -> Result<()> {
        diesel::delete(dispatches::table.find(seq)).execute(self.write())?;
        Ok(())
    }
}
