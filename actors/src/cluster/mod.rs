//! Several nodes as one server.
//!
//! PostgreSQL decides everything: the order of commits, who is alive, and who holds each partition.
//! NATS carries requests to the holder of an actor, and tells of commits sooner than a look at the
//! database would.

mod bus;
mod ledgers;
mod membership;
#[cfg(feature = "cluster")]
mod nats;
mod placed;
mod placement;
mod post;

use std::{sync::Arc, time::Duration};

use actix::ArbiterHandle;
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::sync::{Mutex, broadcast, oneshot};

use self::{bus::Inbox, post::Post};
pub use self::{
    bus::check as check_bus,
    ledgers::{Ledger, Ledgers},
    placed::{Placed, Portable},
    placement::Placement,
    post::Call,
};
use crate::{
    services::Services,
    store::{Follower, Side, Store},
    upkeep::DataError,
    wire::{
        error::{Error, Result},
        secret::Secret,
    },
};

/// How often a node looks for commits that it has not heard of.
const POLL: Duration = Duration::from_millis(250);

/// This node's place among the others.
pub struct Cluster {
    placement: Arc<Placement>,
    post: Post,
    store: Store,
    /// A connection that nothing keeps from renewing the leases.
    pulse: Side,
    ledgers: Side,
    chores: Side,
    follower: Arc<Follower>,
    thread: ArbiterHandle,
    /// Held during a beat, so that none follows the sign-out.
    has_left: Mutex<bool>,
    /// Held by the one task that shares out the partitions.
    sharing: Mutex<()>,
}

/// The requests that other nodes make of this one.
pub struct Calls(Inbox);

impl Cluster {
    /// Connects to NATS, signs in, and takes this node's share of the partitions.
    pub async fn join(
        services: &Services,
        nats_url: Secret,
        placement: Arc<Placement>,
        thread: ArbiterHandle,
    ) -> Result<(Arc<Self>, Calls), DataError> {
        let (place, node) = (services.data.main(), placement.node);
        let (pulse, store) = (Side::new(&place), services.store.clone());
        let follower = store.follower().cloned().ok_or(DataError::NatsAlone)?;
        let name = pulse.run(move |db| db.cluster_name(node)).await?;

        // The client's own tasks stay on the thread that connects.
        let (connected, connection) = oneshot::channel();
        thread.spawn(async move { drop(connected.send(bus::connect(&nats_url).await)) });
        let bus = connection.await.map_err(Error::internal)?.map_err(DataError::Nats)?;
        let post = Post::new(bus, name, services.master_key.clone(), services.clock.clone());
        let (calls, heard) = (post.calls_to(node).await?, post.commits().await?);

        let own = follower.own_commits();
        let cluster = Arc::new(Self {
            placement,
            post,
            store,
            pulse,
            ledgers: Side::new(&place),
            chores: Side::new(&place),
            follower,
            thread,
            has_left: false.into(),
            sharing: Mutex::default(),
        });
        cluster.thread.spawn(cluster.clone().keep_announcing(own));
        cluster.thread.spawn(cluster.clone().keep_following(heard));
        cluster.beat().await?;
        cluster.thread.spawn(cluster.clone().keep_beating());
        Ok((cluster, Calls(calls)))
    }

    /// Has `answer` answer each call, on a task of its own.
    pub fn serve<F: Future<Output = Result<Vec<u8>>> + Send + 'static>(
        self: &Arc<Self>,
        Calls(mut calls): Calls,
        answer: impl Fn(Call) -> F + Send + Sync + 'static,
    ) {
        let (cluster, answer) = (self.clone(), Arc::new(answer));
        self.thread.spawn(async move {
            while let Some(message) = calls.next().await {
                let (cluster, answer) = (cluster.clone(), answer.clone());
                tokio::spawn(async move { cluster.post.answer(message, &*answer).await });
            }
        });
    }

    /// Fails while this node cannot do its part.
    pub fn check(&self) -> Result<()> {
        if !self.post.is_connected() {
            return Err(Error::overloaded().with("reason", "NATS cannot be reached"));
        }
        Ok(())
    }

    async fn keep_announcing(self: Arc<Self>, mut own: broadcast::Receiver<Bytes>) {
        loop {
            match own.recv().await {
                Ok(logged) if self.placement.has_company() => self.post.announce(&logged).await,
                Err(broadcast::error::RecvError::Closed) => return,
                _ => {}
            }
        }
    }

    /// A failure is logged where it happens, and the next look makes up for it.
    async fn keep_following(self: Arc<Self>, mut heard: Inbox) {
        let mut polls = tokio::time::interval(POLL);
        polls.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                _ = polls.tick() => drop(self.follower.settle().await),
                Some(message) = heard.next() => {
                    if let Some(logged) = self.post.open(&message) {
                        let _ = self.follower.hear(&logged).await;
                    }
                }
            }
        }
    }
}
