//! Where the sealed bytes of attachments lie: in a folder, or in a cluster's database.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{
        self,
        ErrorKind::{NotFound, UnexpectedEof},
        Read, Write,
    },
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::{
    custody::Nonce,
    runtime::disk,
    store::Side,
    wire::{
        error::{Error, Result},
        id::AttachmentId,
    },
};

/// Every method blocks. In either place, the nonce comes first and the sealed bytes after it.
#[derive(Clone)]
pub enum Shelf {
    Folder(PathBuf),
    Table(Side),
}

impl Shelf {
    /// Deletes what a crash left in a folder: all but the files `kept`. No upload may be under way.
    pub fn sweep(folder: &Path, kept: &HashSet<AttachmentId>) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with(".tmp")
                || AttachmentId::parse(&name).is_some_and(|id| !kept.contains(&id))
            {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    /// They are on disk when it returns.
    pub(super) fn put(&self, id: AttachmentId, nonce: Nonce, mut bytes: Vec<u8>) -> Result<()> {
        match self {
            Self::Folder(folder) => {
                let write = || -> io::Result<()> {
                    let mut sealed = NamedTempFile::new_in(folder)?;
                    sealed.write_all(&nonce)?;
                    sealed.write_all(&bytes)?;
                    sealed.as_file().sync_all()?;
                    sealed.persist(folder.join(id.to_string()))?;
                    disk::sync(folder)
                };
                write().map_err(Error::internal)
            }
            Self::Table(side) => {
                bytes.splice(..0, nonce);
                side.run_here(|db| db.put_bytes(id, &bytes))
            }
        }
    }

    /// What was put, unless it is missing or cut short.
    pub(super) fn get(&self, id: AttachmentId) -> Result<Option<(Nonce, Vec<u8>)>> {
        let found = match self {
            Self::Folder(folder) => File::open(folder.join(id.to_string())).and_then(split),
            Self::Table(side) => {
                split(&side.run_here(|db| db.bytes_of(id))?.unwrap_or_default()[..])
            }
        };
        match found {
            Err(cause) if [NotFound, UnexpectedEof].contains(&cause.kind()) => Ok(None),
            found => found.map(Some).map_err(Error::internal),
        }
    }

    pub(super) fn remove(&self, id: AttachmentId) -> Result<()> {
        match self {
            Self::Folder(folder) => match fs::remove_file(folder.join(id.to_string())) {
                Err(cause) if cause.kind() != NotFound => Err(Error::internal(cause)),
                _ => Ok(()),
            },
            Self::Table(side) => side.run_here(|db| db.delete_bytes(id)),
        }
    }
}

fn split(mut sealed: impl Read) -> io::Result<(Nonce, Vec<u8>)> {
    let (mut nonce, mut bytes) = (Nonce::default(), Vec::new());
    sealed.read_exact(&mut nonce)?;
    sealed.read_to_end(&mut bytes).map(|_| (nonce, bytes))
}
