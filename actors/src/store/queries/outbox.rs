//! What the main database holds for the audit log: the records that are not yet in it, its checkpoint
//! and its stamp.

use crate::{
    store::{
        Db, Tx,
        driver::prelude::*,
        schema::{audit_outbox as outbox, head},
    },
    wire::{error::Result, id::Seq},
};

impl Db {
    /// The oldest rows after `since`, stopping once they hold `bytes` of records.
    pub fn outbox_after(&mut self, since: Seq, bytes: usize) -> Result<Vec<(Seq, String)>> {
        let (mut rows, mut size) = (Vec::new(), 0);
        let later = outbox::table.filter(outbox::seq.gt(since)).order(outbox::seq);
        for row in later.load_iter(&mut self.0)? {
            let (seq, records): (Seq, String) = row?;
            size += records.len();
            rows.push((seq, records));
            if size >= bytes {
                break;
            }
        }
        Ok(rows)
    }

    /// How many batches of records wait.
    pub fn outbox_length(&mut self) -> Result<i64> {
        Ok(outbox::table.count().get_result(&mut self.0)?)
    }

    pub fn audit_checkpoint(&mut self) -> Result<Option<String>> {
        Ok(head::table.select(head::audit_checkpoint).get_result(&mut self.0)?)
    }

    /// The stamp of the log's file when a platform last left it whole.
    pub fn audit_stamp(&mut self) -> Result<Option<String>> {
        Ok(head::table.select(head::audit_stamp).get_result(&mut self.0)?)
    }
}

impl Tx<'_> {
    pub fn keep_audit_stamp(&mut self, stamp: &str) -> Result<()> {
        diesel::update(head::table).set(head::audit_stamp.eq(stamp)).execute(self.append())?;
        Ok(())
    }

    pub fn keep_audit_checkpoint(&mut self, signed: &str) -> Result<()> {
        diesel::update(head::table)
            .set(head::audit_checkpoint.eq(signed))
            .execute(self.append())?;
        Ok(())
    }

    pub fn trim_outbox(&mut self, through: Seq) -> Result<()> {
        diesel::delete(outbox::table.filter(outbox::seq.le(through))).execute(self.append())?;
        Ok(())
    }
}
