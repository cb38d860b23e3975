//! The right of one node to run the actors of a partition.

use serde::{Deserialize, Serialize};

/// One node's hold on one partition.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lease {
    pub partition: i32,
    pub node: i64,
    /// It rises each time that the partition changes hands.
    pub fence: i64,
}

tokio::task_local! {
    static HELD: Vec<Lease>;
}

/// The leases of the actors that the current work has passed through. A write checks them all.
pub fn held() -> Vec<Lease> {
    HELD.try_with(Vec::clone).unwrap_or_default()
}

/// Runs `work` under `leases`.
pub fn under<F: Future>(leases: Vec<Lease>, work: F) -> impl Future<Output = F::Output> {
    HELD.scope(leases, work)
}
