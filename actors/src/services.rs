//! What operations, actors and workers all lean on.

use crate::{
    custody::{MasterKey, Passwords, PlatformKey},
    egress::Egress,
    federation::Federation,
    files::Vault,
    outbound::Gates,
    policy::{limits::Limits, webhook::PushRules},
    runtime::{admission::Admission, clock::Clock},
    store::Store,
    upkeep::Layout,
    wire::{
        error::{Code, Error, Result},
        id::OwnerId,
    },
};

/// The parts of a platform that all the others use.
pub struct Services {
    pub data: Layout,
    pub store: Store,
    pub clock: Clock,
    pub limits: Limits,
    pub master_key: MasterKey,
    pub platform_key: PlatformKey,
    pub passwords: Passwords,
    pub vault: Vault,
    pub egress: Egress,
    pub federation: Federation,
    pub gates: Gates,
    pub push: PushRules,
    /// The requests under way to each owner's `CalDAV` server.
    pub calendar_reads: Admission<OwnerId>,
    /// The metadata documents of OAuth clients that are being fetched for each owner.
    pub client_reads: Admission<OwnerId>,
}

impl Services {
    /// Refuses what would leave less free space than the floor, once `bytes` more are stored. The
    /// rest is kept for those who are here already.
    pub fn check_disk(&self, bytes: usize) -> Result<()> {
        let free = self.data.free_bytes().map_err(Error::internal)?;
        if free
            .is_some_and(|free| free.saturating_sub(bytes as u64) < self.limits.free_disk_floor())
        {
            return Err(Code::DiskFull.because(
                "the server is short of disk space, and takes no new accounts or files; tell its operator",
            ));
        }
        Ok(())
    }
}
