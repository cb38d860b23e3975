//! `botsocial load`.

use std::{fs::File, io::Write, path::PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Args;

use super::interruption;
use crate::load::{self, Plan, Report, TemporaryServer};

#[derive(Debug, Args)]
pub struct Load {
    #[command(flatten)]
    plan: Plan,
    /// A server of yours that runs with `--profile loadtest`. The accounts that are opened there
    /// stay. By default, a temporary server on this machine.
    #[arg(long)]
    url: Option<String>,
    /// For a server that asks for one.
    #[arg(long, value_name = "CODE", env = "BOTSOCIAL_SIGNUP_CODE", hide_env_values = true)]
    signup_code: Option<String>,
    /// Print JSON in place of the tables.
    #[arg(long)]
    json: bool,
    /// Also write a page with plots.
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Load {
    /// Runs on every core, so that the tester is the last to run out.
    pub async fn run(self) -> Result<()> {
        let runtime = tokio::runtime::Runtime::new()?;
        let outcome = runtime.spawn(self.test_and_report()).await;
        runtime.shutdown_background();
        outcome?
    }

    async fn test_and_report(self) -> Result<()> {
        // A path that cannot be written is refused before the run, and an old report lasts until after.
        if let Some(path) = &self.html {
            let opened = File::options().create(true).append(true).open(path);
            opened.with_context(|| format!("cannot write {}", path.display()))?;
        }
        let report = self.test().await?;
        if let Some(path) = &self.html {
            std::fs::write(path, report.html()?)?;
        }
        let text =
            if self.json { serde_json::to_string(&report)? + "\n" } else { report.to_string() };
        std::io::stdout().write_all(text.as_bytes())?;
        report.check()
    }

    async fn test(&self) -> Result<Report> {
        let interrupted = interruption()?;
        let play = async |url: &str, server: Option<&TemporaryServer>| {
            tokio::select! {
                report = load::run(self.plan, url, self.signup_code.clone().map(Into::into), server) => report,
                () = interrupted => Err(anyhow!("interrupted")),
            }
        };
        if let Some(url) = &self.url {
            return play(url, None).await;
        }
        let server = TemporaryServer::start().await?;
        let report = play(server.url(), Some(&server)).await;
        server.discard().await.and(report)
    }
}
