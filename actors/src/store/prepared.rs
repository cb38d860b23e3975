//! Writes that are prepared once.
//!
//! Diesel prepares every `UPDATE` afresh, and spells out every `INSERT` to look it up, since their
//! text may vary with their values. Where it does not, the place of the call can name the statement.

use std::marker::PhantomData;

use diesel::{
    QueryResult,
    backend::Backend,
    query_builder::{AstPass, QueryFragment, QueryId},
    sql_types::Integer,
};

use super::driver::{Appetite, Conn, Statement};

/// Executes a statement whose text is the same each time that this line runs. So no `Option` may
/// stand for a column that is left out, and no generic function may use this. Diesel refuses a
/// statement that binds another number of values than the one that it has cached.
macro_rules! execute {
    ($statement:expr, $connection:expr $(,)?) => {{
        struct Site;
        $crate::store::prepared::run::<Site>($statement, $connection)
    }};
}

/// Inserts a list of rows: each by one prepared statement or, where a statement is a round trip, many at once.
macro_rules! insert_all {
    ($table:expr, $rows:expr, $connection:expr $(,)?) => {{
        let (rows, connection): (Vec<_>, &mut $crate::store::driver::Conn) = ($rows, $connection);
        match connection {
            $crate::store::driver::Conn::Sqlite(_) => rows.iter().try_for_each(|row| {
                $crate::store::prepared::execute!(
                    diesel::insert_into($table).values(row),
                    connection
                )
            }),
            #[cfg(feature = "cluster")]
            $crate::store::driver::Conn::Postgres(db) => rows.chunks(1_000).try_for_each(|rows| {
                let insert = diesel::insert_into($table).values(rows);
                $crate::store::driver::postgres::change(db, insert).map(drop)
            }),
        }
    }};
}

pub(super) use execute;
pub(super) use insert_all;

pub(super) fn run<Site: 'static>(
    statement: impl Statement,
    connection: &mut Conn,
) -> QueryResult<()> {
    // Diesel's `execute` asks a reference to the statement whether to cache it, which answers no.
    let statement = Prepared(statement, PhantomData::<Site>);
    connection.rows::<Integer, i32>(statement, Appetite::All)?.try_for_each(|row| row.map(drop))
}

struct Prepared<Q, Site>(Q, PhantomData<Site>);

impl<Q, Site: 'static> QueryId for Prepared<Q, Site> {
    type QueryId = Site;
}

impl<DB: Backend, Q: QueryFragment<DB>, Site> QueryFragment<DB> for Prepared<Q, Site> {
    fn walk_ast<'b>(&'b self, pass: AstPass<'_, 'b, DB>) -> QueryResult<()> {
        self.0.walk_ast(pass)
    }

    fn is_safe_to_cache_prepared(&self, _: &DB) -> QueryResult<bool> {
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use diesel::connection::{InstrumentationEvent, SimpleConnection};

    use crate::store::{driver::prelude::*, schema::head};

    #[test]
    fn an_update_is_prepared_once_and_runs_each_time() {
        let mut db = SqliteConnection::establish(":memory:").unwrap();
        db.batch_execute("CREATE TABLE head (seq CHECK (seq < 7)); INSERT INTO head VALUES (0)")
            .unwrap();
        let (note, cached) = mpsc::channel();
        db.set_instrumentation(move |event: InstrumentationEvent<'_>| {
            if let InstrumentationEvent::CacheQuery { sql, .. } = event {
                note.send(sql.to_owned()).unwrap();
            }
        });
        let mut db = Conn::Sqlite(db);
        let outcomes = [1, 2, 9, 3].map(|more| {
            execute!(diesel::update(head::table).set(head::seq.eq(head::seq + more)), &mut db)
                .is_ok()
        });
        assert_eq!(outcomes, [true, true, false, true]);
        assert_eq!(cached.try_iter().count(), 1);
        assert_eq!(head::table.select(head::seq).get_result(&mut db), Ok(6_i64));
    }
}
