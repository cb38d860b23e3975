//! The locks that keep a second server, or a command that writes, away from a server's files.

use std::{
    fs::{File, Metadata, Permissions, TryLockError},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use botsocial_actors::{Layout, disk};
use tempfile::TempDir;

use crate::Settings;

/// Another process has the data.
#[derive(Debug, thiserror::Error)]
#[error("another server is using {0}")]
pub struct InUse(String);

/// The files of one server. They are this process's alone until this is dropped.
pub struct DataDir {
    pub layout: Layout,
    _locks: [File; 2],
    temporary: Vec<TempDir>,
}

impl DataDir {
    /// For a server: takes the locks, and creates what is missing, readable only by this user.
    pub fn claim(settings: &Settings) -> Result<Self> {
        let mut data = Self::lock(settings)?;
        if data.layout.postgres.is_some() {
            return Ok(data);
        }
        let Self { layout, temporary, .. } = &mut data;
        ensure!(
            settings.temporary() != [false, true] || !layout.audit_log.exists(),
            "bad setting: with a temporary audit_db, {} would miss this run's records",
            layout.audit_log.display()
        );
        let databases = [&mut layout.database, &mut layout.audit_log];
        for (path, is_temporary) in databases.into_iter().zip(settings.temporary()) {
            if is_temporary {
                let name = path.file_name().unwrap_or_default();
                *path = temporary.push_mut(TempDir::new()?).path().join(name);
            }
            // SQLite gives its journals the mode of the database. Closing a file drops this process's
            // SQLite locks on it, so this comes after the locks and before any connection.
            let file = open(path)?;
            let found = file.metadata()?;
            if found.uid() == rustix::process::geteuid().as_raw() && is_shared(&found) {
                file.set_permissions(Permissions::from_mode(0o600))?;
            }
        }
        if settings.temporary()[0] {
            layout.attachments = Layout::attachments_beside(&layout.database);
        }
        Ok(data)
    }

    /// For a command that writes: takes the locks. Root must not leave files that the server's own
    /// user cannot open.
    pub fn borrow(settings: &Settings) -> Result<Self> {
        ensure!(
            settings.temporary() == [false; 2],
            "a temporary database exists only while its server runs"
        );
        let database = settings.layout()?.database;
        let owner = database.metadata().or_else(|_| disk::folder_of(&database).metadata());
        let owner = owner.map_or(0, |file| file.uid());
        ensure!(
            owner == 0 || !rustix::process::geteuid().is_root(),
            "the data belongs to user {owner}; run this as that user, with `sudo -u '#{owner}'`"
        );
        Self::lock(settings)
    }

    fn lock(settings: &Settings) -> Result<Self> {
        let (folder, layout) = (&settings.data_dir, settings.layout()?);
        ensure!(layout.database != layout.audit_log, "bad setting: db and audit_db are one file");
        disk::create_private_folder(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let locks = [lock(&layout.database)?, lock(&layout.audit_log)?];
        Ok(Self { layout, _locks: locks, temporary: Vec::new() })
    }
}

fn lock(database: &Path) -> Result<File> {
    let lock = open(&database.with_added_extension("lock"))?;
    match lock.try_lock() {
        Err(TryLockError::WouldBlock) => Err(InUse(database.display().to_string()).into()),
        locked => {
            locked.map(|()| lock).with_context(|| format!("cannot lock {}", database.display()))
        }
    }
}

fn open(path: &Path) -> Result<File> {
    disk::open_private_file(path).with_context(|| format!("cannot open {}", path.display()))
}

/// Whether anyone but its owner has access to a file.
pub fn is_shared(file: &Metadata) -> bool {
    file.mode() & 0o077 != 0
}
