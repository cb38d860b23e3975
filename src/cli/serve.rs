//! `botsocial serve`.

use anyhow::Result;
use botsocial_actors::{Clock, Faults};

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

    let interrupted = super::interruption()?;
    let server = Server::start(settings, Clock::system(), Faults::default()).await?;
    println!("Bot Social is listening on {}", server.url());
    interrupted.await;
    tracing::info!("stopping");
    server.stop().await
}
