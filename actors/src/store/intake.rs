//! The changes that wait for the writer, and how many of them make a batch.

use std::{collections::VecDeque, time::Duration};

use parking_lot::{Condvar, Mutex};
use tokio::sync::oneshot;
use tracing::Span;

use super::{Change, Tx};
use crate::{
    runtime::lease::{self, Lease},
    wire::error::{Error, Result},
};

/// Bounds how long the first change of a batch waits for the last.
pub(super) const LARGEST_BATCH: usize = 256;

/// A batch that grows ends here, unless still more than that wait. If it took in every request that
/// is under way, the other threads would have nothing to do meanwhile.
const ENOUGH: usize = 32;

/// A smaller one waits [`LINGER`] for the next change, since a commit costs as much as several.
const WORTHWHILE: usize = 20;

const LINGER: Duration = Duration::from_micros(300);

/// A change of any type, and whoever waits for it.
pub(super) trait Job: Send {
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

/// `change` as a job, and where its answer will come.
pub(super) fn job<T: Send + 'static>(
    change: impl Change<T>,
) -> (Box<dyn Job>, oneshot::Receiver<Result<T>>) {
    let (reply, answer) = oneshot::channel();
    let job =
        Submitted { change, outcome: None, reply, span: Span::current(), leases: lease::held() };
    (Box::new(job), answer)
}

/// It is not the writer's mailbox, which could not be read in the middle of a batch.
#[derive(Default)]
pub(super) struct Intake {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    jobs: VecDeque<Box<dyn Job>>,
    /// The writer will look again without being told.
    is_attended: bool,
    /// The last commit is not yet on disk.
    is_syncing: bool,
    is_closed: bool,
}

impl Intake {
    /// Adds `job`, and returns whether the writer must be told.
    pub fn add(&self, job: Box<dyn Job>) -> bool {
        let mut state = self.state.lock();
        if !state.is_closed {
            state.jobs.push_back(job);
        }
        self.changed.notify_one();
        !std::mem::replace(&mut state.is_attended, true)
    }

    /// Puts back `jobs`, ahead of all others.
    pub fn put_back(&self, jobs: Vec<Box<dyn Job>>) {
        let mut state = self.state.lock();
        jobs.into_iter().rev().for_each(|job| state.jobs.push_front(job));
    }

    /// Up to `most` of those that wait now.
    pub fn take(&self, most: usize) -> Vec<Box<dyn Job>> {
        let jobs = &mut self.state.lock().jobs;
        jobs.drain(..jobs.len().min(most)).collect()
    }

    /// One more for a batch that has `taken` some, unless it is time to commit. That cannot be before
    /// the last commit is on disk, so until then the batch grows for free.
    pub fn another(&self, taken: usize) -> Option<Box<dyn Job>> {
        let mut state = self.state.lock();
        while state.is_syncing && state.jobs.is_empty() {
            self.changed.wait(&mut state);
        }
        if taken >= LARGEST_BATCH || (!state.is_syncing && taken >= ENOUGH.max(state.jobs.len())) {
            return None;
        }
        if state.jobs.is_empty() && taken < WORTHWHILE {
            self.changed.wait_for(&mut state, LINGER);
        }
        state.jobs.pop_front()
    }

    /// Whether any wait. If none does, the writer is told of the next.
    pub fn has_more(&self) -> bool {
        let mut state = self.state.lock();
        state.is_attended = !state.jobs.is_empty();
        state.is_attended
    }

    pub fn set_syncing(&self, is_syncing: bool) {
        self.state.lock().is_syncing = is_syncing;
        self.changed.notify_one();
    }

    /// Returns once the last commit is on disk.
    pub fn await_sync(&self) {
        self.changed.wait_while(&mut self.state.lock(), |state| state.is_syncing);
    }

    /// Drops what waits, and all that comes.
    pub fn close(&self) {
        self.state.lock().is_closed = true;
        drop(self.take(usize::MAX));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The size of a batch that grows while so many changes wait.
    fn batch_of(waiting: usize, is_syncing: bool) -> usize {
        let intake = Intake::default();
        let told = (0..waiting).filter(|_| intake.add(job(|_: &mut Tx<'_>| Ok(())).0)).count();
        assert_eq!(told, 1);
        intake.set_syncing(is_syncing);
        (0..=waiting).find(|taken| intake.another(*taken).is_none()).unwrap()
    }

    #[test]
    fn a_batch_leaves_half_of_a_backlog_unless_the_disk_is_still_busy() {
        assert_eq!([5, 50, 200, 900].map(|waiting| batch_of(waiting, false)), [5, 32, 100, 256]);
        assert_eq!(batch_of(300, true), 256);
    }
}
