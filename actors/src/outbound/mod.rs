//! The one way out for a line: screen, then hold or release, then deliver.
//!
//! A Bot's actor signs and screens a [`Line`]. The actor of its chat orders it, and has the
//! store either hold it on a card or write its [`Delivery`]. A line for a room goes the same way,
//! through the room's actor, and ends as a [`Broadcast`].

mod broadcast;
mod delivery;
mod gates;
mod line;

pub use self::{
    broadcast::{Broadcast, Wording, confirm_seat, seated},
    delivery::Delivery,
    gates::Gates,
    line::{Author, Ground, Line, Sent, screen_of},
};
use crate::wire::error::Result;

/// Whether actors may judge a request by what they have cached.
///
/// They may believe a cached yes, since the transaction checks it again. A cached no, or a yes
/// that the transaction does not confirm, is stale, and the request is tried again afresh.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Freshness {
    Cached,
    Fresh,
}

/// Runs `attempt` until it is not stale. If the store keeps changing under it, the last
/// staleness is the answer, which a client sees as `overloaded`.
pub async fn until_current<T, F: Future<Output = Result<T>>>(
    mut attempt: impl FnMut(Freshness) -> F,
) -> Result<T> {
    let mut outcome = attempt(Freshness::Cached).await;
    for _ in 0..8 {
        match &outcome {
            Err(error) if error.is_stale() => outcome = attempt(Freshness::Fresh).await,
            _ => break,
        }
    }
    outcome
}
