//! What a node needs of NATS. A build without the `cluster` feature has nothing that provides it.

use bytes::Bytes;
use futures_util::{future::BoxFuture, stream::BoxStream};

use crate::wire::secret::Secret;

pub struct Message {
    pub subject: String,
    pub body: Bytes,
    /// Where the sender waits for an answer.
    pub reply: Option<String>,
}

pub type Inbox = BoxStream<'static, Message>;

pub trait Bus: Send + Sync {
    fn is_connected(&self) -> bool;

    /// It does not deliver this node's own messages.
    fn subscribe(&self, subject: String) -> BoxFuture<'_, Result<Inbox, String>>;

    /// It may be lost.
    fn publish(&self, subject: String, body: Bytes) -> BoxFuture<'_, ()>;

    /// The answer, or `None` if the request has certainly reached nobody.
    fn request(&self, subject: String, body: Bytes)
    -> BoxFuture<'_, Result<Option<Bytes>, String>>;
}

#[cfg(feature = "cluster")]
pub use super::nats::connect;

#[cfg(not(feature = "cluster"))]
pub fn connect(_: &Secret) -> std::future::Ready<Result<Box<dyn Bus>, String>> {
    std::future::ready(Err(crate::store::OpenError::NoDriver.to_string()))
}

/// Says why NATS cannot be reached at `url`, if it cannot.
pub async fn check(url: &Secret) -> Result<(), String> {
    connect(url).await.map(drop)
}
