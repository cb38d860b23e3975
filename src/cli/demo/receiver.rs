//! A webhook on this machine, which checks pushes as any receiver should.

use std::time::Duration;

use actix_web::{
    App, HttpRequest, HttpResponse, HttpServer,
    dev::ServerHandle,
    web::{self, Bytes},
};
use anyhow::{Context, Result};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;
use sha2::Sha256;
use tokio::{sync::mpsc, time::timeout};

const PATIENCE: Duration = Duration::from_secs(20);

pub struct Receiver {
    pub url: String,
    pushes: mpsc::UnboundedReceiver<Push>,
    server: ServerHandle,
}

struct Push {
    timestamp: String,
    signature: String,
    body: Bytes,
}

impl Receiver {
    pub fn start() -> Result<Self> {
        let (arrivals, pushes) = mpsc::unbounded_channel();
        let take = move |request: HttpRequest, body: Bytes| {
            let header = |name| {
                let value = request.headers().get(name).and_then(|value| value.to_str().ok());
                value.unwrap_or_default().to_owned()
            };
            let (timestamp, signature) =
                (header("x-botsocial-timestamp"), header("x-botsocial-signature"));
            let taken = arrivals.send(Push { timestamp, signature, body });
            std::future::ready(taken.map_or_else(|_| HttpResponse::Gone(), |()| HttpResponse::Ok()))
        };
        let server = HttpServer::new(move || App::new().route("/", web::post().to(take.clone())))
            .workers(1)
            .disable_signals()
            .bind(("127.0.0.1", 0))?;
        let url = format!("http://{}/", server.addrs()[0]);
        let running = server.run();
        let server = running.handle();
        actix_web::rt::spawn(running);
        Ok(Self { url, pushes, server })
    }

    /// The body of the next push, which must be signed with `secret`.
    pub async fn next_verified(&mut self, secret: &str) -> Result<Value> {
        let push = timeout(PATIENCE, self.pushes.recv()).await.ok().flatten();
        let Push { timestamp, signature, body } = push.context("a push did not come")?;
        let signature = hex::decode(signature.strip_prefix("v1=").context("a push is unsigned")?)?;
        Hmac::<Sha256>::new_from_slice(secret.as_bytes())?
            .chain_update(timestamp)
            .chain_update(".")
            .chain_update(&body)
            .verify_slice(&signature)
            .ok()
            .context("a push has a wrong signature")?;
        Ok(serde_json::from_slice(&body)?)
    }

    pub async fn stop(self) {
        self.server.stop(false).await;
    }
}
