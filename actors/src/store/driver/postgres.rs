//! Running a statement on PostgreSQL.
//!
//! Its `text` cannot hold NUL, which users' text can. So every such column is `bytea` there, which also
//! sorts as SQLite does. The two types have one wire form, and only the type of each bound value changes.

use std::marker::PhantomData;

use diesel::{
    Connection, PgConnection, QueryResult,
    connection::{DefaultLoadingMode, LoadConnection, SimpleConnection},
    deserialize::FromSqlRow,
    internal::derives::multiconnection::AstPassHelper,
    pg::Pg,
    query_builder::{AstPass, Query, QueryFragment, QueryId},
    result::Error::DeserializationError,
    sql_types::{Binary, HasSqlType, Text, Untyped},
};

use super::{Appetite, Rows};

/// What stands around a query.
trait Frame: 'static {
    const BEFORE: &str;
    const AFTER: &str = "";
}

struct Plain;

impl Frame for Plain {
    const BEFORE: &str = "";
}

struct First;

impl Frame for First {
    const BEFORE: &str = "SELECT * FROM (";
    const AFTER: &str = ") AS found LIMIT 1";
}

struct Cursor;

impl Frame for Cursor {
    const BEFORE: &str = "DECLARE found NO SCROLL CURSOR FOR ";
}

/// A statement in its frame, with its text bound as bytes.
struct Framed<Q, F>(Q, PhantomData<F>);

impl<Q: QueryId, F: Frame> QueryId for Framed<Q, F> {
    type QueryId = Framed<Q::QueryId, F>;
    const HAS_STATIC_QUERY_ID: bool = Q::HAS_STATIC_QUERY_ID;
}

impl<Q, F> Query for Framed<Q, F> {
    type SqlType = Untyped;
}

impl<Q: QueryFragment<Pg>, F: Frame> QueryFragment<Pg> for Framed<Q, F> {
    fn walk_ast<'b>(&'b self, mut pass: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        pass.push_sql(F::BEFORE);
        self.0.walk_ast(pass.reborrow())?;
        pass.push_sql(F::AFTER);
        if let Some((binds, types)) = pass.bind_collector() {
            let text = <Pg as HasSqlType<Text>>::metadata(types);
            for bound in binds.metadata.iter_mut().filter(|bound| **bound == text) {
                *bound = <Pg as HasSqlType<Binary>>::metadata(types);
            }
        }
        Ok(())
    }

    fn is_safe_to_cache_prepared(&self, backend: &Pg) -> QueryResult<bool> {
        self.0.is_safe_to_cache_prepared(backend)
    }
}

pub fn change(
    db: &mut PgConnection,
    statement: impl QueryFragment<Pg> + QueryId,
) -> QueryResult<usize> {
    db.execute_returning_count(&Framed(statement, PhantomData::<Plain>))
}

pub fn rows<'a, Sql: 'a, T: FromSqlRow<Sql, Pg> + 'a>(
    db: &'a mut PgConnection,
    query: impl QueryFragment<Pg> + QueryId,
    appetite: Appetite,
) -> QueryResult<Rows<'a, T>> {
    let rows = match appetite {
        Appetite::One => fetch(db, Framed(query, PhantomData::<First>))?,
        Appetite::All => fetch(db, Framed(query, PhantomData::<Plain>))?,
        Appetite::Some => {
            db.batch_execute("CLOSE ALL")?;
            db.execute_returning_count(&Framed(query, PhantomData::<Cursor>))?;
            return Ok(Box::new(from_cursor(db)));
        }
    };
    Ok(Box::new(rows.into_iter()))
}

/// Fetches a few rows at first, and more at a time as long as they are all taken.
fn from_cursor<Sql, T: FromSqlRow<Sql, Pg>>(
    db: &mut PgConnection,
) -> impl Iterator<Item = QueryResult<T>> {
    let mut wanted = Some(8);
    let pages = std::iter::from_fn(move || {
        let count = wanted?;
        let page = fetch(db, diesel::sql_query(format!("FETCH {count} FROM found")));
        let page = page.unwrap_or_else(|failure| vec![Err(failure)]);
        wanted = (page.len() == count).then_some((4 * count).min(512));
        Some(page)
    });
    pages.flatten()
}

fn fetch<Sql, T: FromSqlRow<Sql, Pg>>(
    db: &mut PgConnection,
    query: impl Query<SqlType = Untyped> + QueryFragment<Pg> + QueryId,
) -> QueryResult<Vec<QueryResult<T>>> {
    let rows = LoadConnection::<DefaultLoadingMode>::load(db, query)?;
    Ok(rows.map(|row| T::build_from_row(&row?).map_err(DeserializationError)).collect())
}
