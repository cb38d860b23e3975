//! The tables of a SQLite file, as rows of bytes.

use std::path::Path;

use rusqlite::{Connection, params_from_iter};

use super::{Result, Row, Table, Tables};
use crate::store::snapshot::connect;

pub struct File(Connection);

impl File {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self(connect(path)?))
    }

    pub fn tables(&self) -> Result<Vec<Table>> {
        let ours = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '__*' AND name NOT GLOB 'sqlite_*'";
        let (mut names, mut columns) =
            (self.0.prepare(ours)?, self.0.prepare("SELECT name, type FROM pragma_table_info(?)")?);
        let table = |row: &rusqlite::Row<'_>| {
            let name: String = row.get(0)?;
            let columns = columns
                .query_map([&name], |row| row.try_into())?
                .collect::<rusqlite::Result<_>>()?;
            Ok(Table { name, columns })
        };
        Ok(names.query_map([], table)?.collect::<rusqlite::Result<_>>()?)
    }
}

impl Tables for File {
    fn count(&mut self, table: &Table) -> Result<i64> {
        Ok(self
            .0
            .query_row(&format!("SELECT count(*) FROM {}", table.name), [], |row| row.get(0))?)
    }

    fn each_row(&mut self, table: &Table, visit: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        let cells = table.list(|name, _| format!("CAST({name} AS BLOB)"));
        let mut query = self.0.prepare(&format!("SELECT {cells} FROM {}", table.name))?;
        let mut rows = query
            .query_map([], |row| (0..table.columns.len()).map(|index| row.get(index)).collect())?;
        rows.try_for_each(|row| visit(row?))
    }

    fn insert(&mut self, table: &Table, rows: &[Row]) -> Result<()> {
        let (names, values) =
            (table.list(|name, _| name.into()), table.list(|_, kind| format!("CAST(? AS {kind})")));
        let mut insert =
            self.0.prepare(&format!("INSERT INTO {} ({names}) VALUES ({values})", table.name))?;
        Ok(rows.iter().try_for_each(|row| insert.execute(params_from_iter(row)).map(drop))?)
    }

    fn run(&mut self, sql: &str) -> Result<()> {
        Ok(self.0.execute_batch(sql)?)
    }
}
