//! The persistence actor: the one write connection, and group commit.
//!
//! It applies all that is queued in one transaction, commits once, publishes, and only then
//! answers. In a crowd, a batch also takes in what comes meanwhile, and its sync
//! [overlaps](super::overlap) the next.
//!
//! There are no savepoints, which would cost every change a copy of each page that it touches.
//! A change that is refused before it writes leaves nothing to undo. One that fails after writing
//! spoils the transaction: that is rolled back, and its neighbours are applied again without it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use actix::{Actor, ArbiterHandle, AsyncContext, Context, Handler, Message};

use super::{
    Commit, Db, Location, OpenError, Tx,
    batch::Batch,
    intake::{Intake, Job, LARGEST_BATCH},
    journal::Copier,
    location::Purpose,
    overlap::{Overlap, Unsynced},
    publisher::Publisher,
};
use crate::{
    runtime::{
        clock::Clock,
        faults::Faults,
        supervision::{Backoff, contain},
    },
    wire::error::{Code, Result},
};

const NAME: &str = "persistence";

/// After a batch of this many, more are expected at once. Below it, an overlap would only slow reads.
const CROWD: usize = 12;

pub(super) struct Writer {
    place: Location,
    /// Dropped after a fault, and opened again for the next batch.
    db: Option<Db>,
    /// Only SQLite has one. It is away while it copies.
    copier: Option<Box<Copier>>,
    pub intake: Arc<Intake>,
    /// Only SQLite has one.
    pub overlap: Option<Arc<Overlap>>,
    /// The thread for syncs that overlap. It outlives the writer.
    syncer: ArbiterHandle,
    is_crowded: bool,
    publisher: Arc<Publisher>,
    backoff: Backoff,
    clock: Clock,
    faults: Faults,
    /// Set when a transaction fails through no change's fault.
    pub has_failed: Arc<AtomicBool>,
}

/// Changes wait in the intake.
pub(super) struct Wake;

impl Message for Wake {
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

impl Drop for Writer {
    fn drop(&mut self) {
        self.intake.await_sync();
        self.intake.close();
    }
}

impl Handler<Wake> for Writer {
    type Result = ();

    fn handle(&mut self, _: Wake, context: &mut Context<Self>) {
        match self.backoff.pause() {
            Some(pause) => drop(context.notify_later(Flush, pause)),
            None => self.handle(Flush, context),
        }
    }
}

impl Handler<Flush> for Writer {
    type Result = ();

    fn handle(&mut self, _: Flush, context: &mut Context<Self>) {
        self.write(self.intake.take(if self.is_crowded { 1 } else { LARGEST_BATCH }));
        self.tend_journal(context);
        if self.intake.has_more() {
            context.address().do_send(Wake);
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
        mut db: Db,
        publisher: Arc<Publisher>,
        syncer: ArbiterHandle,
        clock: Clock,
        faults: Faults,
    ) -> Result<Self, OpenError> {
        let (intake, backoff, has_failed): (Arc<Intake>, _, _) = Default::default();
        let (copier, overlap) = match &place {
            Location::File(path) => {
                // If a sync failed, what the log seems to hold may be only in memory. A copy writes it anew.
                let _ = db.restart_journal();
                Some((Copier::open(path)?.into(), Overlap::new(path, intake.clone())?.into()))
            }
            Location::Postgres(_) => None,
        }
        .unzip();
        Ok(Self {
            place,
            db: Some(db),
            copier,
            intake,
            overlap,
            syncer,
            is_crowded: false,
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

    fn write(&mut self, mut jobs: Vec<Box<dyn Job>>) {
        while !jobs.is_empty() {
            let mut spoiler = None;
            let failure = match contain(NAME, || self.attempt(&mut jobs, &mut spoiler)) {
                Ok(unsynced) => {
                    self.backoff.succeeded();
                    self.is_crowded = self.overlap.is_some() && jobs.len() >= CROWD;
                    return self.conclude(jobs, unsynced);
                }
                Err(failure) => failure,
            };
            // A refusal may rest on the commit before.
            self.intake.await_sync();
            if failure.code() == Code::InternalError {
                self.db = None;
                self.backoff.failed();
            }
            self.has_failed.fetch_or(spoiler.is_none(), Ordering::Relaxed);
            // Those after the spoiler wait for the next batch, and this one does not grow, so that a
            // run of spoilers costs each change at most one more try.
            self.is_crowded = false;
            if let Some(index) = spoiler {
                self.intake.put_back(jobs.split_off(index + 1));
            }
            let failed = jobs.drain(spoiler.unwrap_or(0)..);
            failed.for_each(|job| job.answer(Some(failure.clone())));
        }
    }

    /// Commits `jobs` together, and returns the commit if it has yet to be synced and published. If
    /// one of them is to blame for a failure, `spoiler` is its index.
    fn attempt(
        &mut self,
        jobs: &mut Vec<Box<dyn Job>>,
        spoiler: &mut Option<usize>,
    ) -> Result<Option<(Unsynced, Commit)>> {
        let db = match &mut self.db {
            Some(db) => db,
            closed => closed.insert(
                Db::open(&self.place, Purpose::Writing).map_err(OpenError::before_writing)?,
            ),
        };
        let overlap = self.overlap.as_ref().filter(|_| self.is_crowded);
        let log = overlap.and_then(|overlap| overlap.open_log().ok());
        db.0.pragma(if log.is_some() {
            "PRAGMA synchronous = NORMAL"
        } else {
            "PRAGMA synchronous = FULL"
        })?;
        let (committed, unsynced) = db.writing(|db| {
            let mut batch = Batch::begin(db, self.clock.now(), self.publisher.opened_at)?;
            let mut index = 0;
            while let Some(job) = jobs.get_mut(index) {
                *spoiler = Some(index);
                let mut tx = Tx::new(db, &mut batch);
                let outcome = job.apply(&mut tx);
                self.faults.strike(NAME);
                outcome.or_else(|refusal| tx.survive(refusal))?;
                index += 1;
                if self.is_crowded && index == jobs.len() {
                    jobs.extend(self.intake.another(index));
                }
            }
            *spoiler = None;
            let committed = batch.finish(db)?;
            self.intake.await_sync();
            Ok((committed, overlap.zip(log).map(|(overlap, log)| overlap.begin(log))))
        })?;
        let Some((commit, logged)) = committed else { return Ok(None) };
        if unsynced.is_none() {
            self.publisher.publish_own(db, &commit, logged);
        }
        Ok(unsynced.map(|unsynced| (unsynced, commit)))
    }

    /// Answers the `jobs` of a commit, once that is on disk and published.
    fn conclude(&self, jobs: Vec<Box<dyn Job>>, unsynced: Option<(Unsynced, Commit)>) {
        let Some((unsynced, commit)) = unsynced else {
            return jobs.into_iter().for_each(|job| job.answer(None));
        };
        let publisher = self.publisher.clone();
        self.syncer.spawn_fn(move || {
            unsynced.sync();
            let failure = contain(NAME, || Ok(publisher.offer(&commit))).err();
            drop(unsynced);
            for job in jobs {
                job.answer(failure.clone());
            }
        });
    }
}
