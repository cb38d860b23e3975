//! Copying every table between SQLite and PostgreSQL.
//!
//! SQLite's own description of its tables says what there is, so a new table needs no code here. Every
//! value travels as bytes, and a number as its digits.

mod postgres;
mod sqlite;

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use sha2::{Digest, Sha256};

use self::sqlite::File;
use super::{Db, Location, driver::prelude::*, location::Purpose, schema::list_ends};
use crate::{runtime::disk, wire::id::AttachmentId};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

type Row = Vec<Option<Vec<u8>>>;

/// The tables in which a migration leaves a row.
const SEEDED: [&str; 2] = ["head", "audit_progress"];

/// How many bytes of rows are sent at a time.
const CHUNK: usize = 2 << 20;

/// A server's data without PostgreSQL.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub databases: [&'a Path; 2],
    pub attachments: &'a Path,
}

struct Table {
    name: String,
    /// The name of each, and its type in SQLite.
    columns: Vec<(String, String)>,
}

/// A digest of some rows, in any order.
#[derive(Debug, Default, PartialEq, Eq)]
struct Tally {
    rows: i64,
    sum: u128,
}

impl Tally {
    fn add(&mut self, row: &Row) {
        let mut hash = Sha256::new();
        for cell in row {
            hash.update(cell.as_ref().map_or(u64::MAX, |bytes| bytes.len() as u64).to_be_bytes());
            hash.update(cell.as_deref().unwrap_or_default());
        }
        let digest =
            hash.finalize()[..16].iter().fold(0, |bits, byte| bits << 8 | u128::from(*byte));
        *self = Self { rows: self.rows + 1, sum: self.sum.wrapping_add(digest) };
    }
}

/// Either kind of database.
trait Tables {
    fn count(&mut self, table: &Table) -> Result<i64>;
    fn each_row(&mut self, table: &Table, visit: &mut dyn FnMut(Row) -> Result<()>) -> Result<()>;
    fn insert(&mut self, table: &Table, rows: &[Row]) -> Result<()>;
    fn run(&mut self, sql: &str) -> Result<()>;
}

/// Copies `table`, reads the copy back, and returns how many rows both have.
fn copy(
    table: &Table,
    from: &mut impl Tables,
    to: &mut impl Tables,
    mut progress: impl FnMut(&str, i64, i64),
) -> Result<u64> {
    if SEEDED.contains(&&*table.name) {
        to.run(&format!("DELETE FROM {}", table.name))?;
    }
    let (mut sent, mut stored, steps) =
        (Tally::default(), Tally::default(), 2 * from.count(table)?);
    let (mut chunk, mut size) = (Vec::new(), 0);
    from.each_row(table, &mut |row| {
        sent.add(&row);
        size += row.iter().map(|cell| 8 + cell.as_ref().map_or(0, Vec::len)).sum::<usize>();
        chunk.push(row);
        if size >= CHUNK {
            to.insert(table, &std::mem::take(&mut chunk))?;
            size = 0;
            progress(&table.name, sent.rows, steps);
        }
        Ok(())
    })?;
    to.insert(table, &chunk)?;
    to.each_row(table, &mut |row| {
        stored.add(&row);
        progress(&table.name, sent.rows + stored.rows, steps);
        Ok(())
    })?;
    if stored != sent {
        return Err(format!("the copy of {} differs from it", table.name).into());
    }
    Ok(sent.rows.unsigned_abs())
}

/// Copies `files` into `db` in one transaction, and returns how many rows there were.
pub fn import(
    db: &mut Db,
    files: Files<'_>,
    mut progress: impl FnMut(&str, i64, i64),
) -> Result<u64> {
    db.run("BEGIN")?;
    let mut rows = 0;
    for path in files.databases {
        let mut file = File::open(path)?;
        for table in file.tables()? {
            rows += copy(&table, &mut file, db, &mut progress)?;
        }
    }
    for list in list_ends::table.select(list_ends::name).load::<String>(&mut db.0)? {
        db.close_end(&list)?;
    }
    each_attachment(db, progress, |db, id| {
        let sealed = match fs::read(files.attachments.join(id.to_string())) {
            // It is as missing afterwards as it was before.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
            read => read?,
        };
        db.put_bytes(id, &sealed)?;
        if db.bytes_of(id)? == Some(sealed) {
            Ok(())
        } else {
            Err(format!("the copy of {id} differs from it").into())
        }
    })?;
    db.run("COMMIT")?;
    db.run("ANALYZE").map(|()| rows)
}

/// Copies one snapshot of PostgreSQL into `files`, which are new. Returns the attachments that have a file.
pub fn export(
    from: &Location,
    files: Files<'_>,
    mut progress: impl FnMut(&str, i64, i64),
) -> Result<Vec<String>> {
    let mut db = Db::open(from, Purpose::Upkeep)?;
    db.run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")?;
    for path in files.databases {
        let mut file = File::open(path)?;
        file.run("PRAGMA journal_mode = DELETE; BEGIN")?;
        for table in file.tables()? {
            copy(&table, &mut db, &mut file, &mut progress)?;
        }
        file.run("COMMIT")?;
    }
    let mut names = Vec::new();
    each_attachment(&mut db, progress, |db, id| {
        if let Some(sealed) = db.bytes_of(id)? {
            disk::open_private_file(&files.attachments.join(names.push_mut(id.to_string())))?
                .write_all(&sealed)?;
        }
        Ok(())
    })?;
    Ok(names)
}

fn each_attachment(
    db: &mut Db,
    mut progress: impl FnMut(&str, i64, i64),
    mut visit: impl FnMut(&mut Db, AttachmentId) -> Result<()>,
) -> Result<()> {
    let ids = db.attachment_ids()?;
    let count = ids.len().try_into()?;
    (0..).zip(ids).try_for_each(|(done, id)| {
        progress("attachments", done, count);
        visit(db, id)
    })
}

impl Table {
    /// What `spell` makes of each column's name and type, between commas.
    fn list(&self, spell: impl Fn(&str, &str) -> String) -> String {
        let columns = self.columns.iter();
        Vec::from_iter(columns.map(|(name, kind)| spell(&format!("\"{name}\""), kind))).join(", ")
    }
}
