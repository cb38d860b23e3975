//! What an operation knows of the call, and its way to the store and the actors.

use std::{ops::Deref, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::SemaphorePermit;

use super::Door;
use crate::{
    access::{Authority, Claim, Holder, Principal, Source, unauthorized},
    files::Bulk,
    platform::Platform,
    policy::limits::Limits,
    runtime::admission::{Ticket, Turns},
    services::Services,
    store::{Db, Tx},
    wire::{envelope::Header, error::Result, fact::Actor, id::BotId, time::Timestamp},
};

/// A request from anyone.
pub struct Visit {
    pub platform: Arc<Platform>,
    pub source: Source,
    /// The origin for links, with no trailing slash.
    pub base_url: Arc<str>,
    pub bulk: Bulk,
    pub(super) ticket: Mutex<Option<Ticket<Holder>>>,
    pub(super) turns: Turns,
    /// It has been counted against its owner's changes.
    pub(super) is_counted: bool,
}

/// A request with a token.
pub struct Call {
    visit: Visit,
    pub caller: Principal,
    pub door: Door,
    /// Who the audit log will name.
    pub actor: Actor,
    /// The verified envelope, if a Bot signed this.
    pub envelope: Option<Header>,
    pub claim: Option<Claim>,
}

/// A request from anyone, who learns more if they send a token.
pub struct Glance {
    visit: Visit,
    pub caller: Option<Principal>,
}

/// What an operation makes of a token.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenUse {
    /// It is not looked at.
    Ignored,
    /// It may be left out, but one that is sent must be good.
    Optional,
    /// It must be sent.
    Required,
}

/// What a caller has proved.
pub struct Credentials {
    pub caller: Principal,
    pub door: Door,
    pub envelope: Option<Header>,
    pub claim: Option<Claim>,
}

/// [`Visit`], [`Glance`] or [`Call`].
pub trait Context: Send + Sync + Sized {
    const TOKEN: TokenUse;

    fn new(visit: Visit, credentials: Option<Credentials>) -> Result<Self>;
}

impl Context for Visit {
    const TOKEN: TokenUse = TokenUse::Ignored;

    fn new(visit: Visit, _: Option<Credentials>) -> Result<Self> {
        Ok(visit)
    }
}

impl Context for Glance {
    const TOKEN: TokenUse = TokenUse::Optional;

    fn new(visit: Visit, credentials: Option<Credentials>) -> Result<Self> {
        Ok(Self { visit, caller: credentials.map(|proved| proved.caller) })
    }
}

impl Context for Call {
    const TOKEN: TokenUse = TokenUse::Required;

    fn new(visit: Visit, credentials: Option<Credentials>) -> Result<Self> {
        let Credentials { caller, door, envelope, claim } = credentials.ok_or_else(unauthorized)?;
        let actor = match caller.as_bot() {
            Some(bot) => Actor::Bot(bot),
            None if door == Door::Rest && caller.is_login() => Actor::Owner(caller.owner),
            None => Actor::Connector(caller.owner),
        };
        Ok(Self { visit, caller, door, actor, envelope, claim })
    }
}

impl Visit {
    pub fn services(&self) -> &Services {
        &self.platform.services
    }

    /// Stops counting as a request in progress, for one that now counts as a listener.
    pub fn stand_aside(&self) {
        self.ticket.lock().take();
    }

    /// Waits for its holder's turn at a reader.
    pub async fn turn(&self) -> Result<SemaphorePermit<'_>> {
        self.turns.take().await
    }

    pub fn now(&self) -> Timestamp {
        self.services().clock.now()
    }
}

impl Deref for Glance {
    type Target = Visit;

    fn deref(&self) -> &Visit {
        &self.visit
    }
}

impl Deref for Call {
    type Target = Visit;

    fn deref(&self) -> &Visit {
        &self.visit
    }
}

/// The part of a [`Call`] that a query or a change takes to the store's threads.
pub struct Scope {
    pub caller: Principal,
    pub actor: Actor,
    pub base_url: Arc<str>,
    pub services: Arc<Services>,
    /// When the call reached the store.
    pub now: Timestamp,
}

impl Scope {
    pub fn limits(&self) -> &Limits {
        &self.services.limits
    }
}

impl Call {
    /// Runs a query on one snapshot.
    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Db, &Scope) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let _turn = self.turn().await?;
        let scope = self.scope();
        self.services().store.read(move |db| query(db, &scope)).await
    }

    /// Commits a change, if the caller's token and key still hold when it is applied.
    pub async fn commit<T: serde::Serialize + Send + 'static>(
        &self,
        change: impl Fn(&mut Tx<'_>, &Scope) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let claim = self.claim.clone();
        self.commit_apart(move |tx, cx| {
            let answer = change(tx, cx)?;
            claim.iter().try_for_each(|claim| claim.record(tx, &answer)).map(|()| answer)
        })
        .await
    }

    /// The same for a step whose outcome is not the call's answer, and so is not kept for retries.
    pub async fn commit_apart<T: Send + 'static>(
        &self,
        change: impl Fn(&mut Tx<'_>, &Scope) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        if !self.is_counted {
            self.platform.changes.spend(&self.caller, false, self.now()).await?;
        }
        let (authority, scope) = (self.authority(), self.scope());
        self.services()
            .store
            .commit(move |tx| authority.exercise(tx, |tx| change(tx, &scope)))
            .await
    }

    /// For an operation that only Bots may call: the Bot, and its envelope.
    pub fn signer(&self) -> Result<(BotId, &Header)> {
        self.caller.as_bot().zip(self.envelope.as_ref()).ok_or_else(unauthorized)
    }

    pub fn authority(&self) -> Authority {
        Authority::of(&self.caller, self.envelope.as_ref())
    }

    fn scope(&self) -> Scope {
        let (base_url, services) = (self.base_url.clone(), self.platform.services.clone());
        Scope { caller: self.caller, actor: self.actor, base_url, services, now: self.now() }
    }
}
