//! Finding the one actor of an id, starting it on demand and stopping it when idle.

use std::{
    hash::Hash,
    num::NonZeroU32,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use actix::{Actor, Addr, ArbiterHandle};
use dashmap::DashMap;
use futures_util::future::LocalBoxFuture;
use tokio::sync::oneshot;

use super::{
    cell::{Cell, Letter},
    clock::Clock,
    faults::Faults,
    lease::Lease,
};
use crate::{
    policy::limits,
    wire::{
        error::{Code, Error, Result},
        time::Timestamp,
    },
};

/// The state of an actor. It is a cache: it can be thrown away at any time, and what is loaded
/// in its place has the same limits.
pub trait Entity: Sized + Unpin + 'static {
    /// What logs and [`Faults`] call it.
    const NAME: &'static str;
    /// What tells one from another.
    type Id: Copy + Eq + Hash + Send + Sync + Unpin + 'static;
    /// What all of them need from outside.
    type Env: Send + Sync + 'static;

    /// Builds the state from the store.
    async fn load(id: Self::Id, env: &Arc<Self::Env>) -> Result<Self>;
}

/// Something that an entity can be asked. An entity handles one request at a time.
pub trait Request<E: Entity>: Send + 'static {
    /// What it answers.
    type Reply: Send + 'static;

    /// Does the work. After a panic or an internal error, the entity is loaded afresh.
    async fn handle(self, entity: &mut E) -> Result<Answer<Self::Reply>>;
}

/// How a handler ends its turn.
pub enum Answer<T> {
    /// With the reply.
    Now(T),
    /// With the rest of the work, which does not hold up the next request.
    Later(LocalBoxFuture<'static, Result<T>>),
}

/// What the actors of one directory share.
pub(super) struct Commons<E: Entity> {
    pub env: Arc<E::Env>,
    pub faults: Faults,
}

struct Slot<E: Entity> {
    /// Every unanswered request holds a clone, which keeps the actor from being stopped.
    address: Arc<Addr<Cell<E>>>,
    last_asked: Timestamp,
    asked_once: bool,
}

impl<E: Entity> Slot<E> {
    fn is_busy(&self) -> bool {
        Arc::strong_count(&self.address) > 1
    }
}

/// The running actors of one kind.
pub struct Directory<E: Entity> {
    slots: DashMap<E::Id, Slot<E>>,
    capacity: NonZeroU32,
    arbiters: Vec<ArbiterHandle>,
    started: AtomicUsize,
    commons: Arc<Commons<E>>,
    clock: Clock,
}

impl<E: Entity> Directory<E> {
    /// An empty directory whose actors will be spread over `arbiters`.
    pub fn new(
        env: Arc<E::Env>,
        arbiters: Vec<ArbiterHandle>,
        capacity: NonZeroU32,
        clock: Clock,
        faults: Faults,
    ) -> Self {
        let commons = Arc::new(Commons { env, faults });
        Self { slots: DashMap::new(), capacity, arbiters, started: 0.into(), commons, clock }
    }

    /// Asks the actor of `id`. The request runs to its end even if this future is dropped.
    pub async fn ask<R: Request<E>>(&self, id: E::Id, request: R) -> Result<R::Reply> {
        self.ask_under(Vec::new(), id, request).await
    }

    /// The same under `leases`, of which the last is this actor's own.
    pub async fn ask_under<R: Request<E>>(
        &self,
        leases: Vec<Lease>,
        id: E::Id,
        request: R,
    ) -> Result<R::Reply> {
        let address = self.address(id)?;
        let (reply, answer) = oneshot::channel();
        address.do_send(Letter {
            request: request.into(),
            reply,
            hold: address.clone(),
            leases,
            span: tracing::Span::current(),
        });
        drop(address);
        let outcome = answer.await.map_err(|_| Error::overloaded())?;
        // Requests for ids that name nothing must not fill the directory.
        if outcome.as_ref().is_err_and(|error| error.code() != Code::InternalError) {
            self.slots.remove_if(&id, |_, slot| slot.asked_once && !slot.is_busy());
        }
        outcome
    }

    /// Stops every actor that has no request in hand and has had none for `idle`.
    ///
    /// Holds are taken and counted under the same lock, so a request either keeps the old actor
    /// alive or starts its successor. It is never lost, and an id never has two actors at work.
    pub fn stop_idle(&self, idle: Duration) {
        let cutoff = self.clock.now() - idle;
        self.slots.retain(|_, slot| slot.last_asked > cutoff || slot.is_busy());
    }

    /// Whether the actor of `id` is running. One that is not holds nothing that the store does not.
    pub fn is_running(&self, id: E::Id) -> bool {
        self.slots.contains_key(&id)
    }

    /// How many actors are running.
    pub fn running(&self) -> usize {
        self.slots.len()
    }

    fn address(&self, id: E::Id) -> Result<Arc<Addr<Cell<E>>>> {
        let now = self.clock.now();
        if let Some(mut slot) = self.slots.get_mut(&id) {
            (slot.last_asked, slot.asked_once) = (now, false);
            return Ok(slot.address.clone());
        }
        self.make_room()?;
        let start = || Slot { address: self.start(id).into(), last_asked: now, asked_once: true };
        Ok(self.slots.entry(id).or_insert_with(start).address.clone())
    }

    fn make_room(&self) -> Result<()> {
        let is_full = || limits::is_full(self.running(), self.capacity);
        if is_full() {
            self.stop_idle(Duration::ZERO);
        }
        if is_full() { Err(Error::overloaded()) } else { Ok(()) }
    }

    fn start(&self, id: E::Id) -> Addr<Cell<E>> {
        let turn = self.started.fetch_add(1, Ordering::Relaxed);
        let commons = self.commons.clone();
        let arbiter = &self.arbiters[turn % self.arbiters.len()];
        Cell::start_in_arbiter(arbiter, move |_| Cell::new(id, commons))
    }
}
