//! Diesel's prelude, with the two traits that are tied to one backend replaced by ones that are not.

pub use diesel::prelude::*;
use diesel::{query_builder::AsQuery, result::Error::NotFound, sqlite::Sqlite};

pub use super::Conn;
use super::{Appetite, Loaded, Rows, Statement};

pub trait RunQueryDsl: Sized {
    /// Runs a write, and counts the rows that it changed.
    fn execute(self, conn: &mut Conn) -> QueryResult<usize>
    where
        Self: Statement,
    {
        conn.change(self)
    }

    fn load<T>(self, conn: &mut Conn) -> QueryResult<Vec<T>>
    where
        Self: AsQuery<Query: Statement>,
        T: Loaded<Self::SqlType>,
    {
        conn.rows(self.as_query(), Appetite::All)?.collect()
    }

    /// The first row. No others are read.
    fn get_result<T>(self, conn: &mut Conn) -> QueryResult<T>
    where
        Self: AsQuery<Query: Statement>,
        T: Loaded<Self::SqlType>,
    {
        conn.rows(self.as_query(), Appetite::One)?.next().unwrap_or(Err(NotFound))
    }

    /// The rows, read as they are wanted. It must be inside a transaction.
    fn load_iter<'a, T>(self, conn: &'a mut Conn) -> QueryResult<Rows<'a, T>>
    where
        Self: AsQuery<Query: Statement + 'a, SqlType: 'a>,
        T: Loaded<Self::SqlType>,
    {
        conn.rows(self.as_query(), Appetite::Some)
    }
}

impl<T> RunQueryDsl for T {}

pub trait SelectableHelper: Selectable<Sqlite> {
    /// The columns of this kind of row.
    fn as_select() -> Self::SelectExpression {
        Self::construct_selection()
    }
}

impl<T: Selectable<Sqlite>> SelectableHelper for T {}
