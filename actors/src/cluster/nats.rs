//! The bus, on core NATS. Nothing is stored there.

use std::time::Duration;

use async_nats::{Client, ConnectOptions, RequestErrorKind, ServerAddr, connection::State};
use bytes::Bytes;
use futures_util::{StreamExt, future::BoxFuture};

use super::bus::{Bus, Inbox, Message};
use crate::wire::secret::Secret;

/// Connects to any of the servers that `urls` lists between commas, and keeps reconnecting.
pub async fn connect(urls: &Secret) -> Result<Box<dyn Bus>, String> {
    let servers: Result<Vec<ServerAddr>, _> =
        urls.expose().split(',').map(|url| url.trim().parse()).collect();
    let servers = servers.map_err(|_| "it is not a list of valid URLs")?;
    let mut options = ConnectOptions::new()
        .name("botsocial")
        .no_echo()
        .request_timeout(None)
        .ping_interval(Duration::from_secs(2))
        .reconnect_delay_callback(|tries| Duration::from_millis(if tries > 1 { 250 } else { 0 }));
    if let Some((user, password)) =
        servers.iter().find_map(|server| Some((server.username()?, server.password())))
    {
        let decoded =
            |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        options = match password {
            Some(password) => options.user_and_password(decoded(user), decoded(password)),
            None => options.token(decoded(user)),
        };
    }
    Ok(Box::new(options.connect(servers).await.map_err(|cause| cause.to_string())?))
}

impl Bus for Client {
    fn is_connected(&self) -> bool {
        self.connection_state() == State::Connected
    }

    fn subscribe(&self, subject: String) -> BoxFuture<'_, Result<Inbox, String>> {
        Box::pin(async move {
            let messages = self.subscribe(subject).await.map_err(|cause| cause.to_string())?;
            self.flush().await.map_err(|cause| cause.to_string())?;
            let ours = |message: async_nats::Message| Message {
                subject: message.subject.into_string(),
                body: message.payload,
                reply: message.reply.map(async_nats::Subject::into_string),
            };
            Ok(messages.map(ours).boxed())
        })
    }

    fn publish(&self, subject: String, body: Bytes) -> BoxFuture<'_, ()> {
        Box::pin(async move { drop(self.publish(subject, body).await) })
    }

    fn request(
        &self,
        subject: String,
        body: Bytes,
    ) -> BoxFuture<'_, Result<Option<Bytes>, String>> {
        Box::pin(async move {
            match self.request(subject, body).await {
                Ok(answer) => Ok(Some(answer.payload)),
                Err(cause) if cause.kind() == RequestErrorKind::NoResponders => Ok(None),
                Err(cause) => Err(cause.to_string()),
            }
        })
    }
}
