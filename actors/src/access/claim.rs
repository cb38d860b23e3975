//! Idempotency keys: a retry gets the first answer, and does nothing.

use std::sync::Arc;

use dashmap::DashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    policy::limits::DAY,
    store::{Db, Remembered, Store, Tx},
    wire::{
        error::{Code, Error, Result},
        id::OwnerId,
        time::Timestamp,
    },
};

type Key = (OwnerId, String, String);

/// An owner's key for one request to one operation.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Claim {
    key: Key,
    /// A digest of the request.
    request: String,
}

impl Claim {
    /// The claim that the `idempotency_key` called `name` makes.
    pub fn new(owner: OwnerId, operation: &str, name: &Value, request: String) -> Result<Self> {
        let name =
            name.as_str().map(str::trim).filter(|name| (8..=128).contains(&name.chars().count()));
        let name =
            name.ok_or_else(|| Error::invalid("idempotency_key", "use 8 to 128 characters"))?;
        Ok(Self { key: (owner, operation.to_owned(), name.to_owned()), request })
    }

    /// The answer that this request has already had.
    pub fn recall(&self, db: &mut Db, now: Timestamp) -> Result<Option<Value>> {
        let (owner, operation, name) = &self.key;
        match db.remembered((*owner, operation, name), now)? {
            None => Ok(None),
            Some(first) if first.request == self.request => {
                Ok(serde_json::from_str(&first.answer)?)
            }
            Some(_) => Err(Code::IdempotencyConflict
                .because("idempotency_key: it was used for another request; use a new one")),
        }
    }

    /// Fails if this request has been carried out, counting all that the writer has been given so far.
    /// A retry through another node must not be taken for a new line that repeats the first.
    pub async fn check_unanswered(claim: Option<Self>, store: &Store) -> Result<()> {
        let Some(claim) = claim else { return Ok(()) };
        store.commit(move |tx| claim.check_unused(tx)).await
    }

    fn check_unused(&self, tx: &mut Tx<'_>) -> Result<()> {
        let now = tx.now();
        self.recall(tx, now)?.map_or(Ok(()), |_| Err(in_progress()))
    }

    /// Keeps `answer` for a day, in the transaction that earned it.
    pub fn record(&self, tx: &mut Tx<'_>, answer: &impl Serialize) -> Result<()> {
        self.check_unused(tx)?;
        let now = tx.now();
        let (owner_id, operation, name) = self.key.clone();
        let (request, answer) = (self.request.clone(), serde_json::to_string(answer)?);
        tx.remember(&Remembered { owner_id, operation, name, request, answer, due_at: now + DAY })
    }
}

/// The keys of the requests in progress on this node. Admission bounds how many there are.
#[derive(Debug, Default)]
pub struct Claims(Arc<DashSet<Key>>);

/// Holds a key until it is dropped.
pub struct Held(Arc<DashSet<Key>>, Key);

impl Claims {
    /// Takes the key of `claim`, unless another request has it.
    pub fn hold(&self, claim: &Claim) -> Result<Held> {
        if !self.0.insert(claim.key.clone()) {
            return Err(in_progress());
        }
        Ok(Held(self.0.clone(), claim.key.clone()))
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.0.remove(&self.1);
    }
}

fn in_progress() -> Error {
    Code::IdempotencyInProgress
        .because("idempotency_key: its first request is still running; try again shortly")
}
