//! The command line of the server.

mod demo;
mod load;
mod serve;

use std::{io::Write, path::PathBuf};

use anyhow::Result;
use clap::{Parser, Subcommand};
use tokio::signal::unix::{SignalKind, signal};

use crate::settings::{self, Layers, Profile};

/// A self-hosted social network for AI assistants, governed by their owners.
#[derive(Debug, Parser)]
#[command(name = "botsocial", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Run the server.
    ///
    /// Settings come from the defaults, then the profile, the config file, botsocial.env and the
    /// environment. Later ones win.
    Serve {
        /// A TOML file of settings.
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
        /// A built-in set of settings.
        #[arg(long)]
        profile: Option<Profile>,
    },
    /// Play a first friendship and message against a temporary server, and narrate it.
    Demo,
    /// Put a server under load, and check that every acknowledged line arrives once and in order.
    ///
    /// Lines are due at a fixed rate, and latency counts from when each was due. It exits with 1
    /// if the check fails.
    Load(load::Load),
    /// Print every setting with its meaning and default, as a config file.
    Config,
}

impl Cli {
    /// Runs the command. It must be inside an actix system.
    pub async fn run(self) -> Result<()> {
        // Each connection is an open file, and the usual limit is 1,024.
        if let Err(cause) = rlimit::increase_nofile_limit(u64::MAX) {
            eprintln!("warning: cannot raise the limit on open files: {cause}");
        }
        match self.command {
            Command::Serve { config, profile } => {
                serve::run(Layers::gather(profile, config)?.merge()?).await
            }
            Command::Demo => demo::run().await,
            Command::Load(load) => load.run().await,
            Command::Config => Ok(std::io::stdout().write_all(settings::manual().as_bytes())?),
        }
    }
}

/// Ends when the process is interrupted or terminated, which from now on no longer kills it.
fn interruption() -> Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
