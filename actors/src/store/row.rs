//! What every table whose rows have an id can do.

use super::{Db, Tx};
use crate::wire::error::{Error, Result};

/// A row that is written whole.
pub trait Row {
    fn insert(&self, tx: &mut Tx<'_>) -> Result<()>;
    fn update(&self, tx: &mut Tx<'_>) -> Result<()>;
}

/// The id of a kind of row.
pub trait Key: Copy + std::fmt::Display {
    type Row;
    fn find(self, db: &mut Db) -> Result<Option<Self::Row>>;
}

impl Db {
    /// The row with an id that a client gave.
    pub fn find<K: Key>(&mut self, id: K) -> Result<Option<K::Row>> {
        id.find(self)
    }

    /// The row with an id that another row holds, and which therefore exists.
    pub fn get<K: Key>(&mut self, id: K) -> Result<K::Row> {
        id.find(self)?.ok_or_else(|| Error::internal(format_args!("{id} has no row")))
    }
}

impl Tx<'_> {
    /// Adds a row.
    pub fn insert(&mut self, row: &impl Row) -> Result<()> {
        row.insert(self)
    }

    /// Replaces a row that was read in this transaction.
    pub fn update(&mut self, row: &impl Row) -> Result<()> {
        row.update(self)
    }
}

macro_rules! way {
    ($tx:ident) => {
        $tx.write()
    };
    ($tx:ident append) => {
        $tx.append()
    };
}

/// Declares a row of `$table`. If `due` names a column, the timer hears of it at each write. With
/// `by append`, it is written through [`Tx::append`].
macro_rules! row {
    (
        $(#[$meta:meta])*
        pub struct $name:ident in $table:ident $(, due $due:ident)? $(, by $way:ident)? {
            pub id: $id:ty,
            $($fields:tt)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Queryable, Selectable, Insertable, AsChangeset)]
        #[diesel(table_name = $table, treat_none_as_default_value = false, treat_none_as_null = true)]
        pub struct $name {
            pub id: $id,
            $($fields)+
        }

        impl $crate::store::row::Row for $name {
            fn insert(&self, tx: &mut $crate::store::Tx<'_>) -> Result<()> {
                $crate::store::prepared::execute!(diesel::insert_into($table::table).values(self), $crate::store::row::way!(tx $($way)?))?;
                $(tx.schedule(self.$due);)?
                Ok(())
            }

            fn update(&self, tx: &mut $crate::store::Tx<'_>) -> Result<()> {
                let update = diesel::update($table::table.find(self.id)).set(self);
                $crate::store::prepared::execute!(update, $crate::store::row::way!(tx $($way)?))?;
                $(tx.schedule(self.$due);)?
                Ok(())
            }
        }

        impl $crate::store::row::Key for $id {
            type Row = $name;

            fn find(self, db: &mut $crate::store::Db) -> Result<Option<$name>> {
                let query = QueryDsl::find($table::table, self).select($name::as_select());
                Ok(query.get_result(&mut db.0).optional()?)
            }
        }
    };
}

pub(super) use row;
pub(super) use way;
