//! Copying a server's data as it was at one moment, while the server goes on.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use super::{At, DataError, Layout, Manifest, Progress, Result, ask};
use crate::{
    runtime::{clock::Clock, disk},
    store::snapshot::Snapshot,
    wire::time::Timestamp,
};

/// Both databases at one moment, and the attachments that they then had.
struct Moment {
    at: Timestamp,
    main: Snapshot,
    log: Snapshot,
    attachments: Vec<String>,
}

impl Layout {
    /// Makes a backup in the new folder `to`, which appears whole or not at all. It holds the master
    /// key's file if that is asked for and in use.
    pub fn back_up(
        &self,
        to: &Path,
        with_key: bool,
        clock: &Clock,
        mut progress: impl Progress,
    ) -> Result<Manifest> {
        self.check_in_use()?;
        if fs::read_dir(to).map_or(to.exists(), |mut entries| entries.next().is_some()) {
            return Err(DataError::Exists(to.to_owned()));
        }
        let stage = stage_beside(to)?;
        let copy = self.moved_to(stage.path());
        disk::create_private_folder(&copy.attachments()).at(to)?;

        let Moment { at, main, log, attachments } =
            self.hold_moment(&copy, clock, &mut progress)?;
        for (snapshot, name) in [(main, Self::DATABASE), (log, Self::AUDIT_LOG)] {
            let path = stage.path().join(name);
            disk::open_private_file(&path).at(to)?;
            snapshot.copy_to(&path, |done, of| progress(name, done, of)).at(&to.join(name))?;
        }
        if with_key && self.master_key.value.is_none() {
            copy_file(&self.master_key.file, &copy.master_key.file).at(&self.master_key.file)?;
        }

        let manifest = Manifest::of(&copy, &attachments, at)?;
        manifest.write(stage.path())?;
        disk::sync(&copy.attachments()).and_then(|()| disk::sync(stage.path())).at(to)?;
        disk::rename(stage.path(), to).at(to).map(|()| manifest)
    }

    /// Takes snapshots until two belong together, and all their attachments are in `copy`.
    fn hold_moment(
        &self,
        copy: &Self,
        clock: &Clock,
        progress: &mut impl Progress,
    ) -> Result<Moment> {
        loop {
            // Files that are gone for good, as opposed to deleted since the snapshot.
            let lost = self.missing_attachments()?;
            // The log comes first, so it tells of nothing that the database lacks. And the outbox
            // holds all that the log lacks, unless the log grew between the two.
            let (at, log) = (clock.now(), Snapshot::take(&self.audit_log).at(&self.audit_log)?);
            let main = Snapshot::take(&self.database).at(&self.database)?;
            if log.outbox_seq().at(&self.audit_log)? != ask(&self.audit_log, Snapshot::outbox_seq)?
            {
                continue;
            }
            let mut attachments = main.attachments().at(&self.database)?;
            attachments.retain(|name| lost.binary_search(name).is_err());
            if self.copy_attachments(&attachments, copy, progress)? {
                return Ok(Moment { at, main, log, attachments });
            }
        }
    }

    /// Makes `copy` hold these attachments and no others. Returns whether all were still there.
    fn copy_attachments(
        &self,
        names: &[String],
        copy: &Self,
        progress: &mut impl Progress,
    ) -> Result<bool> {
        let (from, to) = (self.attachments(), copy.attachments());
        for entry in fs::read_dir(&to).at(&to)? {
            let entry = entry.at(&to)?;
            if names.binary_search(&entry.file_name().to_string_lossy().into()).is_err() {
                fs::remove_file(entry.path()).at(&to)?;
            }
        }
        let (mut is_whole, count) = (true, names.len().try_into().unwrap_or(i64::MAX));
        for (done, name) in (0..).zip(names).filter(|(_, name)| !to.join(name).exists()) {
            progress("attachments", done, count);
            match copy_file(&from.join(name), &to.join(name)) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => is_whole = false,
                copied => copied.at(&from.join(name))?,
            }
        }
        Ok(is_whole)
    }
}

/// A private folder from which a rename reaches `path`. It goes when it is dropped.
pub(super) fn stage_beside(path: &Path) -> Result<tempfile::TempDir> {
    let folder = disk::folder_of(path);
    let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    disk::create_private_folder(folder)
        .and_then(|()| {
            tempfile::Builder::new().prefix(".unfinished-").permissions(private).tempdir_in(folder)
        })
        .at(folder)
}

/// Makes a copy that only this user can read.
pub(super) fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    io::copy(&mut File::open(from)?, &mut disk::open_private_file(to)?).map(drop)
}
