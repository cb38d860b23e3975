//! Where one server keeps its data.
//!
//! With `STORIES_DATABASE_URL` and `STORIES_NATS_URL`, that is a new PostgreSQL database for each story.

use std::{env, fs, path::Path, sync::LazyLock};

use tempfile::TempDir;

use super::{Database, stored_in};

/// A folder, and perhaps a database. Commands that run in the folder find the database by its env file.
pub struct Home {
    folder: TempDir,
    /// The name of its PostgreSQL database.
    postgres: Option<String>,
}

/// The URL of the database `name`.
fn url_of(name: &str) -> String {
    let mut url = url::Url::parse(&env::var("STORIES_DATABASE_URL").unwrap()).unwrap();
    url.set_path(name);
    url.into()
}

fn create(template: &str) -> String {
    let name = format!("story_{}", rand::random::<u64>());
    let create = format!("CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY");
    Database::at(&url_of("postgres")).batch_execute(&create).unwrap();
    name
}

/// A database that has been migrated, since a copy takes a fraction of the time.
static TEMPLATE: LazyLock<String> = LazyLock::new(|| {
    let name = create("template0");
    Database::at(&url_of(&name)).migrate();
    name
});

impl Home {
    pub fn new() -> Self {
        let postgres = env::var_os("STORIES_DATABASE_URL").map(|_| create(&TEMPLATE));
        let home = Self { folder: TempDir::new().unwrap(), postgres };
        if home.postgres.is_some() {
            let lines =
                home.variables().into_iter().map(|(name, value)| format!("{name}='{value}'\n"));
            fs::write(home.path().join("botsocial.env"), lines.collect::<Vec<_>>().concat())
                .unwrap();
        }
        home
    }

    /// For a story about SQLite's own files.
    pub fn on_files() -> Self {
        Self { folder: TempDir::new().unwrap(), postgres: None }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// The settings that lead a server to its database.
    pub fn variables(&self) -> Vec<(String, String)> {
        let cluster = |name: &String| {
            [
                ("DATABASE_URL".into(), url_of(name)),
                ("NATS_URL".into(), env::var("STORIES_NATS_URL").unwrap()),
            ]
        };
        self.postgres.iter().flat_map(cluster).collect()
    }

    /// Opens the database that holds what the file `name` would, as another program would.
    pub fn database(&self, name: &str) -> Database {
        match &self.postgres {
            Some(name) => Database::at(&url_of(name)),
            None => Database::file(&self.path().join(name)),
        }
    }

    /// All that its files hold and, in PostgreSQL, its rows.
    pub fn stored(&self) -> Vec<u8> {
        let rows = self.postgres.as_ref().map(|name| Database::at(&url_of(name)).contents());
        [stored_in(self.path()), rows.unwrap_or_default()].concat()
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        if let Some(name) = &self.postgres {
            // One that stays goes with the whole of the test's PostgreSQL.
            let _ = Database::at(&url_of("postgres"))
                .batch_execute(&format!("DROP DATABASE {name} WITH (FORCE)"));
        }
    }
}
