//! Staying in the cluster, and sharing out the partitions among those who are in it.
//!
//! Any node that sees the leases differ from what the living nodes call for puts them right. It need not
//! wait for the old holder, whose writes the new fence stops.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use sha2::{Digest, Sha256};

use super::Cluster;
use crate::{
    runtime::lease::Lease,
    store::{Db, Tx},
    wire::error::Result,
};

const BEAT: Duration = Duration::from_secs(1);

/// How many beats lie between two rounds of tidying, and between two sweeps of abandoned uploads.
const TIDY_EVERY: u32 = 10;
const SWEEP_EVERY: u32 = 3_600;

/// How long a node that has left still takes calls that were on their way.
const LINGER: Duration = Duration::from_millis(300);

/// The partitions that each of the `live` nodes lacks. Each goes to the node that hashes highest with
/// it, so a node that comes or goes moves only its own share.
fn moves(leases: &[Lease], live: &[i64]) -> BTreeMap<i64, Vec<i32>> {
    let mut moves = BTreeMap::<_, Vec<_>>::new();
    for Lease { partition, node: holder, .. } in leases {
        let rank = |node: &&i64| {
            Sha256::digest([**node, (*partition).into()].map(i64::to_be_bytes).as_flattened())
        };
        if let Some(node) = live.iter().max_by_key(rank).filter(|node| *node != holder) {
            moves.entry(*node).or_default().push(*partition);
        }
    }
    moves
}

fn rebalance(tx: &mut Tx<'_>) -> Result<()> {
    let moves = moves(&tx.leases()?, &tx.live_nodes()?);
    moves.iter().try_for_each(|(node, partitions)| tx.lease(partitions, *node))
}

impl Cluster {
    /// A failure is logged where it happens, and the next beat tries again.
    pub(super) async fn keep_beating(self: Arc<Self>) {
        for beat in (0..SWEEP_EVERY).cycle() {
            tokio::time::sleep(BEAT).await;
            let _ = self.renew().await;
            // Neither of these may hold up the next renewal.
            let cluster = self.clone();
            tokio::spawn(async move { cluster.tend(beat).await });
        }
    }

    /// Renews this node's leases, and takes what is due to it.
    pub(super) async fn beat(&self) -> Result<()> {
        self.renew().await?;
        self.share_out().await
    }

    /// A node that the others cannot call gives up its leases.
    async fn renew(&self) -> Result<()> {
        let (has_left, node) = (self.has_left.lock().await, self.placement.node);
        if *has_left {
            return Ok(());
        }
        let (opened_at, is_reachable) = (self.follower.opened_at(), self.post.is_connected());
        self.pulse.run(move |db| db.sign_in(node, opened_at, is_reachable)).await
    }

    async fn tend(&self, beat: u32) -> Result<()> {
        if let Ok(_alone) = self.sharing.try_lock() {
            self.share_out().await?;
        }
        if self.placement.leads() && beat.is_multiple_of(TIDY_EVERY) {
            self.chores.run(Db::tidy_cluster).await?;
        }
        if self.placement.leads() && beat == 0 {
            self.chores.run(Db::sweep_bytes).await?;
        }
        Ok(())
    }

    async fn share_out(&self) -> Result<()> {
        let (leases, live) = self.pulse.run(|db| Ok((db.leases()?, db.live_nodes()?))).await?;
        self.placement.adopt(&leases);
        if moves(&leases, &live).is_empty() {
            return Ok(());
        }
        self.store.commit(rebalance).await
    }

    /// Hands this node's partitions to the others, and answers the calls that it still gets.
    pub async fn leave(&self) -> Result<()> {
        *self.has_left.lock().await = true;
        let node = self.placement.node;
        self.pulse.run(move |db| db.sign_out(node)).await?;
        self.share_out().await?;
        if self.placement.has_company() {
            tokio::time::sleep(LINGER).await;
        }
        self.post.finish().await;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_that_comes_or_goes_moves_only_its_own_share() {
        let mut leases: Vec<_> =
            (0..256).map(|partition| Lease { partition, node: 0, fence: 0 }).collect();
        let mut settle = |live: &[i64]| {
            let moves = moves(&leases, live);
            for (node, partitions) in &moves {
                leases
                    .iter_mut()
                    .filter(|lease| partitions.contains(&lease.partition))
                    .for_each(|lease| lease.node = *node);
            }
            moves
        };
        assert_eq!(settle(&[7, 8]).values().flatten().count(), 256);
        let joined = settle(&[9, 7, 8]);
        assert_eq!(Vec::from_iter(joined.keys()), [&9]);
        assert!((64..112).contains(&joined[&9].len()));
        assert!(settle(&[7, 8, 9]).is_empty() && settle(&[]).is_empty());
        assert_eq!(settle(&[7, 8]).values().flatten().count(), joined[&9].len());
    }
}
