//! Writes that are prepared once.
//!
//! Diesel prepares every `UPDATE` afresh, and spells out every `INSERT` to look it up, since their
//! text may vary with their values. Where it does not, the place of the call can name the statement.

use std::marker::PhantomData;

use diesel::{
    QueryResult, SqliteConnection,
    connection::LoadConnection,
    query_builder::{AstPass, Query, QueryFragment, QueryId},
    sql_types::Integer,
    sqlite::Sqlite,
};

/// Executes a statement whose text is the same each time that this line runs. So no `Option` may
/// stand for a column that is left out, and no generic function may use this. Diesel refuses a
/// statement that binds another number of values than the one that it has cached.
macro_rules! execute {
    ($statement:expr, $connection:expr $(,)?) => {{
        struct Site;
        $crate::store::prepared::run::<Site>($statement, $connection)
    }};
}

pub(super) use execute;

pub(super) fn run<Site: 'static>(
    statement: impl QueryFragment<Sqlite>,
    connection: &mut SqliteConnection,
) -> QueryResult<()> {
    // Diesel's `execute` asks a reference to the statement whether to cache it, which answers no.
    let mut rows = connection.load(Prepared(statement, PhantomData::<Site>))?;
    rows.try_for_each(|row| row.map(drop))
}

struct Prepared<Q, Site>(Q, PhantomData<Site>);

impl<Q, Site: 'static> QueryId for Prepared<Q, Site> {
    type QueryId = Site;
}

impl<Q, Site> Query for Prepared<Q, Site> {
    /// It has no rows, so any type will do.
    type SqlType = Integer;
}

impl<Q: QueryFragment<Sqlite>, Site> QueryFragment<Sqlite> for Prepared<Q, Site> {
    fn walk_ast<'b>(&'b self, pass: AstPass<'_, 'b, Sqlite>) -> QueryResult<()> {
        self.0.walk_ast(pass)
    }

    fn is_safe_to_cache_prepared(&self, _: &Sqlite) -> QueryResult<bool> {
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use diesel::{
        connection::{InstrumentationEvent, SimpleConnection},
        prelude::*,
    };

    use crate::store::schema::head;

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
        let outcomes = [1, 2, 9, 3].map(|more| {
            execute!(diesel::update(head::table).set(head::seq.eq(head::seq + more)), &mut db)
                .is_ok()
        });
        assert_eq!(outcomes, [true, true, false, true]);
        assert_eq!(cached.try_iter().count(), 1);
        assert_eq!(head::table.select(head::seq).get_result(&mut db), Ok(6_i64));
    }
}
