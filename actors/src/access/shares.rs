//! How much of the server each client may take, so that a noisy one leaves room for the others.

use std::{net::IpAddr, num::NonZeroU32, sync::Arc};

use moka::sync::Cache;
use parking_lot::Mutex;

use super::{Principal, Source, attempts::network};
use crate::{
    policy::limits::{HOUR, Limits},
    runtime::admission::{Admission, Ticket},
    wire::{
        error::{Code, Result},
        id::{AccessTokenId, OwnerId, TokenId},
        status::TokenKind,
        time::Timestamp,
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

/// Whose budget a change is counted against.
#[derive(Debug, PartialEq, Eq, Hash)]
enum Spender {
    Tokens(OwnerId, TokenKind),
    /// For what protects an owner, which no other token of theirs must be able to prevent.
    Token(TokenId),
}

/// The changes that have been asked for since an hour began.
#[derive(Debug)]
struct Hour {
    ends_at: Timestamp,
    changes: u32,
}

/// The bounds on what is in progress, and on how fast an owner may fill the disk.
pub struct Shares {
    pub(crate) requests: Admission<Holder>,
    pub(crate) listeners: Admission<Holder>,
    pub(crate) connections: Admission<IpAddr>,
    large_requests: Admission<IpAddr>,
    hours: Cache<Spender, Arc<Mutex<Hour>>>,
    changes_per_hour: NonZeroU32,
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
            hours: Cache::new(limits.actors.get().into()),
            changes_per_hour: limits.changes_per_owner_per_hour,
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

    /// Counts a change that `caller` asks for. Each kind of token has a budget of its own.
    pub(crate) fn spend_change(
        &self,
        caller: &Principal,
        protects: bool,
        now: Timestamp,
    ) -> Result<()> {
        let spender = if protects {
            Spender::Token(caller.token)
        } else {
            Spender::Tokens(caller.owner, caller.kind)
        };
        let begin = || Hour { ends_at: now + HOUR, changes: 0 };
        let hour = self.hours.get_with(spender, || Arc::new(begin().into()));
        let mut hour = hour.lock();
        if hour.ends_at <= now {
            *hour = begin();
        }
        if hour.changes == self.changes_per_hour.get() {
            let advice = format!("an owner may ask for {} changes an hour; wait", hour.changes);
            return Err(Code::RateLimited.because(advice).retry_after(hour.ends_at.since(now)));
        }
        hour.changes += 1;
        Ok(())
    }
}

fn pass(admission: &Admission<IpAddr>, from: Source) -> Result<Pass> {
    let address = network(from.address);
    let ticket =
        if from.trusted { admission.admit_crowd(address) } else { admission.admit(address) };
    Ok(Pass { _ticket: ticket? })
}
