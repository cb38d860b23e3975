//! Asking an actor, on whichever node it lives.

use std::{sync::Arc, time::Duration};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::value::to_raw_value;
use tokio::time::Instant;
use ulid::Ulid;

use super::{Call, Cluster};
use crate::{
    runtime::{
        directory::{Directory, Entity, Request},
        lease,
    },
    wire::error::{Error, Result},
};

/// How long a request waits for an actor whose node is gone. By then its lease has moved.
const HANDOVER: Duration = Duration::from_secs(6);

/// How long a call still waits for a node that has lost the lease, and so can commit no more for it.
const GRACE: Duration = Duration::from_millis(500);

const PAUSE: Duration = Duration::from_millis(100);

/// A request that can be carried to another node, where something knows it by its kind.
pub trait Portable<E: Entity>:
    Request<E, Reply: Serialize + DeserializeOwned> + Serialize + DeserializeOwned
{
    const KIND: &'static str;
}

/// The actors of one kind, on all nodes.
pub struct Placed<E: Entity> {
    pub here: Directory<E>,
    pub cluster: Option<Arc<Cluster>>,
}

impl<E: Entity<Id: Into<Ulid> + Serialize + DeserializeOwned>> Placed<E> {
    /// Asks the actor of `id`. The request runs to its end even if this future is dropped.
    pub async fn ask<R: Portable<E>>(&self, id: E::Id, request: R) -> Result<R::Reply> {
        let Some(cluster) = &self.cluster else { return self.here.ask(id, request).await };
        let outcome = Box::pin(self.ask_holder(cluster, id, request)).await;
        if outcome.as_ref().is_err_and(Error::is_stale) {
            // It may have been fenced, and the next try must go to the new holder.
            cluster.store.settle().await?;
        }
        outcome
    }

    async fn ask_holder<R: Portable<E>>(
        &self,
        cluster: &Cluster,
        id: E::Id,
        request: R,
    ) -> Result<R::Reply> {
        let gives_up_at = Instant::now() + HANDOVER;
        while let Some(lease) =
            cluster.placement.lease_of(id).filter(|_| Instant::now() < gives_up_at)
        {
            let leases = [lease::held(), vec![lease]].concat();
            if lease.node == cluster.placement.node {
                return self.here.ask_under(leases, id, request).await;
            }
            let body = to_raw_value(&(id, &request))?;
            let given_up = async {
                cluster.placement.ended(lease).await;
                tokio::time::sleep(GRACE).await;
            };
            let answer = tokio::select! {
                answer = cluster.post.call(lease.node, (R::KIND, leases), body) => answer?,
                () = given_up => return Err(Error::internal("a node lost its lease, and did not answer")),
            };
            match answer {
                Some(reply) => return Ok(reply),
                None => tokio::time::sleep(PAUSE).await,
            }
        }
        Err(Error::unavailable("other nodes", "the holder of a partition takes no calls"))
    }

    /// Carries out a `call` of the kind `R`, which another node has made.
    pub async fn answer<R: Portable<E>>(&self, Call { leases, body, .. }: Call) -> Result<Vec<u8>> {
        let (id, request): (E::Id, R) = serde_json::from_str(body.get())?;
        Ok(serde_json::to_vec(&self.here.ask_under(leases, id, request).await?)?)
    }

    /// False only if the actor of `id` is not running, and so holds nothing that the store does not.
    pub fn may_be_running(&self, id: E::Id) -> bool {
        self.here.is_running(id)
            || self.cluster.as_ref().is_some_and(|cluster| !cluster.placement.holds(id))
    }
}
