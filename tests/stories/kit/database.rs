//! Another program's way into a server's database, of either kind.

use std::path::Path;

use diesel::{
    Connection, QueryResult, RunQueryDsl, SqliteConnection,
    connection::SimpleConnection,
    dsl::sql,
    sql_types::{BigInt, Binary},
};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

#[cfg(feature = "cluster")]
type Remote = diesel::PgConnection;
/// Nothing opens one without the feature.
#[cfg(not(feature = "cluster"))]
type Remote = SqliteConnection;

const POSTGRES: EmbeddedMigrations = embed_migrations!("migrations/postgres");

pub enum Database {
    Sqlite(SqliteConnection),
    Postgres(Remote),
}

macro_rules! either {
    ($database:expr, |$db:ident| $work:expr) => {
        match $database {
            Database::Sqlite($db) => $work,
            Database::Postgres($db) => $work,
        }
    };
}

impl Database {
    pub fn file(path: &Path) -> Self {
        let mut db = SqliteConnection::establish(path.to_str().unwrap()).unwrap();
        db.batch_execute("PRAGMA busy_timeout = 5000").unwrap();
        Self::Sqlite(db)
    }

    pub(super) fn at(url: &str) -> Self {
        let mut db = Remote::establish(url).expect("PostgreSQL, and the `cluster` feature");
        db.batch_execute("SET client_min_messages = error").unwrap();
        Self::Postgres(db)
    }

    pub(super) fn migrate(&mut self) {
        either!(self, |db| db.run_pending_migrations(POSTGRES).map(drop)).unwrap();
    }

    /// The first of these on SQLite, and the second on PostgreSQL.
    pub fn pick<T>(&self, sqlite: T, postgres: T) -> T {
        if matches!(self, Self::Sqlite(_)) { sqlite } else { postgres }
    }

    pub fn batch_execute(&mut self, statements: &str) -> QueryResult<()> {
        either!(self, |db| db.batch_execute(statements))
    }

    pub fn number(&mut self, query: &str) -> i64 {
        either!(self, |db| sql::<BigInt>(query).get_result(db)).expect(query)
    }

    pub fn bytes(&mut self, query: &str) -> Vec<Vec<u8>> {
        either!(self, |db| sql::<Binary>(query).load(db)).expect(query)
    }

    pub fn texts(&mut self, query: &str) -> Vec<String> {
        self.bytes(query).into_iter().map(|bytes| String::from_utf8(bytes).unwrap()).collect()
    }

    /// The tables that hold users' data and the audit log, and not a cluster's own.
    pub fn tables(&mut self) -> Vec<String> {
        let mut tables = self.texts(self.pick(
            "SELECT name FROM sqlite_schema WHERE type = 'table'",
            "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'",
        ));
        tables.retain(|name| {
            !name.contains("diesel")
                && !["nodes", "leases", "ledgers", "commits"].contains(&&**name)
        });
        tables
    }

    /// Every column of every table that holds text or bytes, as its table's name and its own.
    pub fn columns(&mut self) -> Vec<(String, String)> {
        let names = self.texts(self.pick(
            "SELECT t.name || ' ' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c
            WHERE t.type = 'table' AND c.type IN ('TEXT', 'BLOB')",
            "SELECT table_name || ' ' || column_name FROM information_schema.columns
            WHERE table_schema = 'public' AND data_type = 'bytea'",
        ));
        names
            .iter()
            .filter_map(|name| name.split_once(' '))
            .map(|(table, column)| (table.into(), column.into()))
            .collect()
    }

    /// All the text and bytes in its rows, end to end.
    pub fn contents(&mut self) -> Vec<u8> {
        let values =
            |(table, column)| format!("SELECT {column} FROM {table} WHERE {column} IS NOT NULL");
        let queries: Vec<_> = self.columns().into_iter().map(values).collect();
        self.bytes(&queries.join(" UNION ALL ")).concat()
    }

    /// Has `statement` run before each row of `table` meets `event`, until the trigger `name` is dropped.
    pub fn on(&mut self, name: &str, (event, table): (&str, &str), statement: &str) {
        let trigger = format!("CREATE TRIGGER {name} BEFORE {event} ON {table} FOR EACH ROW");
        let create = self.pick(
            format!("{trigger} BEGIN {statement}; END"),
            format!(
                "CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql
                AS $$ BEGIN {statement}; RETURN coalesce(NEW, OLD); END $$; {trigger} EXECUTE FUNCTION {name}()"
            ),
        );
        self.batch_execute(&create).unwrap();
    }

    /// Makes each `event` on `table` fail, until it is released.
    pub fn trap(&mut self, event: &str, table: &str) {
        self.on(
            &format!("trap_{event}"),
            (event, table),
            self.pick("SELECT RAISE(ABORT, 'trapped')", "RAISE 'trapped'"),
        );
    }

    pub fn release(&mut self, event: &str) {
        let drop = self.pick(
            format!("DROP TRIGGER trap_{event}"),
            format!("DROP FUNCTION trap_{event} CASCADE"),
        );
        self.batch_execute(&drop).unwrap();
    }

    /// Takes the writers' lock, until `COMMIT`.
    pub fn lock(&mut self) {
        self.batch_execute(self.pick("BEGIN IMMEDIATE", "BEGIN; SELECT FROM head FOR UPDATE"))
            .unwrap();
    }

    /// Drops what keeps the audit log append-only, and then runs `statements`.
    pub fn forge(&mut self, statements: &str) {
        let unguard = self.pick(
            "DROP TRIGGER audit_events_no_update; DROP TRIGGER audit_events_no_delete",
            "DROP FUNCTION refuse_change CASCADE",
        );
        self.batch_execute(&format!("{unguard}; {statements}")).expect(statements);
    }
}
