//! What nodes say to each other.
//!
//! Every message is sealed under the master key, and a call is answered only once. So whoever else can
//! use the NATS server can delay or drop messages, and cannot read, forge or repeat them.

use std::time::Duration;

use bytes::Bytes;
use moka::sync::Cache;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use tokio::sync::RwLock;

use super::bus::{Bus, Inbox, Message};
use crate::{
    custody::MasterKey,
    runtime::{clock::Clock, lease::Lease},
    wire::{
        error::{Error, Relayed, Result},
        seal::Place,
        time::Timestamp,
    },
};

/// How long a call waits for its answer.
const PATIENCE: Duration = Duration::from_secs(5);

/// A call from longer ago than this, by the receiver's clock, is not carried out.
const FRESH: Duration = Duration::from_secs(30);

/// Each message has a key of its own, so there is no limit to how many can be sealed.
type Salt = [u8; 16];

/// A request for an actor on another node.
#[derive(Serialize, Deserialize)]
pub struct Call {
    /// The [`Portable::KIND`](super::Portable::KIND) of the request.
    pub kind: String,
    /// The last is that of the actor which is asked.
    pub leases: Vec<Lease>,
    /// The actor's id, and the request.
    pub body: Box<RawValue>,
    sent_at: Timestamp,
}

pub(super) struct Post {
    bus: Box<dyn Bus>,
    prefix: String,
    key: MasterKey,
    clock: Clock,
    /// The salts of the calls that are still fresh.
    answered: Cache<Salt, ()>,
    /// Each call holds this for reading until it is answered.
    answering: RwLock<()>,
}

impl Post {
    pub fn new(bus: Box<dyn Bus>, cluster: i64, key: MasterKey, clock: Clock) -> Self {
        let answered = Cache::builder().time_to_live(2 * FRESH).build();
        Self {
            bus,
            prefix: format!("botsocial.{cluster:x}"),
            key,
            clock,
            answered,
            answering: RwLock::default(),
        }
    }

    pub fn is_connected(&self) -> bool {
        self.bus.is_connected()
    }

    fn address_of(&self, node: i64) -> String {
        format!("{}.node.{node:x}", self.prefix)
    }

    fn topic(&self) -> String {
        format!("{}.commits", self.prefix)
    }

    pub async fn calls_to(&self, node: i64) -> Result<Inbox> {
        self.bus.subscribe(self.address_of(node)).await.map_err(Error::internal)
    }

    pub async fn commits(&self) -> Result<Inbox> {
        self.bus.subscribe(self.topic()).await.map_err(Error::internal)
    }

    /// Tells the others of a commit. If that fails, or it is too large, they find it in the database.
    pub async fn announce(&self, logged: &[u8]) {
        let topic = self.topic();
        if let Some((_, sealed)) = self.seal(&topic, logged).ok().filter(|_| self.is_connected()) {
            self.bus.publish(topic, sealed).await;
        }
    }

    /// Asks `node`. `None` means that the call has certainly not reached it.
    pub async fn call<T: DeserializeOwned>(
        &self,
        node: i64,
        (kind, leases): (&str, Vec<Lease>),
        body: Box<RawValue>,
    ) -> Result<Option<T>> {
        if !self.is_connected() {
            return Ok(None);
        }
        let call = Call { kind: kind.to_owned(), leases, body, sent_at: self.clock.now() };
        let address = self.address_of(node);
        let (salt, sealed) = self.seal(&address, &serde_json::to_vec(&call)?)?;
        let answer = tokio::time::timeout(PATIENCE, self.bus.request(address, sealed)).await;
        let answer = answer.map_err(|_| Error::internal("another node did not answer in time"))?;
        let Some(answer) = answer.map_err(Error::internal)? else { return Ok(None) };
        let answer = self.unseal(&hex::encode(salt), &answer);
        let answer =
            answer.ok_or_else(|| Error::internal("an answer on NATS is not from a node"))?;
        match answer.split_first() {
            Some((1, reply)) => Ok(Some(serde_json::from_slice(reply)?)),
            _ => {
                Err(serde_json::from_slice::<Relayed>(answer.get(1..).unwrap_or_default())?.into())
            }
        }
    }

    /// Has `answer` carry out the call in `message`, and sends back what comes of it.
    pub async fn answer<F: Future<Output = Result<Vec<u8>>>>(
        &self,
        message: Message,
        answer: impl Fn(Call) -> F,
    ) {
        let _answering = self.answering.read().await;
        let Some((salt, call)) = message.body.first_chunk().copied().zip(self.open(&message))
        else {
            return;
        };
        let Some(reply) =
            message.reply.filter(|_| self.answered.entry(salt).or_default().is_fresh())
        else {
            return;
        };
        let outcome = async {
            let (call, now): (Call, _) = (serde_json::from_slice(&call)?, self.clock.now());
            if call.sent_at.since(now).max(now.since(call.sent_at)) > FRESH {
                return Err(Error::unavailable(
                    "other nodes",
                    "a call is late, or the clocks differ",
                ));
            }
            answer(call).await
        };
        let (is_ok, body) = match outcome.await {
            Ok(reply) => (1, reply),
            Err(error) => (0, serde_json::to_vec(&Relayed::from(error)).unwrap_or_default()),
        };
        if let Ok((_, sealed)) = self.seal(&hex::encode(salt), &[&[is_ok], &body[..]].concat()) {
            self.bus.publish(reply, sealed).await;
        }
    }

    /// Waits until every call that has come is answered.
    pub async fn finish(&self) {
        drop(self.answering.write().await);
    }

    /// What a node put in `message`, unless no node did.
    pub fn open(&self, message: &Message) -> Option<Vec<u8>> {
        self.unseal(&message.subject, &message.body).or_else(|| {
            tracing::warn!(subject = message.subject, "a message on NATS is not from a node");
            None
        })
    }

    fn seal(&self, subject: &str, body: &[u8]) -> Result<(Salt, Bytes)> {
        let salt: Salt = rand::random();
        let sealed = self.key.derive(&salt)?.seal(Place::Bus(subject), body)?;
        Ok((salt, [&salt[..], &sealed].concat().into()))
    }

    fn unseal(&self, subject: &str, sealed: &[u8]) -> Option<Vec<u8>> {
        let (salt, sealed): (&Salt, _) = sealed.split_first_chunk()?;
        self.key.derive(salt).ok()?.try_open(Place::Bus(subject), sealed)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    };

    use futures_util::future::BoxFuture;
    use parking_lot::Mutex;
    use serde_json::value::to_raw_value;

    use super::*;
    use crate::runtime::clock::ManualClock;

    /// A bus on which requests reach nobody, and are kept for the test to deliver.
    #[derive(Default, Clone)]
    struct Tap(Arc<Mutex<Vec<(String, Bytes)>>>);

    impl Bus for Tap {
        fn is_connected(&self) -> bool {
            true
        }

        fn subscribe(&self, _: String) -> BoxFuture<'_, Result<Inbox, String>> {
            Box::pin(async { Err("the test delivers by hand".into()) })
        }

        fn publish(&self, _: String, _: Bytes) -> BoxFuture<'_, ()> {
            Box::pin(async {})
        }

        fn request(
            &self,
            subject: String,
            body: Bytes,
        ) -> BoxFuture<'_, Result<Option<Bytes>, String>> {
            self.0.lock().push((subject, body));
            Box::pin(async { Ok(None) })
        }
    }

    #[tokio::test]
    async fn a_call_is_carried_out_once_and_only_as_it_was_sent() {
        let (tap, clock) = (Tap::default(), ManualClock::starting_at(Timestamp::from_millis(0)));
        let node = |key| Post::new(Box::new(tap.clone()), 1, key, clock.clock());
        let (post, stranger) = (node(MasterKey::generate()), node(MasterKey::generate()));
        let sent_by = async |sender: &Post| {
            let answer = sender.call::<()>(7, ("kind", Vec::new()), to_raw_value("words").unwrap());
            assert!(answer.await.unwrap().is_none());
            tap.0.lock().pop().unwrap()
        };
        let is_carried_out = async |(subject, body): (String, Bytes)| {
            let calls = AtomicU32::new(0);
            let count = async |_| Ok(calls.fetch_add(1, Ordering::Relaxed).to_be_bytes().into());
            post.answer(Message { subject, body, reply: Some("back".into()) }, count).await;
            calls.into_inner() == 1
        };

        let (subject, body) = sent_by(&post).await;
        assert!(!body.windows(5).any(|bytes| bytes == b"words"));
        assert!(!is_carried_out((post.address_of(8), body.clone())).await);
        assert!(!is_carried_out((subject.clone(), body.slice(..body.len() - 1))).await);
        assert!(!is_carried_out(sent_by(&stranger).await).await);
        assert!(is_carried_out((subject.clone(), body.clone())).await);
        assert!(!is_carried_out((subject, body)).await);

        let late = sent_by(&post).await;
        clock.advance(2 * FRESH);
        assert!(!is_carried_out(late).await);
    }
}
