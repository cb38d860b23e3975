//! Syncing one commit on another thread, while the writer applies the next batch.
//!
//! SQLite shows such a commit before it is on disk. So nobody is answered and nothing is published
//! until it is, and a read that may have seen it waits too. Only one is ever under way.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use tokio::sync::watch;

use super::intake::Intake;

/// Counts the commits that were not synced by SQLite itself.
pub(super) struct Overlap {
    /// The write-ahead log.
    log: PathBuf,
    intake: Arc<Intake>,
    begun: AtomicU64,
    ended: watch::Sender<u64>,
}

/// A commit that others may see, until it is dropped: once it is on disk, or has been rolled back.
pub(super) struct Unsynced {
    log: File,
    overlap: Arc<Overlap>,
}

impl Overlap {
    pub fn new(database: &Path, intake: Arc<Intake>) -> io::Result<Self> {
        // SQLite keeps the log beside the file that a link leads to.
        let mut log = fs::canonicalize(database)?.into_os_string();
        log.push("-wal");
        Ok(Self { log: log.into(), intake, begun: 0.into(), ended: watch::Sender::new(0) })
    }

    /// Open it before the commit: a handle is sure to hear only of failures from then on.
    pub fn open_log(&self) -> io::Result<File> {
        File::open(&self.log)
    }

    /// Call it just before the commit, and after the last has ended.
    pub fn begin(self: &Arc<Self>, log: File) -> Unsynced {
        self.begun.fetch_add(1, Ordering::SeqCst);
        self.intake.set_syncing(true);
        Unsynced { log, overlap: self.clone() }
    }

    /// Returns once all that can be read now is on disk.
    pub fn settled(&self) -> impl Future<Output = ()> + use<> {
        let (begun, mut ended) = (self.begun.load(Ordering::SeqCst), self.ended.subscribe());
        async move { drop(ended.wait_for(|ended| *ended >= begun).await) }
    }
}

impl Unsynced {
    /// It is too late to roll back, and a second try could succeed with the pages lost. So a failure
    /// ends the process, and the next start recovers as after any crash.
    pub fn sync(&self) {
        if let Err(cause) = self.log.sync_data() {
            tracing::error!(%cause, "the disk has failed to take a commit, so the server stops");
            std::process::abort();
        }
    }
}

impl Drop for Unsynced {
    fn drop(&mut self) {
        self.overlap.ended.send_modify(|ended| *ended += 1);
        self.overlap.intake.set_syncing(false);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_read_waits_for_the_commit_that_it_may_have_seen_and_for_no_later_one() {
        let folder = tempfile::tempdir().unwrap();
        let [real, log, link] =
            ["real.db", "real.db-wal", "link.db"].map(|name| folder.path().join(name));
        for file in [&real, &log] {
            File::create(file).unwrap();
        }
        std::os::unix::fs::symlink(real, &link).unwrap();
        let overlap = Arc::new(Overlap::new(&link, Arc::default()).unwrap());
        let begin = || overlap.begin(overlap.open_log().unwrap());

        assert!(overlap.settled().now_or_never().is_some());
        let first = begin();
        let mut read = Box::pin(overlap.settled());
        assert!(read.as_mut().now_or_never().is_none());
        drop(first);
        let _second = begin();
        assert!(read.now_or_never().is_some());
        assert!(overlap.settled().now_or_never().is_none());
    }
}
