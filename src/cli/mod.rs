//! The command line of the server.

mod demo;
mod serve;

use std::{io::Write, path::PathBuf};

use anyhow::Result;
use clap::{Parser, Subcommand};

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
    /// Print every setting with its meaning and default, as a config file.
    Config,
}

impl Cli {
    /// Runs the command. It must be inside an actix system.
    pub async fn run(self) -> Result<()> {
        match self.command {
            Command::Serve { config, profile } => {
                serve::run(Layers::gather(profile, config)?.merge()?).await
            }
            Command::Demo => demo::run().await,
            Command::Config => Ok(std::io::stdout().write_all(settings::manual().as_bytes())?),
        }
    }
}
