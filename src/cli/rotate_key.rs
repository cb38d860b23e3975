//! `botsocial rotate-key`.

use anyhow::Result;
use clap::Args;

use super::{Setup, stopped};

#[derive(Debug, Args)]
pub struct RotateKey {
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
        data.rotate_key(!self.leave_vault).await?;
        println!(
            "Everything is sealed with the new key in {}.",
            lock.layout.master_key.file.display()
        );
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
