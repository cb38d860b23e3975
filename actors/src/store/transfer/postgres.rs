//! The tables of PostgreSQL, as rows of bytes.

use diesel::{
    backend::Backend,
    deserialize::{self, FromSql},
    dsl::sql,
    query_builder::{AstPass, QueryFragment, QueryId},
    row::{Field, NamedRow},
    serialize::ToSql,
    sql_types::{BigInt, Binary, HasSqlType, Nullable, Untyped},
};

use super::{Result, Row, Table, Tables};
use crate::store::{
    Db,
    driver::{Appetite, prelude::*},
};

/// PostgreSQL binds no more values than this to one statement.
const MOST_VALUES: usize = 65_535;

fn is_number(kind: &str) -> bool {
    !matches!(kind, "TEXT" | "BLOB")
}

impl Tables for Db {
    fn count(&mut self, table: &Table) -> Result<i64> {
        Ok(sql::<BigInt>(&format!("SELECT count(*) FROM {}", table.name))
            .get_result(&mut self.0)?)
    }

    fn each_row(&mut self, table: &Table, visit: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        let cells = table.list(|name, kind| match kind {
            "BOOLEAN" => format!("{name}::integer::text"),
            kind if is_number(kind) => format!("{name}::text"),
            _ => name.into(),
        });
        let query = diesel::sql_query(format!("SELECT {cells} FROM {}", table.name));
        self.0.rows::<Untyped, Cells>(query, Appetite::Some)?.try_for_each(|row| visit(row?.0))
    }

    fn insert(&mut self, table: &Table, rows: &[Row]) -> Result<()> {
        for rows in rows.chunks(MOST_VALUES / table.columns.len()) {
            Insert { table, rows }.execute(&mut self.0)?;
        }
        Ok(())
    }

    fn run(&mut self, sql: &str) -> Result<()> {
        Ok(self.0.batch_execute(sql)?)
    }
}

/// A row of any width.
struct Cells(Row);

impl<DB: Backend> QueryableByName<DB> for Cells
where
    Vec<u8>: FromSql<Binary, DB>,
{
    fn build<'a>(row: &impl NamedRow<'a, DB>) -> deserialize::Result<Self> {
        let fields = (0..row.field_count()).filter_map(|index| diesel::row::Row::get(row, index));
        fields
            .map(|field| field.value().map(FromSql::<Binary, DB>::from_sql).transpose())
            .collect::<deserialize::Result<_>>()
            .map(Self)
    }
}

struct Insert<'a> {
    table: &'a Table,
    rows: &'a [Row],
}

impl QueryId for Insert<'_> {
    type QueryId = ();
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl<DB: Backend + HasSqlType<Binary>> QueryFragment<DB> for Insert<'_>
where
    Option<Vec<u8>>: ToSql<Nullable<Binary>, DB>,
{
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, DB>) -> QueryResult<()> {
        let Self { table, rows } = self;
        let names = table.list(|name, _| name.into());
        let values = table.list(|name, kind| match kind {
            "BOOLEAN" => format!("encode({name}, 'escape')::boolean"),
            kind if is_number(kind) => format!("encode({name}, 'escape')::bigint"),
            _ => name.into(),
        });
        out.unsafe_to_cache_prepared();
        out.push_sql(&format!(
            "INSERT INTO {} ({names}) SELECT {values} FROM (VALUES ",
            table.name
        ));
        for (index, row) in rows.iter().enumerate() {
            out.push_sql(if index == 0 { "(" } else { ", (" });
            for (index, cell) in row.iter().enumerate() {
                out.push_sql(if index == 0 { "" } else { ", " });
                out.push_bind_param::<Nullable<Binary>, _>(cell)?;
            }
            out.push_sql(")");
        }
        out.push_sql(&format!(") AS sent ({names})"));
        Ok(())
    }
}
