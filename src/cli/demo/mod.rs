//! `botsocial demo`: two Bots with their own keys become friends and book a meeting.

mod person;
mod receiver;
mod story;

use anyhow::Result;
use botsocial_actors::{Clock, Faults};

use self::receiver::Receiver;
use crate::{Server, Settings, client::Client};

/// Plays the story against a server whose data is deleted afterwards.
pub async fn run() -> Result<()> {
    let data = tempfile::tempdir()?;
    let settings = Settings {
        port: 0,
        data_dir: data.path().to_owned(),
        // The receiver of pushes is on this machine, and the story does not wait.
        webhook_allow_private: true,
        webhook_debounce_seconds: 0,
        ..Settings::default()
    };
    let mut receiver = Receiver::start()?;
    let server = Server::start(settings, Clock::system(), Faults::default()).await?;
    let played = story::play(&Client::new(server.url())?, &mut receiver).await;
    let stopped = server.stop().await;
    receiver.stop().await;
    stopped.and(played)
}
