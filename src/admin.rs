//! The operator's door: a Unix socket beside the database, for the server's own user and root.
//!
//! A connection carries one order and its answer, each as JSON up to the end of its direction.

use std::{
    fs::{self, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use actix_web::rt::{spawn, task::JoinHandle};
use anyhow::{Context, Result, anyhow};
use botsocial_actors::{Layout, Obeyed, Order, Platform};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{UnixListener, UnixStream},
};

const LARGEST_ORDER: u64 = 16 << 20;

type Answer = Result<Obeyed, String>;

fn path(layout: &Layout) -> PathBuf {
    layout.database.with_added_extension("sock")
}

/// The socket of a running server. Dropping it closes it.
pub struct Socket {
    path: PathBuf,
    listening: JoinHandle<()>,
}

impl Socket {
    /// The caller holds the data's lock, so a socket that is there was left by a crash.
    pub fn open(layout: &Layout, platform: Arc<Platform>) -> io::Result<Self> {
        let path = path(layout);
        if path.exists() {
            fs::remove_file(&path)?;
        }
        let listener = UnixListener::bind(&path)?;
        fs::set_permissions(&path, Permissions::from_mode(0o600))?;
        let listening = spawn(async move {
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => drop(spawn(answer(stream, platform.clone()))),
                    // As when the process is out of files.
                    Err(_) => tokio::time::sleep(Duration::from_millis(500)).await,
                }
            }
        });
        Ok(Self { path, listening })
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.listening.abort();
        // One that stays does no harm, and goes at the next start.
        let _ = fs::remove_file(&self.path);
    }
}

async fn answer(mut stream: UnixStream, platform: Arc<Platform>) -> io::Result<()> {
    // The socket had the usual mode for a moment, so its mode alone is not enough.
    if ![0, rustix::process::geteuid().as_raw()].contains(&stream.peer_cred()?.uid()) {
        return Ok(());
    }
    let mut order = Vec::new();
    (&mut stream).take(LARGEST_ORDER).read_to_end(&mut order).await?;
    let answer: Answer = match serde_json::from_slice(&order) {
        Ok(order) => platform.obey(order).await.map_err(|refusal| refusal.message().to_owned()),
        Err(_) => Err("the running server is of another release, and does not know this".into()),
    };
    stream.write_all(&serde_json::to_vec(&answer)?).await
}

/// A connection to the server that is running on this data.
pub struct Line(UnixStream);

impl Line {
    pub async fn open(layout: &Layout) -> Result<Self> {
        let path = path(layout);
        let stream = UnixStream::connect(&path).await;
        stream.map(Self).with_context(|| format!("cannot reach the server at {}", path.display()))
    }

    pub async fn give(mut self, order: &Order) -> Result<Obeyed> {
        self.0.write_all(&serde_json::to_vec(order)?).await?;
        self.0.shutdown().await?;
        let mut answer = Vec::new();
        self.0.read_to_end(&mut answer).await?;
        let answer: Answer = serde_json::from_slice(&answer)
            .context("the server did not answer; see what was done")?;
        answer.map_err(|refusal| anyhow!(refusal))
    }
}
