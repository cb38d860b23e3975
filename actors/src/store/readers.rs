//! A pool of read-only connections.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::{Db, Location};
use crate::{
    runtime::threads,
    wire::error::{Code, Error, Result},
};

#[derive(Clone)]
pub(super) struct Readers(Arc<Pool>);

struct Pool {
    place: Location,
    idle: Mutex<Vec<Db>>,
    /// One permit for each connection that may exist.
    turns: Arc<Semaphore>,
}

impl Readers {
    pub fn new(place: Location) -> Self {
        let turns = Semaphore::new(2 * threads::cores()).into();
        Self(Arc::new(Pool { place, idle: Mutex::default(), turns }))
    }

    pub fn place(&self) -> &Location {
        &self.0.place
    }

    pub async fn empty_journal(&self) -> Result<()> {
        for _ in 0..20 {
            let pool = self.0.clone();
            if threads::blocking(move || Db::for_reading(&pool.place)?.empty_journal()).await? {
                return Ok(());
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        tracing::warn!(
            "a long read keeps shredded data in the write-ahead log until that is reused"
        );
        Ok(())
    }

    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = self.0.turns.clone().acquire_owned().await.map_err(Error::internal)?;
        let pool = self.0.clone();
        let read = threads::blocking(move || {
            let _turn = turn;
            let idle = pool.idle.lock().pop();
            let mut db = idle.map_or_else(|| Db::for_reading(&pool.place), Ok)?;
            let outcome = db.reading(query);
            // A connection that failed or panicked is not used again.
            if !outcome.as_ref().is_err_and(|error| error.code() == Code::InternalError) {
                pool.idle.lock().push(db);
            }
            outcome
        });
        read.await
    }
}
