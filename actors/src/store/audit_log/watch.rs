//! Noticing that someone else has written the log, through SQLite or around it.

use std::{os::unix::fs::MetadataExt, path::Path};

use diesel::{connection::SimpleConnection, prelude::*, sql_types::BigInt};

use super::AuditLog;
use crate::{store::Db, wire::error::Result};

/// What changes when the log is written.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Marks {
    /// It moves with each commit of another connection.
    data_version: i64,
    /// What the file system says of the file. Any write changes it, even if the writer puts the
    /// modification time back.
    stamp: Option<String>,
}

impl Marks {
    pub fn of(db: &mut Db, path: &Path) -> Result<Self> {
        let version = diesel::dsl::sql::<BigInt>("PRAGMA data_version");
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
        self.writing(Db::empty_journal).map(drop)
    }

    /// The file's stamp when it was last looked at, unless part of the log is still in its journal.
    pub fn stamp(&self) -> Option<String> {
        let mut journal = self.path.canonicalize().ok()?.into_os_string();
        journal.push("-wal");
        let is_settled = std::fs::metadata(journal).ok()?.len() == 0;
        self.marks.stamp.clone().filter(|_| is_settled)
    }

    /// Runs `work`, whose writes are this connection's own.
    pub(super) fn writing<T>(&mut self, work: impl FnOnce(&mut Db) -> Result<T>) -> Result<T> {
        self.look()?;
        let outcome = work(&mut self.db);
        self.marks.stamp = stamp(&self.path);
        outcome
    }

    fn look(&mut self) -> Result<()> {
        let marks = Marks::of(&mut self.db, &self.path)?;
        if marks != self.marks {
            (self.marks, self.has_foreign_write) = (marks, true);
            // Cached pages would hide what was written around SQLite.
            self.db.0.batch_execute("PRAGMA shrink_memory")?;
        }
        Ok(())
    }
}
