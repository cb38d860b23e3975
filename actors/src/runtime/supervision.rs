//! Surviving a panic. actix's own `Supervisor` does not: the mailbox dies with the task.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use futures_util::FutureExt;

use crate::wire::error::{Error, Result};

/// Runs `work`, and turns a panic into an internal error. The caller must then throw away
/// whatever `work` could have left half changed.
pub fn contain<T>(actor: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(panicked(actor)))
}

/// [`contain`] for a future.
pub async fn contain_async<T>(actor: &str, work: impl Future<Output = Result<T>>) -> Result<T> {
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(|_| Err(panicked(actor)))
}

fn panicked(actor: &str) -> Error {
    Error::internal(format_args!("the {actor} actor panicked"))
}

/// The pause before an actor restarts: none after one failure, and longer after each repeat.
#[derive(Debug, Default)]
pub struct Backoff {
    failures: u32,
}

impl Backoff {
    const LONGEST: Duration = Duration::from_millis(500);

    /// Notes a failure.
    pub fn failed(&mut self) {
        self.failures = self.failures.saturating_add(1);
    }

    /// Notes a success, which ends the run of failures.
    pub fn succeeded(&mut self) {
        self.failures = 0;
    }

    /// How long to wait before the next start, if at all.
    pub fn pause(&self) -> Option<Duration> {
        let repeats = self.failures.checked_sub(2)?;
        Some(Duration::from_millis(5).saturating_mul(1 << repeats.min(16)).min(Self::LONGEST))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_back_off_up_to_a_bound_and_success_forgives() {
        let mut backoff = Backoff::default();
        let mut pause_after_failure = || {
            backoff.failed();
            backoff.pause().map(|pause| pause.as_millis())
        };
        let pauses: Vec<_> = (0..40).map(|_| pause_after_failure()).collect();
        assert_eq!(pauses[..4], [None, Some(5), Some(10), Some(20)]);
        assert_eq!(pauses[39], Some(500));
        backoff.succeeded();
        assert_eq!(backoff.pause(), None);
    }
}
