//! The `CalDAV` calendars that owners have connected, and what waits to be written to them.

use crate::{
    store::{
        Db, Errand, Tx,
        driver::prelude::*,
        schema::{caldav_accounts as accounts, caldav_writes as writes},
    },
    wire::{
        error::Result,
        id::{EntryId, OwnerId, Seq},
        time::Timestamp,
    },
};

#[derive(Debug, Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = accounts, treat_none_as_default_value = false)]
pub struct CalDavAccount {
    pub owner_id: OwnerId,
    /// Its credentials and calendars.
    pub sealed: Vec<u8>,
    pub connected_at: Timestamp,
    /// Of the writes that have failed in a row.
    pub failures: i32,
    pub last_error: Option<String>,
    /// Set while any write waits.
    pub retry_at: Option<Timestamp>,
}

impl Db {
    pub fn caldav_of(&mut self, owner: OwnerId) -> Result<Option<CalDavAccount>> {
        Ok(accounts::table
            .find(owner)
            .select(CalDavAccount::as_select())
            .get_result(&mut self.0)
            .optional()?)
    }

    /// The owners for whom writes wait, each with when to try, soonest first.
    pub fn caldav_queue(&mut self, limit: u32) -> Result<Vec<(OwnerId, Timestamp)>> {
        let waiting =
            accounts::table.filter(accounts::retry_at.is_not_null()).order(accounts::retry_at);
        Ok(waiting
            .limit(limit.into())
            .select((accounts::owner_id, accounts::retry_at.assume_not_null()))
            .load(&mut self.0)?)
    }

    /// The writes that wait for an owner, oldest first.
    pub fn caldav_writes(&mut self, owner: OwnerId) -> Result<Vec<(Seq, EntryId)>> {
        let own = writes::table.filter(writes::owner_id.eq(owner)).order(writes::seq);
        Ok(own.select((writes::seq, writes::entry_id)).load(&mut self.0)?)
    }
}

impl Tx<'_> {
    pub fn save_caldav(&mut self, account: &CalDavAccount) -> Result<()> {
        diesel::delete(accounts::table.find(account.owner_id)).execute(self.write())?;
        diesel::insert_into(accounts::table).values(account).execute(self.write())?;
        Ok(())
    }

    pub fn delete_caldav(&mut self, owner: OwnerId) -> Result<()> {
        diesel::delete(accounts::table.find(owner)).execute(self.write())?;
        diesel::delete(writes::table.filter(writes::owner_id.eq(owner))).execute(self.write())?;
        Ok(())
    }

    /// Has the `CalDAV` calendar of `owner`, if they have one, brought in line with their `entry`.
    pub fn queue_caldav_write(&mut self, owner: OwnerId, entry: EntryId) -> Result<()> {
        let Some(account) = self.caldav_of(owner)? else { return Ok(()) };
        let row = (
            writes::seq.eq(self.next_seq()),
            writes::owner_id.eq(owner),
            writes::entry_id.eq(entry),
        );
        diesel::insert_into(writes::table).values(row).execute(self.write())?;
        self.send_on(Errand::WriteCalendars);
        self.save_caldav(&CalDavAccount { retry_at: Some(self.now()), ..account })
    }

    /// Moves a write to the back of its owner's queue.
    pub fn defer_caldav_write(&mut self, seq: Seq) -> Result<()> {
        let last = writes::seq.eq(self.next_seq());
        diesel::update(writes::table.find(seq)).set(last).execute(self.write())?;
        Ok(())
    }

    pub fn finish_caldav_write(&mut self, seq: Seq) -> Result<()> {
        diesel::delete(writes::table.find(seq)).execute(self.write())?;
        Ok(())
    }
}
