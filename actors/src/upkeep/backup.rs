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
    /// Makes a backup in the new or empty folder `to`. It holds the master key's file if that is asked
    /// for and in use. The manifest comes last, so a backup that was cut short has none.
    pub fn back_up(
        &self,
        to: &Path,
        with_key: bool,
        clock: &Clock,
        progress: impl Progress,
    ) -> Result<Manifest> {
        self.check_in_use()?;
        disk::create_private_folder(to).at(to)?;
        if fs::read_dir(to).at(to)?.next().is_some() {
            return Err(DataError::Exists(to.to_owned()));
        }
        self.fill(to, with_key, clock, progress).inspect_err(|_| {
            // It may be what has filled the disk.
            for path in fs::read_dir(to).into_iter().flatten().flatten().map(|entry| entry.path()) {
                let _ =
                    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
            }
        })
    }

    fn fill(
        &self,
        to: &Path,
        with_key: bool,
        clock: &Clock,
        mut progress: impl Progress,
    ) -> Result<Manifest> {
        let copy = self.moved_to(to);
        disk::create_private_folder(&copy.attachments).at(to)?;
        let (at, attachments) = if self.postgres.is_some() {
            (clock.now(), self.export(&copy, &mut progress)?)
        } else {
            self.copy_files(&copy, clock, &mut progress)?
        };
        if with_key && self.master_key.value.is_none() {
            copy_file(&self.master_key.file, &copy.master_key.file).at(&self.master_key.file)?;
        }

        let manifest = Manifest::of(&copy, &attachments, at)?;
        disk::sync(&copy.attachments).at(to)?;
        manifest.write(to)?;
        disk::sync(to).at(to).map(|()| manifest)
    }

    /// Returns the moment that `copy` shows, and its attachments.
    fn copy_files(
        &self,
        copy: &Self,
        clock: &Clock,
        progress: &mut impl Progress,
    ) -> Result<(Timestamp, Vec<String>)> {
        let Moment { at, main, log, attachments } = self.hold_moment(copy, clock, progress)?;
        for (snapshot, path, name) in
            [(main, &copy.database, Self::DATABASE), (log, &copy.audit_log, Self::AUDIT_LOG)]
        {
            disk::open_private_file(path).at(path)?;
            snapshot.copy_to(path, |done, of| progress(name, done, of)).at(path)?;
        }
        Ok((at, attachments))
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
        let (from, to) = (&self.attachments, &copy.attachments);
        for entry in fs::read_dir(to).at(to)? {
            let entry = entry.at(to)?;
            if names.binary_search(&entry.file_name().to_string_lossy().into()).is_err() {
                fs::remove_file(entry.path()).at(to)?;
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

/// Makes a copy that only this user can read.
pub(super) fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    io::copy(&mut File::open(from)?, &mut disk::open_private_file(to)?).map(drop)
}
