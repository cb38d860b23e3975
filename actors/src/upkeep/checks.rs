//! Questions about a server's data. None of them changes anything.

use std::{fs, path::Path};

use diesel::{migration::MigrationSource, sqlite::Sqlite};
use diesel_migrations::EmbeddedMigrations;

use super::{At, DataError, Layout, Progress, Result, ask};
use crate::{
    audit::checkpoints::{self, Verdict},
    custody::SealedPlatformKey,
    runtime::disk,
    store::{Db, OpenError, snapshot::Snapshot},
    wire::key::PublicKey,
};

/// How far the databases have been migrated. Neither is ahead of this build.
#[derive(Debug, Clone)]
pub struct Schema {
    /// The last migration of the main database. A new one has none.
    pub main: Option<String>,
    /// That of the audit log.
    pub audit: Option<String>,
    /// Whether either holds data, and lacks a migration.
    pub is_behind: bool,
}

/// The last of the migrations `applied` to the database at `path`, and whether it is behind.
fn version(
    path: &Path,
    mut applied: Vec<String>,
    migrations: fn() -> EmbeddedMigrations,
) -> Result<(Option<String>, bool)> {
    let known = MigrationSource::<Sqlite>::migrations(&migrations()).map_err(OpenError::Migrate);
    let known: Vec<_> =
        known.at(path)?.iter().map(|step| step.name().version().to_string()).collect();

    if let Some(unknown) = applied.iter().rfind(|version| !known.contains(version)) {
        return Err(DataError::Newer(path.to_owned(), unknown.clone()));
    }
    let is_behind = (1..known.len()).contains(&applied.len());
    Ok((applied.pop(), is_behind))
}

impl Layout {
    /// The schemas. One from a newer release is refused.
    pub fn schema(&self) -> Result<Schema> {
        if let Some(applied) = self.ask_postgres(Db::versions)? {
            let (last, is_behind) = version(self.main().name(), applied, self.migrations.postgres)?;
            return Ok(Schema { main: last.clone(), audit: last, is_behind });
        }
        let of_file = |path, migrations| version(path, ask(path, Snapshot::versions)?, migrations);
        let (main, main_is_behind) = of_file(&self.database, self.migrations.main)?;
        let (audit, audit_is_behind) = of_file(&self.audit_log, self.migrations.audit)?;
        Ok(Schema { main, audit, is_behind: main_is_behind || audit_is_behind })
    }

    /// Refuses a place where no server has run.
    pub fn check_in_use(&self) -> Result<()> {
        self.sealed_key().map(drop)
    }

    pub(crate) fn sealed_key(&self) -> Result<SealedPlatformKey> {
        let stored = self.ask_postgres(Db::platform_key)?;
        let stored = stored.map_or_else(|| ask(&self.database, Snapshot::platform_key), Ok)?;
        stored.map(Into::into).ok_or_else(|| DataError::Empty(self.main().name().into()))
    }

    /// How many nodes are running, if this is a cluster.
    pub fn running_nodes(&self) -> Result<Option<i64>> {
        self.ask_postgres(Db::running_nodes)
    }

    pub(crate) fn check_no_node_runs(&self) -> Result<()> {
        self.running_nodes()?
            .filter(|nodes| *nodes > 0)
            .map_or(Ok(()), |nodes| Err(DataError::NodesRun(nodes)))
    }

    /// Whether an answered commit outlasts a loss of power.
    pub fn is_durable(&self) -> Result<bool> {
        Ok(self.ask_postgres(Db::is_durable)?.unwrap_or(true))
    }

    /// Refuses to begin a new database beside the attachments of a lost one, which would be deleted,
    /// or beside its audit log, unless any log is to be `accepted`.
    pub(crate) fn check_nothing_is_orphaned(&self, accepted: bool) -> Result<()> {
        if self.postgres.is_some() {
            return match self.files().check_in_use() {
                Err(DataError::Empty(_)) => Ok(()),
                found => found.and(Err(DataError::Unmoved(self.database.clone()))),
            };
        }
        let has_files =
            fs::read_dir(&self.attachments).is_ok_and(|mut files| files.next().is_some());
        let orphan = if has_files {
            self.attachments.clone()
        } else if !accepted && ask(&self.audit_log, Snapshot::outbox_seq)? > 0 {
            self.audit_log.clone()
        } else {
            return Ok(());
        };
        Err(DataError::Orphaned(self.database.clone(), orphan))
    }

    /// The platform's public key. Only the right master key gives it.
    pub async fn platform_key(&self) -> Result<PublicKey> {
        let key = self.sealed_key()?.open(&self.master_key.read_any().await?);
        Ok(key.ok_or_else(|| self.master_key.wrong())?.public())
    }

    /// Has SQLite check every page and index of both databases.
    pub fn check_pages(&self) -> Result<()> {
        [&self.database, &self.audit_log].into_iter().try_for_each(|path| {
            let damage = ask(path, Snapshot::damage)?;
            damage.map_or(Ok(()), |damage| Err(DataError::Damaged(path.clone(), damage)))
        })
    }

    /// Checks the whole audit chain against the checkpoints that `key` signed.
    pub fn verify_audit(&self, key: &PublicKey, mut progress: impl Progress) -> Result<Verdict> {
        if self.schema()?.audit.is_none() {
            return Err(DataError::Damaged(
                self.audit_log.clone(),
                "it is missing or empty".into(),
            ));
        }
        let progress = |done, of| progress(Self::AUDIT_LOG, done, of);
        checkpoints::verify((&self.main(), &self.log()), key, progress)?
            .ok_or_else(|| DataError::Unsigned(self.log().name().into()))
    }

    /// The attachments that have a row and no file.
    pub fn missing_attachments(&self) -> Result<Vec<String>> {
        if let Some(missing) = self.ask_postgres(Db::attachments_without_bytes)? {
            return Ok(missing);
        }
        let mut missing = ask(&self.database, Snapshot::attachments)?;
        missing.retain(|name| !self.attachments.join(name).exists());
        // A running server may have deleted some meanwhile.
        let still_wanted = ask(&self.database, Snapshot::attachments)?;
        missing.retain(|name| still_wanted.binary_search(name).is_ok());
        Ok(missing)
    }

    /// The free bytes on the fuller of the disks that hold the two databases. PostgreSQL does not tell.
    pub fn free_bytes(&self) -> Result<Option<u64>> {
        if self.postgres.is_some() {
            return Ok(None);
        }
        let free = |path: &Path| disk::free_bytes(disk::folder_of(path)).at(path);
        Ok(Some(free(&self.database)?.min(free(&self.audit_log)?)))
    }
}
