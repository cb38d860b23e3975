//! Panics on demand, so that tests can watch supervision through real doors.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use parking_lot::Mutex;

/// Makes a chosen kind of actor panic once. No door or setting reaches it: only the code that
/// starts a platform can hold one.
#[derive(Debug, Clone, Default)]
pub struct Faults(Arc<Plan>);

#[derive(Debug, Default)]
struct Plan {
    /// Spares every request the lock.
    armed: AtomicBool,
    actor: Mutex<&'static str>,
}

impl Faults {
    /// Makes the next request to an actor called `actor` panic when it is half done.
    pub fn panic_once_in(&self, actor: &'static str) {
        *self.0.actor.lock() = actor;
        self.0.armed.store(true, Ordering::Release);
    }

    /// Panics if that was asked of `actor`.
    pub(crate) fn strike(&self, actor: &str) {
        let due = self.0.armed.load(Ordering::Acquire)
            && *self.0.actor.lock() == actor
            && self.0.armed.swap(false, Ordering::AcqRel);
        assert!(!due, "a fault was injected into the {actor} actor");
    }
}
