//! Keeping the write-ahead log short, without making the writer wait for the copying.
//!
//! The log starts over only once all of it is in the database, which is never so while commits go on.
//! So a [`Copier`] copies nearly all of it on another thread, and the writer does the rest.

use std::{fs::File, path::Path};

use diesel::{dsl::sql, sql_types::Integer};

use super::{Db, Location, OpenError, driver::prelude::*, location::PATIENCE_MS};
use crate::wire::error::{Error, Result};

/// The log starts over at this many pages, which is 48 MiB.
const LONG: i32 = 12_288;

/// The log is copied each time that it has grown by this many pages, which is 4 MiB. A commit's sync
/// waits behind the copier's, so that must be short. The writer may be left half as many.
const STEP: i32 = 1_024;

/// SQLite's kinds of checkpoint, by its names for them.
#[derive(Debug, Clone, Copy)]
enum Checkpoint {
    /// Only measures.
    Noop,
    /// Copies what no reader needs, and waits for nobody.
    Passive,
    /// Copies all, and waits for readers to leave the log.
    Restart,
    /// Also cuts the file to nothing.
    Truncate,
}

/// How many pages the log has, and how many of them are also in the database.
struct Extent {
    pages: i32,
    copied: i32,
}

pub(super) struct Copier {
    db: Db,
    /// SQLite syncs the database only after a copy that was complete. This handle stays open while
    /// the writer lives, since closing one drops all the locks that the process has on the file.
    file: File,
    /// The log's length at the last try, until it has started over.
    tried_at: Option<i32>,
}

impl Copier {
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        Ok(Self {
            db: Db::for_reading(&Location::File(path.to_owned()))?,
            file: File::open(path)?,
            tried_at: None,
        })
    }

    /// Whether it is time to copy the log of `writer`. If so, that counts as a try.
    pub fn is_due(&mut self, writer: &mut Db) -> bool {
        let Ok(Some(Extent { pages, .. })) = writer.checkpoint(Checkpoint::Noop) else {
            return false;
        };
        self.tried_at.take_if(|tried_at| pages < *tried_at);
        let is_due = pages >= self.tried_at.unwrap_or(0) + STEP;
        if is_due {
            self.tried_at = Some(pages);
        }
        is_due
    }

    /// Copies what there is and, if the log is long, what came meanwhile. Returns whether it is time
    /// for the writer to copy the little that is left.
    pub fn catch_up(&mut self) -> Result<bool> {
        let mut copied = 0;
        for _ in 0..4 {
            let Some(now) = self.db.checkpoint(Checkpoint::Passive)? else { break };
            self.file.sync_data().map_err(Error::internal)?;
            if now.pages < LONG {
                break;
            }
            if now.pages - copied <= STEP / 2 {
                return Ok(true);
            }
            copied = now.copied;
        }
        Ok(false)
    }
}

impl Db {
    /// Copies the rest of the log, so that the next commit starts it over. It waits only briefly for readers.
    pub(super) fn restart_journal(&mut self) -> Result<()> {
        self.waiting_at_most(20, Checkpoint::Restart).map(drop)
    }

    /// Tries once to cut the log to nothing, and returns whether it did. Writers wait meanwhile.
    pub(super) fn empty_journal(&mut self) -> Result<bool> {
        self.waiting_at_most(100, Checkpoint::Truncate).map(|extent| extent.is_some())
    }

    fn waiting_at_most(&mut self, milliseconds: u32, kind: Checkpoint) -> Result<Option<Extent>> {
        self.0.pragma(&format!("PRAGMA busy_timeout = {milliseconds}"))?;
        let outcome = self.checkpoint(kind);
        self.0.pragma(&format!("PRAGMA busy_timeout = {PATIENCE_MS}"))?;
        outcome
    }

    /// `None` means that another checkpoint, or a connection that it waited for, was in the way.
    fn checkpoint(&mut self, kind: Checkpoint) -> Result<Option<Extent>> {
        let pragma =
            sql::<(Integer, Integer, Integer)>(&format!("PRAGMA wal_checkpoint({kind:?})"));
        let (blocked, pages, copied): (i32, _, _) = pragma.get_result(&mut self.0)?;
        Ok((blocked == 0).then_some(Extent { pages, copied }))
    }
}

#[cfg(test)]
mod tests {
    use diesel::sql_types::BigInt;

    use super::*;
    use crate::store::location::Purpose;

    /// Commits about 1,000 pages, and tends the log as the writer does. Returns the log's length
    /// after the commit, and whether the copier was sent.
    fn commit(writer: &mut Db, copier: &mut Copier) -> (i32, bool) {
        writer.0.batch_execute("INSERT INTO bulk VALUES (zeroblob(4_100_000))").unwrap();
        let pages = writer.checkpoint(Checkpoint::Noop).unwrap().unwrap().pages;
        let is_due = copier.is_due(writer);
        if is_due && copier.catch_up().unwrap() {
            writer.restart_journal().unwrap();
        }
        (pages, is_due)
    }

    #[test]
    fn the_log_starts_over_when_it_is_long_and_no_reader_needs_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("test.db");
        let place = Location::File(path.clone());
        let mut writer = Db::open(&place, Purpose::Writing).unwrap();
        writer.0.batch_execute("CREATE TABLE bulk (bytes)").unwrap();
        let (mut copier, mut reader) =
            (Copier::open(&path).unwrap(), Db::for_reading(&place).unwrap());
        let mut commits = |count| (0..count).map(|_| commit(&mut writer, &mut copier)).unzip();

        reader.0.batch_execute("BEGIN; SELECT count(*) FROM bulk").unwrap();
        let (lengths, tries): (Vec<_>, Vec<_>) = commits(14);
        assert!(lengths.is_sorted() && lengths[13] > LONG);
        assert_eq!(tries, [false, true].repeat(7));
        assert!(!Db::for_reading(&place).unwrap().empty_journal().unwrap());

        reader.0.batch_execute("COMMIT").unwrap();
        let (lengths, _) = commits(3);
        assert!(lengths[1] > LONG && lengths[2] < STEP, "{lengths:?}");
        assert!(reader.empty_journal().unwrap());
        let count = sql::<BigInt>("SELECT count(*) FROM bulk").get_result(&mut reader.0);
        assert_eq!(count, Ok(17_i64));
    }
}
