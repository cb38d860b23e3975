//! The threads that actors run on.

use std::{io, num::NonZero};

use actix::{Arbiter, ArbiterHandle};
use parking_lot::Mutex;

use crate::wire::error::{Error, Result};

/// How many threads this machine runs at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// Every arbiter of one platform, so that they can be stopped together.
#[derive(Debug, Default)]
pub struct Threads(Mutex<Vec<Arbiter>>);

impl Threads {
    /// Starts one more thread.
    pub fn start(&self, name: &'static str) -> io::Result<ArbiterHandle> {
        let arbiter = Arbiter::builder().name(move |_, _| name.to_owned()).try_build()?;
        let handle = arbiter.handle();
        self.0.lock().push(arbiter);
        Ok(handle)
    }

    /// Runs a `task` on each thread.
    pub fn spawn_on_each<F: Future<Output = ()> + Send + 'static>(&self, task: impl Fn() -> F) {
        for arbiter in &*self.0.lock() {
            arbiter.spawn(task());
        }
    }

    /// Stops the threads, the newest first, and waits for each.
    pub fn stop(&self) {
        for arbiter in self.0.lock().drain(..).rev() {
            arbiter.stop();
            if arbiter.join().is_err() {
                tracing::error!("an actor thread had panicked");
            }
        }
    }
}

/// Runs `work` off the threads that serve requests and actors.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let request = tracing::Span::current();
    tokio::task::spawn_blocking(move || request.in_scope(work)).await.map_err(Error::internal)?
}
