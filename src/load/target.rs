//! A temporary server, in a process of its own so that its memory and CPU time can be read.

use std::process::Stdio;

use anyhow::{Context, Result};
use sysinfo::Pid;
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

/// A server with the `loadtest` profile, on loopback.
pub struct TemporaryServer {
    process: Child,
    data: TempDir,
    url: String,
}

impl TemporaryServer {
    /// Runs this program's `serve`, with none of the user's settings.
    pub async fn start() -> Result<Self> {
        let data = tempfile::tempdir().context("cannot make a folder for the server's data")?;
        let mut process = Command::new(std::env::current_exe()?)
            .args(["serve", "--profile", "loadtest"])
            .current_dir(&data)
            .env_clear()
            .envs([("HOST", "127.0.0.1"), ("PORT", "0"), ("DATA_DIR", ".")])
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let output = process.stdout.take().context("the temporary server has no output")?;
        let ready = BufReader::new(output).lines().next_line().await?.unwrap_or_default();
        let (_, url) =
            ready.split_once("listening on ").context("the temporary server did not start")?;
        Ok(Self { process, data, url: url.to_owned() })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn pid(&self) -> Option<Pid> {
        self.process.id().map(Pid::from_u32)
    }

    /// The size of both write-ahead logs.
    pub fn journal_bytes(&self) -> u64 {
        let size = |name| self.data.path().join(name).metadata().map_or(0, |file| file.len());
        size("botsocial.db-wal") + size("audit.db-wal")
    }

    /// Ends the process, and deletes its data.
    pub async fn discard(mut self) -> Result<()> {
        self.process.kill().await?;
        Ok(self.data.close()?)
    }
}
