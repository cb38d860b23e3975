//! Questions about a server's files. None of them changes anything.

use std::{fs, path::Path};

use diesel::{migration::MigrationSource, sqlite::Sqlite};
use diesel_migrations::EmbeddedMigrations;

use super::{At, DataError, Layout, Progress, Result, ask};
use crate::{
    audit::checkpoints::{self, Verdict},
    custody::SealedPlatformKey,
    runtime::disk,
    store::{OpenError, snapshot::Snapshot},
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

/// The last migration of the database at `path`, and whether it is behind.
fn version(path: &Path, migrations: fn() -> EmbeddedMigrations) -> Result<(Option<String>, bool)> {
    let known = MigrationSource::<Sqlite>::migrations(&migrations()).map_err(OpenError::Migrate);
    let known: Vec<_> =
        known.at(path)?.iter().map(|step| step.name().version().to_string()).collect();
    let mut applied = ask(path, Snapshot::versions)?;
    if let Some(unknown) = applied.iter().rfind(|version| !known.contains(version)) {
        return Err(DataError::Newer(path.to_owned(), unknown.clone()));
    }
    let is_behind = (1..known.len()).contains(&applied.len());
    Ok((applied.pop(), is_behind))
}

impl Layout {
    /// The schemas. One from a newer release is refused.
    pub fn schema(&self) -> Result<Schema> {
        let (main, main_is_behind) = version(&self.database, self.migrations.main)?;
        let (audit, audit_is_behind) = version(&self.audit_log, self.migrations.audit)?;
        Ok(Schema { main, audit, is_behind: main_is_behind || audit_is_behind })
    }

    /// Refuses a place where no server has run.
    pub fn check_in_use(&self) -> Result<()> {
        self.sealed_key().map(drop)
    }

    pub(crate) fn sealed_key(&self) -> Result<SealedPlatformKey> {
        let stored = ask(&self.database, Snapshot::platform_key)?;
        stored.map(Into::into).ok_or_else(|| DataError::Empty(self.database.clone()))
    }

    /// Refuses to begin a new database beside the attachments of a lost one, which would be deleted,
    /// or beside its audit log, unless any log is to be `accepted`.
    pub(crate) fn check_nothing_is_orphaned(&self, accepted: bool) -> Result<()> {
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
        checkpoints::verify((&self.database, &self.audit_log), key, progress)?
            .ok_or_else(|| DataError::Unsigned(self.audit_log.clone()))
    }

    /// The attachments that have a row and no file.
    pub fn missing_attachments(&self) -> Result<Vec<String>> {
        let mut missing = ask(&self.database, Snapshot::attachments)?;
        missing.retain(|name| !self.attachments.join(name).exists());
        // A running server may have deleted some meanwhile.
        let still_wanted = ask(&self.database, Snapshot::attachments)?;
        missing.retain(|name| still_wanted.binary_search(name).is_ok());
        Ok(missing)
    }

    /// The free bytes on the fuller of the disks that hold the two databases.
    pub fn free_bytes(&self) -> Result<u64> {
        let free = |path: &Path| disk::free_bytes(disk::folder_of(path)).at(path);
        Ok(free(&self.database)?.min(free(&self.audit_log)?))
    }
}
