//! The persistence actor: the one write connection, and group commit.
//!
//! It applies all that is queued in one transaction, commits once, publishes, and only then
//! answers. It never waits for a batch to fill.
//!
//! There are no savepoints, which would cost every change a copy of each page that it touches.
//! A change that is refused before it writes leaves nothing to undo. One that fails after writing
//! spoils the transaction: that is rolled back, and its neighbours are applied again without it.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use actix::{Actor, Addr, AsyncContext, Context, Handler, Message};
use tokio::sync::oneshot;
use tracing::Span;

use super::{
    Change, Db, Location, OpenError, Tx, batch::Batch, journal::Copier, location::Purpose,
    publisher::Publisher,
};
use crate::{
    runtime::{
        clock::Clock,
        faults::Faults,
        lease::{self, Lease},
        supervision::{Backoff, contain},
    },
    wire::error::{Code, Error, Result},
};

const NAME: &str = "persistence";

/// Bounds how long the first change of a batch waits for the last.
const LARGEST_BATCH: usize = 256;

pub(super) struct Writer {
    place: Location,
    /// Dropped after a fault, and opened again for the next batch.
    db: Option<Db>,
    /// Only SQLite has one. It is away while it copies.
    copier: Option<Box<Copier>>,
    queue: VecDeque<Box<dyn Job>>,
    publisher: Arc<Publisher>,
    backoff: Backoff,
    clock: Clock,
    faults: Faults,
    /// Set when a transaction fails through no change's fault.
    pub has_failed: Arc<AtomicBool>,
}

/// A change of any type, and whoever waits for it.
trait Job: Send {
    /// Applies the change and keeps its outcome.
    fn apply(&mut self, tx: &mut Tx<'_>) -> Result<()>;
    /// Sends the kept outcome, or else `failure`.
    fn answer(self: Box<Self>, failure: Option<Error>);
}

struct Submitted<T, C> {
    change: C,
    outcome: Option<Result<T>>,
    reply: oneshot::Sender<Result<T>>,
    /// The request that it is for, which the log names.
    span: Span,
    /// Those of the actors that it comes from.
    leases: Vec<Lease>,
}

impl<T: Send, C: Change<T>> Job for Submitted<T, C> {
    fn apply(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        let _request = self.span.enter();
        let fenced = self.leases.iter().try_for_each(|lease| tx.confirm_lease(*lease));
        self.outcome
            .insert(fenced.and_then(|()| (self.change)(tx)))
            .as_ref()
            .map(drop)
            .map_err(Error::clone)
    }

    fn answer(self: Box<Self>, failure: Option<Error>) {
        if let Some(outcome) = failure.map(Err).or(self.outcome) {
            // The caller may have gone away.
            let _ = self.reply.send(outcome);
        }
    }
}

pub(super) async fn submit<T: Send + 'static>(
    writer: &Addr<Writer>,
    change: impl Change<T>,
) -> Result<T> {
    let (reply, answer) = oneshot::channel();
    let job =
        Submitted { change, outcome: None, reply, span: Span::current(), leases: lease::held() };
    writer.do_send(Enqueue(Box::new(job)));
    answer.await.map_err(|_| Error::internal("the persistence actor has stopped"))?
}

struct Enqueue(Box<dyn Job>);

impl Message for Enqueue {
    type Result = ();
}

struct Flush;

impl Message for Flush {
    type Result = ();
}

/// The copier is back, and says whether the log is to start over.
struct Copied(Box<Copier>, bool);

impl Message for Copied {
    type Result = ();
}

impl Actor for Writer {
    type Context = Context<Self>;
}

impl Handler<Enqueue> for Writer {
    type Result = ();

    fn handle(&mut self, Enqueue(job): Enqueue, context: &mut Context<Self>) {
        self.queue.push_back(job);
        if self.queue.len() == 1 {
            self.schedule_flush(context);
        }
    }
}

impl Handler<Flush> for Writer {
    type Result = ();

    fn handle(&mut self, _: Flush, context: &mut Context<Self>) {
        let batch = self.queue.drain(..self.queue.len().min(LARGEST_BATCH)).collect();
        self.write(batch);
        self.tend_journal(context);
        if !self.queue.is_empty() {
            self.schedule_flush(context);
        }
    }
}

impl Handler<Copied> for Writer {
    type Result = ();

    fn handle(&mut self, Copied(copier, caught_up): Copied, _: &mut Context<Self>) {
        self.copier = Some(copier);
        if let Some(db) = self.db.as_mut().filter(|_| caught_up)
            && db.restart_journal().is_err()
        {
            self.db = None;
        }
    }
}

impl Writer {
    pub fn new(
        place: Location,
        db: Db,
        publisher: Arc<Publisher>,
        clock: Clock,
        faults: Faults,
    ) -> Result<Self, OpenError> {
        let copier = match &place {
            Location::File(path) => Some(Copier::open(path)?.into()),
            Location::Postgres(_) => None,
        };
        let (queue, backoff, has_failed) = Default::default();
        Ok(Self {
            place,
            db: Some(db),
            copier,
            queue,
            publisher,
            backoff,
            clock,
            faults,
            has_failed,
        })
    }

    /// Sends the copier off if the write-ahead log has grown. A failure is logged where it happens, and
    /// the log stays as it is until the next try.
    fn tend_journal(&mut self, context: &mut Context<Self>) {
        if let Some(db) = &mut self.db
            && let Some(mut copier) = self.copier.take_if(|copier| copier.is_due(db))
        {
            let writer = context.address();
            tokio::task::spawn_blocking(move || {
                let caught_up = copier.catch_up().unwrap_or(false);
                writer.do_send(Copied(copier, caught_up));
            });
        }
    }

    /// The flush goes to the back of the mailbox, so it takes in all that has arrived by then.
    fn schedule_flush(&self, context: &mut Context<Self>) {
        match self.backoff.pause() {
            Some(pause) => drop(context.notify_later(Flush, pause)),
            None => context.address().do_send(Flush),
        }
    }

    fn write(&mut self, mut jobs: Vec<Box<dyn Job>>) {
        while !jobs.is_empty() {
            let mut spoiler = None;
            let failure = match contain(NAME, || self.attempt(&mut jobs, &mut spoiler)) {
                Ok(()) => {
                    self.backoff.succeeded();
                    return jobs.into_iter().for_each(|job| job.answer(None));
                }
                Err(failure) => failure,
            };
            if failure.code() == Code::InternalError {
                self.db = None;
                self.backoff.failed();
            }
            self.has_failed.fetch_or(spoiler.is_none(), Ordering::Relaxed);
            // Those after the spoiler wait for the next batch, so that a run of spoilers costs
            // each change at most one more try.
            if let Some(index) = spoiler {
                jobs.drain(index + 1..).rev().for_each(|job| self.queue.push_front(job));
            }
            let failed = jobs.drain(spoiler.unwrap_or(0)..);
            failed.for_each(|job| job.answer(Some(failure.clone())));
        }
    }

    /// Commits `jobs` together. If one of them is to blame for a failure, `spoiler` is its index.
    fn attempt(&mut self, jobs: &mut [Box<dyn Job>], spoiler: &mut Option<usize>) -> Result<()> {
        let db = match &mut self.db {
            Some(db) => db,
            closed => closed.insert(
                Db::open(&self.place, Purpose::Writing).map_err(OpenError::before_writing)?,
            ),
        };
        let committed = db.writing(|db| {
            let mut batch = Batch::begin(db, self.clock.now(), self.publisher.opened_at)?;
            for (index, job) in jobs.iter_mut().enumerate() {
                *spoiler = Some(index);
                let mut tx = Tx::new(db, &mut batch);
                let outcome = job.apply(&mut tx);
                self.faults.strike(NAME);
                outcome.or_else(|refusal| tx.survive(refusal))?;
            }
            *spoiler = None;
            batch.finish(db)
        })?;
        if let Some((commit, logged)) = committed {
            self.publisher.publish_own(db, &commit, logged);
        }
        Ok(())
    }
}
