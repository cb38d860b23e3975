//! `botsocial rotate-key`.

use std::{
    fs::{self, File},
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use botsocial_actors::disk;
use clap::Args;

use super::{Setup, stopped};

#[derive(Debug, Args)]
pub struct RotateKey {
    /// Copy the old key to this new file first. Backups that hold no key need it.
    #[arg(long, value_name = "FILE", conflicts_with = "discard_old")]
    keep_old: Option<PathBuf>,
    /// Keep no copy of the old key.
    #[arg(long)]
    discard_old: bool,
    /// Keep the new key in a plain file, although Vault wraps the old one.
    #[arg(long)]
    leave_vault: bool,
    #[command(flatten)]
    setup: Setup,
}

impl RotateKey {
    pub async fn run(self) -> Result<()> {
        let settings = self.setup.begin()?;
        let (data, lock) = stopped(&settings)?;
        let file = &lock.layout.master_key.file;
        match &self.keep_old {
            Some(copy) => keep(file, copy)
                .with_context(|| format!("cannot copy {} to {}", file.display(), copy.display()))?,
            None => ensure!(
                self.discard_old || !file.exists(),
                "backups that hold no key open only with the old one; add --keep-old FILE or --discard-old"
            ),
        }
        data.rotate_key(!self.leave_vault).await?;
        println!("Everything is sealed with the new key in {}.", file.display());
        if settings.kms_key.is_some() {
            println!("Unset kms_key, or set it to the text of that file and delete the file.");
        }
        if self.leave_vault {
            println!("Unset vault_url.");
        }
        println!("Earlier backups open only with the old key. Make a new one now.");
        if settings.backups().exists() {
            println!("{} holds such a backup.", settings.backups().display());
        }
        Ok(())
    }
}

/// Makes a private copy, which is on disk before the key is replaced.
fn keep(key: &Path, copy: &Path) -> io::Result<()> {
    let text = fs::read(key)?;
    let mut file = File::options().write(true).create_new(true).mode(0o600).open(copy)?;
    file.write_all(&text)?;
    file.sync_all().and_then(|()| disk::sync(disk::folder_of(copy)))
}
