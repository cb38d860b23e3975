//! How much of the server each client may take, so that a noisy one leaves room for the others.

use std::net::IpAddr;

use super::{Principal, Source, attempts::network};
use crate::{
    policy::limits::Limits,
    runtime::admission::{Admission, Ticket},
    wire::{
        error::Result,
        id::{AccessTokenId, OwnerId},
    },
};

/// Whose share a request or a listener takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    /// An owner in person. Their own Bots cannot crowd them out, so they can always stop one.
    Person(OwnerId),
    /// An owner's connectors and Bots.
    Agents(OwnerId),
    Address(IpAddr),
    Visitor(AccessTokenId),
}

impl From<&Principal> for Holder {
    fn from(caller: &Principal) -> Self {
        if caller.is_login() { Self::Person(caller.owner) } else { Self::Agents(caller.owner) }
    }
}

impl From<Source> for Holder {
    fn from(source: Source) -> Self {
        Self::Address(network(source.address))
    }
}

/// The bounds on what is in progress on one node.
pub struct Shares {
    pub(crate) requests: Admission<Holder>,
    pub(crate) listeners: Admission<Holder>,
    pub(crate) connections: Admission<IpAddr>,
    large_requests: Admission<IpAddr>,
}

/// A place for a connection or a large request, until it is dropped.
#[derive(Debug)]
pub struct Pass {
    _ticket: Ticket<IpAddr>,
}

impl Shares {
    pub(crate) fn new(limits: &Limits) -> Self {
        Self {
            requests: Admission::new(limits.requests, limits.requests_per_owner),
            listeners: Admission::new(limits.listeners, limits.listeners_per_owner),
            connections: Admission::new(limits.connections, limits.connections_per_ip),
            large_requests: Admission::new(limits.large_requests, limits.large_requests_per_ip),
        }
    }

    /// Counts one more connection, if there is room for it.
    pub fn admit_connection(&self, from: Source) -> Result<Pass> {
        pass(&self.connections, from)
    }

    /// Counts one more request with a large body, if there is room for it.
    pub fn admit_large_request(&self, from: Source) -> Result<Pass> {
        pass(&self.large_requests, from)
    }
}

fn pass(admission: &Admission<IpAddr>, from: Source) -> Result<Pass> {
    let address = network(from.address);
    let ticket =
        if from.trusted { admission.admit_crowd(address) } else { admission.admit(address) };
    Ok(Pass { _ticket: ticket? })
}
