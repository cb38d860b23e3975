//! A connection to a cluster's database for work that stands outside the order of commits.

use std::sync::Arc;

use diesel::QueryResult;
use tokio::sync::Mutex;

use super::{
    Db,
    location::{Location, OpenError, Purpose},
};
use crate::{
    runtime::threads::blocking,
    wire::error::{Error, Result},
};

/// It is opened when first needed. Each statement commits by itself, and must be harmless to repeat.
#[derive(Clone)]
pub struct Side {
    place: Arc<Location>,
    db: Arc<Mutex<Option<Db>>>,
}

impl Side {
    pub fn new(place: &Location) -> Self {
        Self { place: place.clone().into(), db: Arc::default() }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Db) -> QueryResult<T> + Send + 'static,
    ) -> Result<T> {
        let (mut db, place) = (self.db.clone().lock_owned().await, self.place.clone());
        blocking(move || run(&mut db, &place, work)).await
    }

    /// The same on a thread that may block.
    pub fn run_here<T>(&self, work: impl Fn(&mut Db) -> QueryResult<T>) -> Result<T> {
        run(&mut self.db.blocking_lock(), &self.place, work)
    }
}

fn run<T>(
    db: &mut Option<Db>,
    place: &Location,
    work: impl Fn(&mut Db) -> QueryResult<T>,
) -> Result<T> {
    let db = match db {
        Some(db) => db,
        closed => {
            closed.insert(Db::open(place, Purpose::Writing).map_err(OpenError::before_writing)?)
        }
    };
    db.insisting(work)
        .map_err(OpenError::before_writing)?
        .map_err(|cause| Error::unavailable("database", cause))
}
