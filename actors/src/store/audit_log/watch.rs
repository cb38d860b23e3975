//! Noticing that someone else has written the log, through its database or around it.

use std::{os::unix::fs::MetadataExt, path::Path};

use diesel::{
    dsl::sql,
    sql_types::{BigInt, Nullable, Text},
};

use super::AuditLog;
use crate::{
    store::{Db, Location, driver::prelude::*},
    wire::error::Result,
};

/// Every node appends to PostgreSQL, so there it is the guards that are watched. To change a record,
/// one must drop or disable a trigger, replace its function or rewrite the table. Each shows here.
const GUARDS: &str = "
    SELECT md5(string_agg(concat_ws(' ', t.oid, t.xmin, f.xmin, pg_relation_filenode(tgrelid)), ',' ORDER BY t.oid))
    FROM pg_trigger t JOIN pg_proc f ON f.oid = tgfoid
    WHERE tgrelid IN ('audit_events'::regclass, 'audit_postings'::regclass, 'audit_shared'::regclass)";

/// What changes when the log is written.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Marks {
    /// It moves with each commit of another connection to SQLite.
    data_version: i64,
    /// What the file system says of the file. Any write changes it, even if the writer puts the
    /// modification time back. Or else a digest of the [`GUARDS`].
    stamp: Option<String>,
}

impl Marks {
    pub fn of(db: &mut Db, place: &Location) -> Result<Self> {
        let Location::File(path) = place else {
            let stamp = db.insisting(|db| sql::<Nullable<Text>>(GUARDS).get_result(&mut db.0))?;
            return Ok(Self { data_version: 0, stamp: stamp? });
        };
        let version = sql::<BigInt>("PRAGMA data_version");
        Ok(Self { data_version: version.get_result(&mut db.0)?, stamp: stamp(path) })
    }
}

fn stamp(path: &Path) -> Option<String> {
    let file = path.metadata().ok()?;
    Some(format!("{} {} {}.{}", file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
}

impl AuditLog {
    /// Whether anyone else has written the log since it was opened, or since this last said so.
    pub fn take_foreign_write(&mut self) -> Result<bool> {
        self.look()?;
        Ok(std::mem::take(&mut self.has_foreign_write))
    }

    /// Moves all that is written into the file itself.
    pub fn settle(&mut self) -> Result<()> {
        if self.place.is_shared() {
            return Ok(());
        }
        self.writing(|log| log.db.empty_journal()).map(drop)
    }

    /// The stamp when it was last looked at, unless part of the log is still in its journal.
    pub fn stamp(&self) -> Option<String> {
        let Location::File(path) = &self.place else { return self.marks.stamp.clone() };
        let mut journal = path.canonicalize().ok()?.into_os_string();
        journal.push("-wal");
        let is_settled = std::fs::metadata(journal).ok()?.len() == 0;
        self.marks.stamp.clone().filter(|_| is_settled)
    }

    /// Runs `work`, whose writes are this connection's own.
    pub(super) fn writing<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.look()?;
        let outcome = work(self);
        if let Location::File(path) = &self.place {
            self.marks.stamp = stamp(path);
        }
        outcome
    }

    fn look(&mut self) -> Result<()> {
        let marks = Marks::of(&mut self.db, &self.place)?;
        if marks != self.marks {
            (self.marks, self.has_foreign_write) = (marks, true);
            // Cached pages would hide what was written around SQLite.
            self.db.0.pragma("PRAGMA shrink_memory")?;
        }
        Ok(())
    }
}
