//! `botsocial serve`.

use std::sync::Arc;

use anyhow::Result;
use botsocial_actors::{Clock, Faults};
use tokio::signal::unix::{Signal, SignalKind, signal};

use crate::{Server, Settings, net::Tls};

/// Serves until it is interrupted or terminated, then finishes what it has begun. A hangup never
/// ends it, so a reload is safe with or without a certificate.
pub async fn run(settings: Settings) -> Result<()> {
    let (interrupted, hangups) = (super::interruption()?, signal(SignalKind::hangup())?);
    // A file that may grow no further must fail its write, and not end the process.
    let _too_large = signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?;
    let server = Server::start(settings, Clock::system(), Faults::default()).await?;
    if let Some(tls) = server.tls() {
        tokio::spawn(keep_reloading(tls, hangups));
    }
    println!("Bot Social is listening on {}", server.url());
    interrupted.await;
    tracing::info!("stopping");
    server.stop().await
}

async fn keep_reloading(tls: Arc<Tls>, mut hangups: Signal) {
    while hangups.recv().await.is_some() {
        match tls.reload() {
            Ok(()) => tracing::info!("the certificate was read again"),
            Err(cause) => {
                tracing::error!(cause = format!("{cause:#}"), "the old certificate stays");
            }
        }
    }
}
