//! Where a server keeps its files, and the lock that keeps a second server out.

use std::{
    fs::{DirBuilder, File, OpenOptions, TryLockError},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use botsocial_actors::MasterKeySource;
use tempfile::TempDir;

use crate::Settings;

/// The files of one server. They are its alone until this is dropped.
pub struct DataDir {
    pub database: PathBuf,
    pub audit_log: PathBuf,
    pub master_key: MasterKeySource,
    _lock: File,
    _temporary: Vec<TempDir>,
}

impl DataDir {
    /// Creates what is missing, readable only by this user, and takes the lock.
    pub fn claim(settings: &Settings) -> Result<Self> {
        let folder = &settings.data_dir;
        let created = DirBuilder::new().recursive(true).mode(0o700).create(folder);
        created.with_context(|| format!("cannot create {}", folder.display()))?;

        let mut temporary = Vec::new();
        let mut place = |chosen: &Option<PathBuf>, name: &str| -> Result<PathBuf> {
            let path = match chosen {
                Some(path) if path.as_os_str() == ":memory:" => {
                    temporary.push_mut(TempDir::new()?).path().join(name)
                }
                Some(path) => path.clone(),
                None => folder.join(name),
            };
            // SQLite gives its journals the mode of the database.
            touch(&path).map(|_| path)
        };
        let lock_path = settings.db.as_ref().filter(|path| path.as_os_str() != ":memory:");
        let lock = touch(
            &lock_path
                .cloned()
                .unwrap_or_else(|| folder.join("botsocial.db"))
                .with_added_extension("lock"),
        )?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                bail!("another server is using the data in {}", folder.display())
            }
            locked => locked.context("cannot lock the database")?,
        }
        // Closing a file drops this process's SQLite locks on it, so touch them only as their owner.
        let (database, audit_log) =
            (place(&settings.db, "botsocial.db")?, place(&settings.audit_db, "audit.db")?);

        let key_file = || settings.kms_key_file.clone().unwrap_or_else(|| folder.join("kms.key"));
        let master_key = settings
            .kms_key
            .clone()
            .map_or_else(|| MasterKeySource::File(key_file()), MasterKeySource::Value);
        Ok(Self { database, audit_log, master_key, _lock: lock, _temporary: temporary })
    }
}

fn touch(path: &Path) -> Result<File> {
    let file = OpenOptions::new().create(true).append(true).mode(0o600).open(path);
    file.with_context(|| format!("cannot open {}", path.display()))
}
