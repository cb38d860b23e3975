//! Moving a server's data between its files and PostgreSQL. A cluster's backup is such a set of files.

use std::path::PathBuf;

use super::{At, DataError, Layout, Progress, Result, restore::move_aside};
use crate::{
    runtime::disk,
    store::{Db, transfer},
    wire::time::Timestamp,
};

impl Layout {
    /// Copies the files, which are up to date, into an empty PostgreSQL database and compares the two.
    /// It then moves them aside, so that no server starts on them. Returns how many rows there were,
    /// and the folders that now hold the files.
    pub(crate) fn move_to_postgres(
        &self,
        now: Timestamp,
        progress: impl Progress,
    ) -> Result<(u64, Vec<PathBuf>)> {
        let rows = self.import(&self.files(), progress)?;
        Ok((rows, move_aside(&self.in_the_way(false), now)?))
    }

    /// Refuses a database that some server has used.
    pub(crate) fn check_vacant(&self) -> Result<()> {
        self.schema()?;
        match self.check_in_use() {
            Err(DataError::Empty(_)) => Ok(()),
            found => found.and(Err(DataError::Occupied)),
        }
    }

    pub(super) fn import(&self, from: &Self, progress: impl Progress) -> Result<u64> {
        let place = self.main();
        let mut db = Db::alone(&place).at(place.name())?;
        self.check_vacant()?;
        self.migrate()?;
        transfer::import(&mut db, from.parts(), progress).map_err(DataError::Transfer)
    }

    /// Fills the new files of `copy`, and returns the names of its attachments.
    pub(super) fn export(&self, copy: &Self, progress: impl Progress) -> Result<Vec<String>> {
        for path in [&copy.database, &copy.audit_log] {
            disk::open_private_file(path).at(path)?;
        }
        copy.migrate()?;
        transfer::export(&self.main(), copy.parts(), progress).map_err(DataError::Transfer)
    }

    fn parts(&self) -> transfer::Files<'_> {
        transfer::Files {
            databases: [&self.database, &self.audit_log],
            attachments: &self.attachments,
        }
    }
}
