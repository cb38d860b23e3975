//! Reading and copying a database of any schema, beside a server that may be writing it.
//!
//! Diesel has no access to SQLite's backup interface, which alone copies a snapshot that is held open.

use std::{path::Path, time::Duration};

use rusqlite::{
    Connection, OpenFlags, OptionalExtension, Result,
    backup::{Backup, StepResult},
    types::FromSql,
};

use super::location::PATIENCE_MS;
use crate::wire::id::Seq;

/// A database as it was at one moment. Its write-ahead log cannot start over while this lives.
pub struct Snapshot(Connection);

pub(super) fn connect(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(Duration::from_millis(PATIENCE_MS.into())).map(|()| connection)
}

impl Snapshot {
    pub fn take(path: &Path) -> Result<Self> {
        let snapshot = Self(connect(path)?);
        snapshot.0.execute_batch("PRAGMA query_only = ON; BEGIN")?;
        // A transaction begins with its first read.
        snapshot.has("head").map(|_| snapshot)
    }

    fn has(&self, table: &str) -> Result<bool> {
        self.0.prepare("SELECT 1 FROM sqlite_schema WHERE name = ?")?.exists([table])
    }

    /// The values of one column. A table that this schema lacks has none.
    fn column<T: FromSql>(&self, table: &str, column: &str) -> Result<Vec<T>> {
        if !self.has(table)? {
            return Ok(Vec::new());
        }
        let mut query = self.0.prepare(&format!("SELECT {column} FROM {table} ORDER BY 1"))?;
        query.query_map([], |row| row.get(0))?.collect()
    }

    /// The migrations that have been applied, in order.
    pub fn versions(&self) -> Result<Vec<String>> {
        self.column("__diesel_schema_migrations", "version")
    }

    /// Of the main database: the names of the attachments' files.
    pub fn attachments(&self) -> Result<Vec<String>> {
        self.column("attachments", "id")
    }

    /// Of the main database: the id and sealed private half of the platform's key.
    pub fn platform_key(&self) -> Result<Option<(String, Vec<u8>)>> {
        if !self.has("platform_keys")? {
            return Ok(None);
        }
        let query = "SELECT kid, sealed FROM platform_keys";
        self.0.query_row(query, [], |row| row.try_into()).optional()
    }

    /// Of the audit log: the last row of the outbox that it holds.
    pub fn outbox_seq(&self) -> Result<Seq> {
        Ok(self.column("audit_progress", "outbox_seq")?.pop().unwrap_or(0))
    }

    /// The first damage that SQLite finds in its pages and indexes.
    pub fn damage(&self) -> Result<Option<String>> {
        let found: String = self.0.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        Ok(Some(found).filter(|found| found != "ok"))
    }

    /// Copies it into the empty file `path`. `progress` hears how many pages are done, and of how many.
    pub fn copy_to(&self, path: &Path, mut progress: impl FnMut(i64, i64)) -> Result<()> {
        let mut copy = connect(path)?;
        let backup = Backup::new(&self.0, &mut copy)?;
        while backup.step(2_048)? != StepResult::Done {
            let pages = backup.progress();
            progress((pages.pagecount - pages.remaining).into(), pages.pagecount.into());
        }
        Ok(())
    }
}

/// Moves the sequence of the main database at `path` on by `gap`.
pub fn skip_sequence(path: &Path, gap: Seq) -> Result<()> {
    connect(path)?.execute("UPDATE head SET seq = seq + ?", [gap]).map(drop)
}
