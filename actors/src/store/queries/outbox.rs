//! Audit records that are committed, and not yet in the audit log.

use diesel::prelude::*;

use crate::{
    store::{Db, Tx, schema::audit_outbox as outbox},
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
}

impl Tx<'_> {
    pub fn trim_outbox(&mut self, through: Seq) -> Result<()> {
        diesel::delete(outbox::table.filter(outbox::seq.le(through))).execute(self.write())?;
        Ok(())
    }
}
