//! `botsocial audit`.

use anyhow::{Result, bail, ensure};
use botsocial_actors::{Integrity, Layout, Location, PublicKey, Verdict};
use clap::{Args, Subcommand};

use super::{Setup, stopped};
use crate::progress;

#[derive(Debug, Args)]
pub struct Audit {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Check every record, and that the chain ends at its signed checkpoint.
    ///
    /// The server may be running. It exits with 1 if the log has been changed.
    Verify {
        /// The `platform_key.public_key` of `/v1/platform`, in place of the master key.
        #[arg(long, allow_hyphen_values = true)]
        key: Option<PublicKey>,
    },
    /// Sign the log as it stands, to go on after it was lost or replaced.
    ///
    /// The server must be stopped. A record says that this was done.
    Accept,
}

impl Audit {
    pub async fn run(self) -> Result<()> {
        let settings = self.setup.begin()?;
        let layout = settings.layout()?;
        layout.check_in_use()?;
        let given = match self.command {
            Command::Verify { key } => key,
            Command::Accept => {
                let (data, _lock) = stopped(&settings)?;
                data.accept_audit_log().await.map(|()| None)?
            }
        };
        let key = match given {
            Some(key) => key,
            None => layout.platform_key().await?,
        };
        println!("{}", verify(&layout, &key)?);
        Ok(())
    }
}

/// Says what a sound log holds, and fails on any other.
pub(super) fn verify(layout: &Layout, key: &PublicKey) -> Result<String> {
    ensure!(!layout.schema()?.is_behind, "the data is an older release's; start the server first");
    let Verdict { checkpoint, integrity, accepted_at } =
        layout.verify_audit(key, progress::in_parts("Verifying"))?;
    let (records, signed_at) = (checkpoint.seq, checkpoint.ts);
    if let Integrity::BrokenAt(seq) = integrity {
        let remedy = match layout.log() {
            Location::File(path) => {
                format!(", or move {} away and run `botsocial audit accept`", path.display())
            }
            Location::Postgres(_) => String::new(),
        };
        bail!(
            "the audit chain is broken at record {seq}; {records} were signed at {signed_at}. Restore a backup{remedy}"
        );
    }
    let mut found =
        format!("The audit chain of {records} records is whole, as signed at {signed_at}.");
    found.extend(accepted_at.iter().map(|at| format!(" It was accepted unchecked at {at}.")));
    Ok(found)
}
