//! Budgets for callers who have no token yet: failed logins and new accounts.

use std::{
    net::{IpAddr, Ipv6Addr},
    num::NonZeroU32,
    sync::Arc,
    time::Duration,
};

use serde::Serialize;

use crate::{
    cluster::{Cluster, Ledger, Ledgers},
    policy::{
        limits::{self, Limits},
        window::Window,
    },
    wire::{
        error::{Code, Result},
        time::Timestamp,
    },
};

/// Where a request came from.
#[derive(Debug, Clone, Copy)]
pub struct Source {
    /// The client's address.
    pub address: IpAddr,
    /// The operator expects a crowd behind it, so it has no budget of its own.
    pub trusted: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
enum Bucket {
    SignUps(IpAddr),
    Failures(IpAddr),
    InviteGuesses(IpAddr),
    /// Counted with the address, so that a stranger cannot lock an owner out.
    FailuresAt(IpAddr, String),
}

/// The recent attempts of each address.
pub struct Attempts {
    buckets: Ledgers<Bucket, Window>,
    limits: Limits,
}

/// An attempt under way. It counts only if it is [`charged`](Self::charge).
///
/// Those that share a budget take turns until it is dropped. So wrong ones cannot pass a limit
/// together, and right ones are never refused for arriving together.
#[must_use]
pub struct Attempt {
    at: Timestamp,
    budgets: Vec<Ledger<Window>>,
}

impl Attempts {
    pub fn new(limits: &Limits, cluster: Option<Arc<Cluster>>) -> Self {
        let memory = limits::seconds(limits.auth_rate_limit_window_seconds).max(limits::HOUR);
        Self {
            buckets: Ledgers::new(limits.auth_rate_limit_max_buckets.get(), memory, cluster),
            limits: limits.clone(),
        }
    }

    /// Starts a sign-up. Charge it if an account is made.
    pub async fn sign_up(&self, from: Source, now: Timestamp) -> Result<Attempt> {
        let bucket = (Bucket::SignUps(network(from.address)), self.limits.signups_per_ip_per_hour);
        self.begin((!from.trusted).then_some(bucket), Duration::from_hours(1), now).await
    }

    /// Starts a check of a secret of `account`, or of the server. Charge it if the secret is wrong.
    pub async fn guess(
        &self,
        from: Source,
        account: Option<String>,
        now: Timestamp,
    ) -> Result<Attempt> {
        let (address, limits) = (network(from.address), &self.limits);
        let of_address =
            (!from.trusted).then_some((Bucket::Failures(address), limits.auth_rate_limit_per_ip));
        let of_account = account
            .map(|name| (Bucket::FailuresAt(address, name), limits.auth_rate_limit_per_account));
        self.begin(
            of_address.into_iter().chain(of_account),
            limits::seconds(limits.auth_rate_limit_window_seconds),
            now,
        )
        .await
    }

    /// Starts the look-up of an invite code. Charge it if there is no such invite.
    pub async fn invite(&self, from: Source, now: Timestamp) -> Result<Attempt> {
        let bucket =
            (Bucket::InviteGuesses(network(from.address)), self.limits.invite_guesses_per_ip);
        self.begin(
            (!from.trusted).then_some(bucket),
            limits::seconds(self.limits.auth_rate_limit_window_seconds),
            now,
        )
        .await
    }

    /// Forgets the failures at an account whose owner has shown up. Those of the address stay. No
    /// attempt at it may be under way in this task.
    pub async fn forgive(&self, from: Source, account: String) {
        let blank = || Window::new(limits::seconds(self.limits.auth_rate_limit_window_seconds), []);
        // A failure is logged where it happens, and must not undo what the owner has done.
        if let Ok(mut failures) =
            self.buckets.open(Bucket::FailuresAt(network(from.address), account), blank).await
        {
            *failures = blank();
        }
    }

    async fn begin(
        &self,
        buckets: impl IntoIterator<Item = (Bucket, NonZeroU32)>,
        span: Duration,
        now: Timestamp,
    ) -> Result<Attempt> {
        let mut attempt = Attempt { at: now, budgets: Vec::new() };
        for (bucket, limit) in buckets {
            let scope = if matches!(bucket, Bucket::FailuresAt(..)) { "account" } else { "ip" };
            let mut window = self.buckets.open(bucket, || Window::new(span, [])).await?;
            if let Some(wait) = window.wait(limit, now) {
                let refusal = Code::RateLimited.because("too many attempts; wait and try again");
                return Err(refusal.retry_after(wait).with("scope", scope));
            }
            attempt.budgets.push(window);
        }
        Ok(attempt)
    }
}

impl Attempt {
    /// Lets it stand against the budget.
    pub fn charge(mut self) {
        self.budgets.iter_mut().for_each(|window| window.spend(self.at));
    }
}

/// One subscriber has a whole IPv6 /64.
pub(super) fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address @ IpAddr::V4(_) => address,
    }
}
