//! The folder of sealed files. A file is on disk before its row commits, and goes after its row does.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{
        self,
        ErrorKind::{NotFound, UnexpectedEof},
        Read, Write,
    },
    path::PathBuf,
};

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::{
    custody::{MasterKey, Nonce},
    runtime::{disk, threads::blocking},
    wire::{
        error::{Code, Error, Result},
        file::FileRef,
        id::AttachmentId,
        seal::Place,
    },
};

pub struct Vault {
    folder: PathBuf,
}

impl Vault {
    /// Opens `folder`, and creates it if need be.
    pub fn open(folder: PathBuf) -> io::Result<Self> {
        disk::create_private_folder(&folder).map(|()| Self { folder })
    }

    /// Deletes what a crash left behind: all but the files `kept`. No upload may be under way.
    pub fn sweep(&self, kept: &HashSet<AttachmentId>) -> io::Result<()> {
        for entry in fs::read_dir(&self.folder)? {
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

    /// The SHA-256 of `bytes`, as a [`FileRef`] has it.
    pub fn digest(bytes: &[u8]) -> String {
        hex::encode(Sha256::digest(bytes))
    }

    /// Seals `bytes` where they lie, and syncs them to disk. It blocks.
    pub fn put(&self, key: &MasterKey, file: &FileRef, mut bytes: Vec<u8>) -> Result<()> {
        let nonce = key.seal_in_place(Place::File(file), &mut bytes)?;
        let write = || -> io::Result<()> {
            let mut sealed = NamedTempFile::new_in(&self.folder)?;
            sealed.write_all(&nonce)?;
            sealed.write_all(&bytes)?;
            sealed.as_file().sync_all()?;
            sealed.persist(self.path(file.id))?;
            disk::sync(&self.folder)
        };
        write().map_err(Error::internal)
    }

    /// The bytes that were put. It blocks.
    pub fn get(&self, key: &MasterKey, file: &FileRef) -> Result<Vec<u8>> {
        self.unseal(key, file).ok().flatten().ok_or_else(|| {
            tracing::error!(file = %file.id, "an attachment is missing, unreadable or damaged");
            Code::AttachmentCorrupt
                .because("the stored file is damaged; ask its sender for it again")
        })
    }

    /// Seals a file with `new`, if it is still sealed with `old`. It blocks.
    pub fn reseal(&self, old: &MasterKey, new: &MasterKey, file: &FileRef) -> Result<()> {
        match self.unseal(old, file) {
            Ok(Some(bytes)) => self.put(new, file, bytes),
            Err(cause) if ![NotFound, UnexpectedEof].contains(&cause.kind()) => {
                Err(Error::internal(cause))
            }
            _ => Ok(()),
        }
    }

    /// The seal covers the digest, so bytes that open are the ones that it was taken of.
    fn unseal(&self, key: &MasterKey, file: &FileRef) -> io::Result<Option<Vec<u8>>> {
        let (mut sealed, mut nonce, mut bytes) =
            (File::open(self.path(file.id))?, Nonce::default(), Vec::new());
        sealed.read_exact(&mut nonce)?;
        sealed.read_to_end(&mut bytes)?;
        Ok(key.open_in_place(Place::File(file), nonce, bytes))
    }

    /// Deletes a file that has no row. One that is left behind goes at the next start.
    pub async fn discard(&self, id: AttachmentId) {
        let path = self.path(id);
        let remove = move || match fs::remove_file(path) {
            Err(cause) if cause.kind() != NotFound => Err(Error::internal(cause)),
            _ => Ok(()),
        };
        let _ = blocking(remove).await;
    }

    fn path(&self, id: AttachmentId) -> PathBuf {
        self.folder.join(id.to_string())
    }
}
