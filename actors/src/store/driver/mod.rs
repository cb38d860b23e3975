//! One connection type for both databases, so that each query is written once.
//!
//! A query file imports [`prelude`], whose methods run a statement on whichever database is there.

#[cfg(feature = "cluster")]
pub(super) mod postgres;
pub(super) mod prelude;

use diesel::{
    QueryResult, SqliteConnection,
    connection::{LoadConnection, SimpleConnection},
    deserialize::FromSqlRow,
    query_builder::{AstPass, Query, QueryFragment, QueryId},
    result::Error::DeserializationError,
    sql_types::Untyped,
    sqlite::Sqlite,
};

/// The backend that every query is also checked against.
#[cfg(feature = "cluster")]
pub type Second = diesel::pg::Pg;
#[cfg(not(feature = "cluster"))]
pub type Second = Sqlite;

/// What both databases can run.
pub trait Statement: QueryFragment<Sqlite> + QueryFragment<Second> + QueryId {}

impl<T: QueryFragment<Sqlite> + QueryFragment<Second> + QueryId> Statement for T {}

/// What can be read from a row with the columns `Sql`, on both.
pub trait Loaded<Sql>: FromSqlRow<Sql, Sqlite> + FromSqlRow<Sql, Second> + 'static {}

impl<Sql, T: FromSqlRow<Sql, Sqlite> + FromSqlRow<Sql, Second> + 'static> Loaded<Sql> for T {}

pub type Rows<'a, T> = Box<dyn Iterator<Item = QueryResult<T>> + 'a>;

pub enum Conn {
    Sqlite(SqliteConnection),
    #[cfg(feature = "cluster")]
    Postgres(diesel::PgConnection),
}

/// Expands `$work` for each kind of connection.
macro_rules! either {
    ($conn:expr, |$db:ident| $work:expr) => {
        match $conn {
            Conn::Sqlite($db) => $work,
            #[cfg(feature = "cluster")]
            Conn::Postgres($db) => $work,
        }
    };
}

pub(super) use either;

/// How much of a query's answer is likely to be read. SQLite finds each row when it is asked for.
#[derive(Clone, Copy)]
pub enum Appetite {
    One,
    Some,
    All,
}

impl Conn {
    pub fn is_sqlite(&self) -> bool {
        matches!(self, Self::Sqlite(_))
    }

    pub fn batch_execute(&mut self, sql: &str) -> QueryResult<()> {
        either!(self, |db| db.batch_execute(sql))
    }

    /// Runs what only SQLite has. On PostgreSQL there is nothing to do.
    pub fn pragma(&mut self, sql: &str) -> QueryResult<()> {
        if self.is_sqlite() { self.batch_execute(sql) } else { Ok(()) }
    }

    /// Runs `statement`, and counts the rows that it changed.
    pub fn change(&mut self, statement: impl Statement) -> QueryResult<usize> {
        match self {
            Self::Sqlite(db) => diesel::Connection::execute_returning_count(db, &statement),
            #[cfg(feature = "cluster")]
            Self::Postgres(db) => postgres::change(db, statement),
        }
    }

    #[cfg_attr(not(feature = "cluster"), expect(unused_variables))]
    pub fn rows<'a, Sql: 'a, T: Loaded<Sql>>(
        &'a mut self,
        query: impl Statement + 'a,
        appetite: Appetite,
    ) -> QueryResult<Rows<'a, T>> {
        match self {
            Self::Sqlite(db) => Ok(Box::new(db.load(Unchecked(query))?.map(|row| {
                FromSqlRow::<Sql, Sqlite>::build_from_row(&row?).map_err(DeserializationError)
            }))),
            #[cfg(feature = "cluster")]
            Self::Postgres(db) => postgres::rows(db, query, appetite),
        }
    }
}

/// A statement as a query. The types of its rows are checked by the caller.
struct Unchecked<Q>(Q);

impl<Q: QueryId> QueryId for Unchecked<Q> {
    type QueryId = Q::QueryId;
    const HAS_STATIC_QUERY_ID: bool = Q::HAS_STATIC_QUERY_ID;
}

impl<Q> Query for Unchecked<Q> {
    type SqlType = Untyped;
}

impl<Q: QueryFragment<Sqlite>> QueryFragment<Sqlite> for Unchecked<Q> {
    fn walk_ast<'b>(&'b self, pass: AstPass<'_, 'b, Sqlite>) -> QueryResult<()> {
        self.0.walk_ast(pass)
    }

    fn is_safe_to_cache_prepared(&self, backend: &Sqlite) -> QueryResult<bool> {
        self.0.is_safe_to_cache_prepared(backend)
    }
}
