//! The list of what a backup holds.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{At, DataError, Layout, Result};
use crate::{
    runtime::disk,
    wire::{id::AttachmentId, time::Timestamp},
};

const NAME: &str = "backup.json";

/// What a backup holds, with the SHA-256 of each file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// The release that made it.
    pub version: String,
    /// The moment that it shows.
    pub taken_at: Timestamp,
    pub(super) database: String,
    pub(super) audit_log: String,
    pub(super) master_key: Option<String>,
    pub(super) attachments: BTreeMap<AttachmentId, String>,
}

impl Manifest {
    /// Whether the backup holds the master key's file.
    pub fn has_key(&self) -> bool {
        self.master_key.is_some()
    }

    /// How many attachments it holds.
    pub fn attachment_count(&self) -> usize {
        self.attachments.len()
    }

    /// Lists the files of `copy`, and puts each on disk.
    pub(super) fn of(copy: &Layout, attachments: &[String], taken_at: Timestamp) -> Result<Self> {
        let settle = |path: &Path| disk::sync(path).and_then(|()| digest(path)).at(path);
        let attachment = |name: &String| {
            let digest = settle(&copy.attachments.join(name))?;
            Ok(AttachmentId::parse(name).map(|id| (id, digest)))
        };
        let key = Some(&*copy.master_key.file).filter(|file| file.exists());
        Ok(Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            taken_at,
            database: settle(&copy.database)?,
            audit_log: settle(&copy.audit_log)?,
            master_key: key.map(settle).transpose()?,
            attachments: (attachments.iter().map(attachment))
                .filter_map(Result::transpose)
                .collect::<Result<_>>()?,
        })
    }

    pub(super) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(NAME);
        serde_json::from_slice(&fs::read(&path).at(&path)?)
            .map_err(|cause| DataError::Damaged(path, cause.to_string()))
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        let path = folder.join(NAME);
        let write = || {
            let mut file = disk::open_private_file(&path)?;
            writeln!(file, "{}", serde_json::to_string_pretty(self)?)?;
            file.sync_all()
        };
        write().at(&path)
    }
}

/// The SHA-256 of a file, in hex.
pub(super) fn digest(path: &Path) -> io::Result<String> {
    let (mut file, mut hash) =
        (BufReader::with_capacity(1 << 20, File::open(path)?), Sha256::new());
    while let read @ [_, ..] = file.fill_buf()? {
        hash.update(read);
        let length = read.len();
        file.consume(length);
    }
    Ok(hex::encode(hash.finalize()))
}
