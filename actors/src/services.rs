//! What operations, actors and workers all lean on.

use crate::{
    custody::{MasterKey, PlatformKey},
    egress::Egress,
    federation::Federation,
    files::Vault,
    outbound::Gates,
    policy::{limits::Limits, webhook::PushRules},
    runtime::{admission::Admission, clock::Clock},
    store::Store,
    wire::id::OwnerId,
};

/// The parts of a platform that all the others use.
pub struct Services {
    pub store: Store,
    pub clock: Clock,
    pub limits: Limits,
    pub master_key: MasterKey,
    pub platform_key: PlatformKey,
    pub vault: Vault,
    pub egress: Egress,
    pub federation: Federation,
    pub gates: Gates,
    pub push: PushRules,
    /// The requests under way to each owner's `CalDAV` server.
    pub calendar_reads: Admission<OwnerId>,
}
