//! What operations, actors and workers all lean on.

use crate::{
    custody::{MasterKey, PlatformKey},
    policy::limits::Limits,
    runtime::clock::Clock,
    store::Store,
};

/// The parts of a platform that hold no state of their own.
pub struct Services {
    pub store: Store,
    pub clock: Clock,
    pub limits: Limits,
    pub master_key: MasterKey,
    pub platform_key: PlatformKey,
}
