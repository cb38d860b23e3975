//! The actix actor that houses an entity, and outlives its panics.

use std::{rc::Rc, sync::Arc};

use actix::{Actor, ActorFutureExt, Addr, AsyncContext, Context, Handler, Message, WrapFuture};
use tokio::sync::{RwLock, oneshot};
use tracing::{Instrument, Span};

use super::{
    directory::{Answer, Commons, Entity, Request},
    lease::{self, Lease},
    supervision::{Backoff, contain_async},
};
use crate::wire::error::{Code, Result};

/// The mailbox of one entity. The mailbox stays while the entity is replaced.
pub(super) struct Cell<E: Entity> {
    /// Lent to the turn in progress, during which the mailbox is not read.
    tenant: Option<Box<Tenant<E>>>,
}

struct Tenant<E: Entity> {
    id: E::Id,
    commons: Arc<Commons<E>>,
    entity: Option<E>,
    /// In a cluster: the lease under which the entity was loaded. Under another, it is out of date.
    lease: Option<Lease>,
    backoff: Backoff,
    unfinished: Rc<Unfinished>,
}

/// Work that handlers left running with [`Answer::Later`].
#[derive(Default)]
struct Unfinished {
    /// Each piece holds this for reading. Loading takes it for writing, so that it sees in the
    /// store whatever the previous entity had in flight.
    running: Arc<RwLock<()>>,
    /// One of them ended with an unknown outcome.
    failed: std::cell::Cell<bool>,
}

/// A request, where to answer it, and the hold that keeps the actor running until then.
pub(super) struct Letter<E: Entity, R: Request<E>> {
    pub request: Box<R>,
    pub reply: oneshot::Sender<Result<R::Reply>>,
    pub hold: Arc<Addr<Cell<E>>>,
    pub leases: Vec<Lease>,
    /// The client's request, which the log names.
    pub span: Span,
}

impl<E: Entity, R: Request<E>> Message for Letter<E, R> {
    type Result = ();
}

impl<E: Entity> Cell<E> {
    pub fn new(id: E::Id, commons: Arc<Commons<E>>) -> Self {
        let (backoff, unfinished) = Default::default();
        Self {
            tenant: Some(Box::new(Tenant {
                id,
                commons,
                entity: None,
                lease: None,
                backoff,
                unfinished,
            })),
        }
    }
}

impl<E: Entity> Actor for Cell<E> {
    type Context = Context<Self>;
}

impl<E: Entity, R: Request<E>> Handler<Letter<E, R>> for Cell<E> {
    type Result = ();

    fn handle(&mut self, letter: Letter<E, R>, context: &mut Context<Self>) {
        let mut tenant = self.tenant.take().expect("turns do not overlap");
        let turn = async move {
            tenant.serve(letter).await;
            tenant
        };
        context.wait(turn.into_actor(self).map(|tenant, cell, _| cell.tenant = Some(tenant)));
    }
}

impl<E: Entity> Tenant<E> {
    /// Takes one turn. A caller that has gone away needs no reply, so sending one cannot fail.
    async fn serve<R: Request<E>>(
        &mut self,
        Letter { request, reply, hold, leases, span }: Letter<E, R>,
    ) {
        if std::mem::replace(&mut self.lease, leases.last().copied()) != self.lease {
            self.entity = None;
        }
        let turn = lease::under(leases.clone(), self.take_turn(request));
        let outcome = contain_async(E::NAME, turn).instrument(span.clone()).await;
        if outcome_unknown(&outcome) {
            self.entity = None;
            self.backoff.failed();
        } else {
            self.backoff.succeeded();
        }
        match outcome {
            Ok(Answer::Later(rest)) => {
                let unfinished = self.unfinished.clone();
                let running = unfinished.running.clone().read_owned().await;
                actix::spawn(async move {
                    let outcome =
                        contain_async(E::NAME, lease::under(leases, rest)).instrument(span).await;
                    unfinished.failed.update(|failed| failed || outcome_unknown(&outcome));
                    drop((running, hold));
                    let _ = reply.send(outcome);
                });
            }
            Ok(Answer::Now(value)) => drop(reply.send(Ok(value))),
            Err(error) => {
                drop(hold);
                let _ = reply.send(Err(error));
            }
        }
    }

    async fn take_turn<R: Request<E>>(&mut self, request: Box<R>) -> Result<Answer<R::Reply>> {
        if self.unfinished.failed.take() {
            self.entity = None;
        }
        let entity = if let Some(entity) = &mut self.entity {
            entity
        } else {
            if let Some(pause) = self.backoff.pause() {
                tokio::time::sleep(pause).await;
            }
            let _nothing_in_flight = self.unfinished.running.write().await;
            self.entity.insert(Box::pin(E::load(self.id, &self.commons.env)).await?)
        };
        // Each future around this one would copy all of it.
        let answer = Box::pin(request.handle(entity)).await;
        self.commons.faults.strike(E::NAME);
        answer
    }
}

/// Whether the entity can no longer tell what the store holds.
fn outcome_unknown<T>(outcome: &Result<T>) -> bool {
    outcome.as_ref().is_err_and(|error| error.code() == Code::InternalError)
}
