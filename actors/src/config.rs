//! What a platform is started with.

use std::path::PathBuf;

use crate::{
    access::SignUpRules,
    federation::Peer,
    policy::{limits::Limits, webhook::PushRules},
    runtime::{clock::Clock, faults::Faults},
    upkeep::Layout,
    wire::secret::Secret,
};

/// What a platform is started with.
#[derive(Debug, Clone)]
pub struct Config {
    /// Where its data is.
    pub data: Layout,
    /// The NATS servers, for a node of a cluster.
    pub nats_url: Option<Secret>,
    /// The folder in which the data is backed up before it is migrated, if it is to be.
    pub backups: Option<PathBuf>,
    /// Signs the audit log as it stands, whatever has been done to it.
    pub accepts_audit_log: bool,
    /// The IANA zone of an owner who names none.
    pub default_timezone: String,
    /// Who may open an account.
    pub sign_up: SignUpRules,
    /// Rates, quotas and bounds.
    pub limits: Limits,
    /// How pushes are gathered and capped.
    pub push: PushRules,
    /// Lets users point webhooks and calendars at private addresses.
    pub allow_private_targets: bool,
    /// This server's origin, and the other servers that it talks with.
    pub federation: (String, Vec<Peer>),
    /// The source of time.
    pub clock: Clock,
    /// Panics on demand, for tests.
    pub faults: Faults,
}
