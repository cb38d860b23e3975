//! The nonces that a Bot may not use again yet.

use std::{
    collections::{HashSet, VecDeque},
    num::NonZeroU32,
    rc::Rc,
};

use crate::{
    access::{NONCE_MEMORY, replayed},
    policy::limits,
    wire::{
        error::{Code, Result},
        time::Timestamp,
    },
};

pub(super) struct Nonces {
    spent: HashSet<Rc<str>>,
    /// The same, each with the last instant at which it counts, soonest first.
    by_age: VecDeque<(Rc<str>, Timestamp)>,
}

impl Nonces {
    pub fn new(stored: Vec<(String, Timestamp)>) -> Self {
        let by_age: VecDeque<(Rc<str>, _)> =
            stored.into_iter().map(|(nonce, until)| (nonce.into(), until)).collect();
        Self { spent: by_age.iter().map(|(nonce, _)| nonce.clone()).collect(), by_age }
    }

    /// Spends `nonce`, unless it is spent or `limit` others are still remembered.
    pub fn spend(&mut self, nonce: &str, limit: NonZeroU32, now: Timestamp) -> Result<()> {
        while let Some((old, _)) = self.by_age.pop_front_if(|(_, until)| *until < now) {
            self.spent.remove(&old);
        }
        if self.spent.contains(nonce) {
            return Err(replayed());
        }
        if let Some((_, until)) =
            self.by_age.front().filter(|_| limits::is_full(self.spent.len(), limit))
        {
            let advice = format!("a Bot may sign {limit} envelopes in 10 minutes; slow down");
            return Err(Code::RateLimited.because(advice).retry_after(until.since(now)));
        }
        let nonce = Rc::<str>::from(nonce);
        self.spent.insert(nonce.clone());
        self.by_age.push_back((nonce, now + NONCE_MEMORY));
        Ok(())
    }
}
