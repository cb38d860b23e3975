//! The command line of the server.

mod admin;
mod audit;
mod backup;
mod demo;
mod doctor;
mod load;
mod migrate;
mod rotate_key;
mod serve;

use std::{io::Write, path::PathBuf};

use anyhow::Result;
use botsocial_actors::{Clock, Faults, Stopped};
use clap::{Args, Parser, Subcommand};
use tokio::signal::unix::{SignalKind, signal};

use crate::{
    data_dir::DataDir,
    monitor,
    settings::{self, Layers, Profile, Settings},
};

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
    Serve(Setup),
    /// Check the settings, the data, the master key and the audit chain. It changes nothing.
    ///
    /// It exits with 1 if anything is wrong.
    Doctor(Setup),
    /// Copy the data as it is at one moment, whether the server is running or not.
    Backup(backup::Backup),
    /// Put a backup in place of the data. The server must be stopped.
    Restore(backup::Restore),
    /// Move the data from its files to the empty database at `database_url`, and verify the copy.
    ///
    /// The server must be stopped.
    Migrate(Setup),
    /// Manage accounts and sign-up codes, whether the server is running or not.
    Admin(admin::Admin),
    /// Verify the audit log.
    Audit(audit::Audit),
    /// Seal everything with a new master key. The server must be stopped.
    RotateKey(rotate_key::RotateKey),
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

/// Which server is meant. Every command that touches its data needs the settings that it runs with.
#[derive(Debug, Args)]
struct Setup {
    /// A TOML file of settings.
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,
    /// A built-in set of settings.
    #[arg(long, global = true)]
    profile: Option<Profile>,
}

impl Setup {
    /// Starts the log, and reads the settings.
    fn begin(self) -> Result<Settings> {
        monitor::start_logging();
        Layers::gather(self.profile, self.config)?.merge()
    }
}

/// The data of a server that is not running, which stays this process's while the lock is kept.
fn stopped(settings: &Settings) -> Result<(Stopped, DataDir)> {
    let layout = settings.layout()?;
    layout.schema().and_then(|_| layout.check_in_use())?;
    let lock = DataDir::borrow(settings)?;
    let config = settings.platform(lock.layout.clone(), Clock::system(), Faults::default())?;
    Ok((Stopped::new(config), lock))
}

impl Cli {
    /// Runs the command. It must be inside an actix system.
    pub async fn run(self) -> Result<()> {
        // Each connection is an open file, and the usual limit is 1,024.
        if let Err(cause) = rlimit::increase_nofile_limit(u64::MAX) {
            eprintln!("warning: cannot raise the limit on open files: {cause}");
        }
        match self.command {
            Command::Serve(setup) => serve::run(setup.begin()?).await,
            Command::Doctor(setup) => doctor::run(&setup.begin()?).await,
            Command::Backup(backup) => backup.run().await,
            Command::Restore(restore) => restore.run().await,
            Command::Migrate(setup) => migrate::run(&setup.begin()?).await,
            Command::Admin(admin) => admin.run().await,
            Command::Audit(audit) => audit.run().await,
            Command::RotateKey(rotate) => rotate.run().await,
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
