//! Putting a backup in place of a server's data. Nothing is deleted.

use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use super::{
    At, DataError, Layout, Manifest, Progress, Result, backup::copy_file, manifest::digest,
};
use crate::{
    custody::MasterKeySource, runtime::disk, store::snapshot::skip_sequence, wire::time::Timestamp,
};

/// More than any server hands out in a millisecond.
const CURSORS_PER_MILLISECOND: i64 = 1_000;

impl Layout {
    /// Restores the backup in `folder`, once all of it has been copied and checked. What is there
    /// is refused, or with `replace` moved aside. Returns the folders that it was moved to.
    /// No server may be using the data.
    pub async fn restore(
        &self,
        folder: &Path,
        replace: bool,
        now: Timestamp,
        mut progress: impl Progress,
    ) -> Result<(Manifest, Vec<PathBuf>)> {
        if self.postgres.is_none() {
            return self.restore_files(folder, replace, now, progress).await;
        }
        self.check_vacant()?;
        let stage = stage_beside(&self.database)?;
        let staged = Self { master_key: self.master_key.clone(), ..self.moved_to(stage.path()) };
        let restored = staged.restore_files(folder, replace, now, &mut progress).await?;
        staged.migrate()?;
        self.import(&staged, progress).map(|_| restored)
    }

    async fn restore_files(
        &self,
        folder: &Path,
        replace: bool,
        now: Timestamp,
        progress: impl Progress,
    ) -> Result<(Manifest, Vec<PathBuf>)> {
        let manifest = Manifest::read(folder)?;
        let key = &self.master_key;
        let brings_key = manifest.has_key() && key.value.is_none() && {
            let is_same = |current| Some(current) == manifest.master_key;
            !digest(&key.file).is_ok_and(is_same)
        };
        let in_the_way = self.in_the_way(brings_key);
        if let Some(first) =
            in_the_way.iter().find(|path| holds_anything(path)).filter(|_| !replace)
        {
            return Err(DataError::Exists(first.clone()));
        }

        // Each part is staged beside its place, since they may be on different disks.
        let beside_key = if brings_key { &key.file } else { &self.database };
        let stages = [
            stage_beside(&self.database)?,
            stage_beside(&self.audit_log)?,
            stage_beside(beside_key)?,
            stage_beside(&self.attachments)?,
        ];
        let staged = Self {
            database: stages[0].path().join(Self::DATABASE),
            attachments: stages[3].path().join("files"),
            audit_log: stages[1].path().join(Self::AUDIT_LOG),
            postgres: None,
            master_key: MasterKeySource {
                file: if brings_key {
                    stages[2].path().join(Self::KEY_FILE)
                } else {
                    key.file.clone()
                },
                ..key.clone()
            },
            migrations: self.migrations,
        };
        staged.fill_from(&self.moved_to(folder), &manifest, brings_key, progress)?;
        staged.schema()?;
        staged.platform_key().await?;
        // Clients hold cursors from after the backup, and would pass over new events that reused them.
        let since = now.as_millis().saturating_sub(manifest.taken_at.as_millis()).max(0) + 1_000;
        skip_sequence(&staged.database, since.saturating_mul(CURSORS_PER_MILLISECOND))
            .at(&self.database)?;

        // The main database goes first and comes last, so no server starts on half of each.
        let asides = move_aside(&in_the_way, now)?;
        let parts = [
            (staged.audit_log.clone(), self.audit_log.clone()),
            (staged.attachments.clone(), self.attachments.clone()),
            (staged.master_key.file, key.file.clone()),
            (staged.database, self.database.clone()),
        ];
        for (from, to) in parts.iter().filter(|(from, to)| from != to) {
            disk::rename(from, to).at(to)?;
        }
        Ok((manifest, asides))
    }

    /// All that a restore takes the place of, the main database first.
    pub(super) fn in_the_way(&self, with_key: bool) -> Vec<PathBuf> {
        let with_journals = |path: &PathBuf| {
            ["", "-wal", "-shm"].map(|suffix| {
                let mut name = path.clone().into_os_string();
                name.push(suffix);
                PathBuf::from(name)
            })
        };
        let databases = [&self.database, &self.audit_log].into_iter().flat_map(with_journals);
        let key = with_key.then(|| self.master_key.file.clone());
        databases
            .chain([self.attachments.clone()])
            .chain(key)
            .filter(|path| path.exists())
            .collect()
    }

    /// Copies the files of `backup` here, and checks each copy against the manifest.
    fn fill_from(
        &self,
        backup: &Self,
        manifest: &Manifest,
        with_key: bool,
        mut progress: impl Progress,
    ) -> Result<()> {
        let mut files = vec![
            (backup.database.clone(), self.database.clone(), &manifest.database),
            (backup.audit_log.clone(), self.audit_log.clone(), &manifest.audit_log),
        ];
        files.extend(
            manifest.master_key.iter().filter(|_| with_key).map(|listed| {
                (backup.master_key.file.clone(), self.master_key.file.clone(), listed)
            }),
        );
        files.extend(manifest.attachments.iter().map(|(id, listed)| {
            let name = id.to_string();
            (backup.attachments.join(&name), self.attachments.join(&name), listed)
        }));
        disk::create_private_folder(&self.attachments).at(&self.attachments)?;
        let count = files.len().try_into().unwrap_or(i64::MAX);
        for (done, (from, to, listed)) in (0..).zip(files) {
            progress("files", done, count);
            let copied = copy_file(&from, &to).and_then(|()| disk::sync(&to));
            if copied.and_then(|()| digest(&to)).at(&from)? != *listed {
                return Err(DataError::Damaged(from, "it is not what the backup lists".into()));
            }
        }
        disk::sync(&self.attachments).at(&self.attachments)
    }
}

/// A private folder from which a rename reaches `path`. It goes when it is dropped.
fn stage_beside(path: &Path) -> Result<tempfile::TempDir> {
    let folder = disk::folder_of(path);
    let private = Permissions::from_mode(0o700);
    disk::create_private_folder(folder)
        .and_then(|()| {
            tempfile::Builder::new().prefix(".unfinished-").permissions(private).tempdir_in(folder)
        })
        .at(folder)
}

fn holds_anything(path: &Path) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.next().is_some(),
        Err(_) => !path.metadata().is_ok_and(|file| file.len() == 0),
    }
}

/// Moves each of `paths` to a new folder beside it, and returns those folders.
pub(super) fn move_aside(paths: &[PathBuf], now: Timestamp) -> Result<Vec<PathBuf>> {
    let mut asides = Vec::new();
    for path in paths.iter().filter(|path| holds_anything(path)) {
        let aside = disk::folder_of(path).join(now.format("replaced-%Y%m%dT%H%M%S%.3fZ"));
        disk::create_private_folder(&aside).at(&aside)?;
        disk::rename(path, &aside.join(path.file_name().unwrap_or_default())).at(path)?;
        if !asides.contains(&aside) {
            asides.push(aside);
        }
    }
    Ok(asides)
}
