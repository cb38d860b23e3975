//! `botsocial serve`.

use anyhow::Result;
use botsocial_actors::{Clock, Faults};
use tokio::signal::unix::{SignalKind, signal};
use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::{Server, Settings};

/// Serves until it is interrupted or terminated, then finishes what it has begun.
pub async fn run(settings: Settings) -> Result<()> {
    let own = if settings.log { Level::DEBUG } else { Level::INFO };
    // Libraries may log whole requests at lower levels, and those hold people's words.
    let targets = Targets::new().with_target("botsocial", own).with_default(Level::ERROR);
    let to_stderr = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry().with(to_stderr).with(targets).init();

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let server = Server::start(settings, Clock::system(), Faults::default()).await?;
    println!("Bot Social is listening on {}", server.url());
    tokio::select! {
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
    }
    tracing::info!("stopping");
    server.stop().await
}
