//! The folder of sealed files. A file is on disk before its row commits, and goes after its row does.

use std::{
    collections::HashSet,
    fs::{self, DirBuilder, File},
    io::{self, Read, Write},
    os::unix::fs::DirBuilderExt,
    path::PathBuf,
};

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::{
    custody::{MasterKey, Nonce},
    runtime::threads::blocking,
    wire::{
        error::{Code, Error, Result},
        file::FileRef,
        id::AttachmentId,
    },
};

pub struct Vault {
    folder: PathBuf,
}

fn context(file: &FileRef) -> String {
    format!("attachment:{}:{}", file.id, file.sha256)
}

impl Vault {
    /// Opens `folder`, and deletes what a crash left there: all but the files `kept`.
    pub fn open(folder: PathBuf, kept: &HashSet<AttachmentId>) -> io::Result<Self> {
        DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with(".tmp")
                || AttachmentId::parse(&name).is_some_and(|id| !kept.contains(&id))
            {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(Self { folder })
    }

    /// The SHA-256 of `bytes`, as a [`FileRef`] has it.
    pub fn digest(bytes: &[u8]) -> String {
        hex::encode(Sha256::digest(bytes))
    }

    /// Seals `bytes` where they lie, and syncs them to disk. It blocks.
    pub fn put(&self, key: &MasterKey, file: &FileRef, mut bytes: Vec<u8>) -> Result<()> {
        let nonce = key.seal_in_place(&context(file), &mut bytes)?;
        let write = || -> io::Result<()> {
            let mut sealed = NamedTempFile::new_in(&self.folder)?;
            sealed.write_all(&nonce)?;
            sealed.write_all(&bytes)?;
            sealed.as_file().sync_all()?;
            sealed.persist(self.path(file.id))?;
            File::open(&self.folder)?.sync_all()
        };
        write().map_err(Error::internal)
    }

    /// The bytes that were put. It blocks.
    pub fn get(&self, key: &MasterKey, file: &FileRef) -> Result<Vec<u8>> {
        let read = || -> io::Result<(Nonce, Vec<u8>)> {
            let (mut sealed, mut nonce, mut bytes) =
                (File::open(self.path(file.id))?, Nonce::default(), Vec::new());
            sealed.read_exact(&mut nonce)?;
            sealed.read_to_end(&mut bytes).map(|_| (nonce, bytes))
        };
        // The seal covers the digest, so bytes that open are the ones that it was taken of.
        let opened = read().map_err(Error::internal).and_then(|(nonce, mut bytes)| {
            key.open_in_place(&context(file), nonce, &mut bytes).map(|()| bytes)
        });
        opened.map_err(|_| {
            Code::AttachmentCorrupt
                .because("the stored file is damaged; ask its sender for it again")
        })
    }

    /// Deletes a file that has no row. One that is left behind goes at the next start.
    pub async fn discard(&self, id: AttachmentId) {
        let path = self.path(id);
        let remove = move || match fs::remove_file(path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::internal(cause)),
            _ => Ok(()),
        };
        let _ = blocking(remove).await;
    }

    fn path(&self, id: AttachmentId) -> PathBuf {
        self.folder.join(id.to_string())
    }
}
