//! Which node holds each partition, as far as this one has heard.

use tokio::sync::watch;
use ulid::Ulid;

use crate::{
    runtime::lease::Lease,
    store::{Commit, Observer},
};

/// A lone server has no leases, and holds everything.
pub struct Placement {
    /// This node. Each start has a new id.
    pub(super) node: i64,
    leases: watch::Sender<Vec<Lease>>,
}

impl Default for Placement {
    fn default() -> Self {
        Self { node: rand::random_range(1..i64::MAX), leases: watch::Sender::default() }
    }
}

impl Placement {
    /// The lease of the partition that `id` falls in, by its last random byte.
    pub(super) fn lease_of(&self, id: impl Into<Ulid>) -> Option<Lease> {
        self.leases.borrow().get(usize::from(id.into().to_bytes()[15])).copied()
    }

    /// Whether the background work for `id` is this node's.
    pub fn holds(&self, id: impl Into<Ulid>) -> bool {
        self.lease_of(id).is_none_or(|lease| lease.node == self.node)
    }

    /// Whether the background work that only one node does is this node's.
    pub fn leads(&self) -> bool {
        self.holds(Ulid::nil())
    }

    /// Whether any other node holds a partition.
    pub fn has_company(&self) -> bool {
        self.leases.borrow().iter().any(|lease| lease.node != self.node)
    }

    /// Tells of each move from now on.
    pub fn moves(&self) -> watch::Receiver<Vec<Lease>> {
        self.leases.subscribe()
    }

    /// Waits until the partition of `lease` has changed hands.
    pub(super) async fn ended(&self, lease: Lease) {
        // The sender lives in `self`, so the channel cannot close.
        let _ = self.moves().wait_for(|leases| !leases.contains(&lease)).await;
    }

    /// Takes `leases` for the truth, unless it knows later ones.
    pub(super) fn adopt(&self, leases: &[Lease]) {
        let latest = |leases: &[Lease]| leases.iter().map(|lease| lease.fence).max();
        self.leases.send_if_modified(|known| {
            let is_later = latest(leases) > latest(known);
            if is_later {
                leases.clone_into(known);
            }
            is_later
        });
    }
}

impl Observer for Placement {
    fn committed(&self, commit: &Commit) {
        commit.leases.iter().for_each(|leases| self.adopt(leases));
    }
}
