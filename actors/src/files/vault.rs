//! Sealed files. A file is on disk before its row commits, and goes after its row does.

use sha2::{Digest, Sha256};

use super::Shelf;
use crate::{
    custody::MasterKey,
    runtime::threads::blocking,
    wire::{
        error::{Code, Result},
        file::FileRef,
        id::AttachmentId,
        seal::Place,
    },
};

pub struct Vault(pub Shelf);

impl Vault {
    /// The SHA-256 of `bytes`, as a [`FileRef`] has it.
    pub fn digest(bytes: &[u8]) -> String {
        hex::encode(Sha256::digest(bytes))
    }

    /// Seals `bytes` where they lie, and syncs them to disk. It blocks.
    pub fn put(&self, key: &MasterKey, file: &FileRef, mut bytes: Vec<u8>) -> Result<()> {
        let nonce = key.seal_in_place(Place::File(file), &mut bytes)?;
        self.0.put(file.id, nonce, bytes)
    }

    /// The bytes that were put. It blocks.
    pub fn get(&self, key: &MasterKey, file: &FileRef) -> Result<Vec<u8>> {
        match self.unseal(key, file) {
            Ok(Some(bytes)) => Ok(bytes),
            Err(busy) if busy.code() == Code::Overloaded => Err(busy),
            _ => {
                tracing::error!(file = %file.id, "an attachment is missing, unreadable or damaged");
                Err(Code::AttachmentCorrupt
                    .because("the stored file is damaged; ask its sender for it again"))
            }
        }
    }

    /// Seals a file with `new`, if it is still sealed with `old`. It blocks.
    pub fn reseal(&self, old: &MasterKey, new: &MasterKey, file: &FileRef) -> Result<()> {
        self.unseal(old, file)?.map_or(Ok(()), |bytes| self.put(new, file, bytes))
    }

    /// The seal covers the digest, so bytes that open are the ones that it was taken of.
    fn unseal(&self, key: &MasterKey, file: &FileRef) -> Result<Option<Vec<u8>>> {
        Ok(self
            .0
            .get(file.id)?
            .and_then(|(nonce, bytes)| key.open_in_place(Place::File(file), nonce, bytes)))
    }

    /// Deletes a file that has no row. One that is left behind goes at the next sweep.
    pub async fn discard(&self, id: AttachmentId) {
        let shelf = self.0.clone();
        let _ = blocking(move || shelf.remove(id)).await;
    }
}
