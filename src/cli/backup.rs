//! `botsocial backup` and `botsocial restore`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use botsocial_actors::{Clock, DataError};
use clap::Args;

use super::Setup;
use crate::{data_dir::DataDir, progress};

#[derive(Debug, Args)]
pub struct Backup {
    /// A new or empty folder. Guard it as you do the data: it holds everyone's words.
    folder: PathBuf,
    /// Leave the master key out. The backup cannot be restored without a copy of it.
    #[arg(long)]
    without_key: bool,
    #[command(flatten)]
    setup: Setup,
}

impl Backup {
    pub async fn run(self) -> Result<()> {
        let (layout, folder) = (self.setup.begin()?.layout()?, self.folder);
        let progress = progress::in_parts("Backing up");
        let made = layout.back_up(&folder, !self.without_key, &Clock::system(), progress)?;
        let (at, files) = (made.taken_at, made.attachment_count());
        println!("{} holds the data as of {at}, with {files} attachments.", folder.display());
        if made.has_key() {
            println!("It holds the master key too.");
        } else {
            println!("It does not hold the master key, and cannot be restored without it.");
        }
        layout
            .platform_key()
            .await
            .context("the backup is made, but no key is known to open it")?;
        let missing = layout.missing_attachments()?;
        if !missing.is_empty() {
            bail!("the backup is made, but these attachments have no file: {}", missing.join(", "));
        }
        Ok(())
    }
}

#[derive(Debug, Args)]
pub struct Restore {
    /// A folder that `backup` made.
    folder: PathBuf,
    /// Move the data that is there aside. Nothing is deleted.
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    setup: Setup,
}

impl Restore {
    pub async fn run(self) -> Result<()> {
        let data = DataDir::borrow(&self.setup.begin()?)?;
        let (now, progress) = (Clock::system().now(), progress::in_parts("Restoring"));
        let (backup, asides) =
            match data.layout.restore(&self.folder, self.replace, now, progress).await {
                Err(there @ DataError::Exists(_)) => bail!("{there}; --replace moves it aside"),
                restored => restored.context("cannot restore")?,
            };
        println!("The data is as it was at {}.", backup.taken_at);
        println!("Tokens, passwords, friendships and accounts that ended after then work again.");
        for aside in asides {
            println!("What was there is in {}; delete that when you are sure.", aside.display());
        }
        Ok(())
    }
}
