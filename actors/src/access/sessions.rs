//! Turning a bearer token into a principal, mostly without asking the store.

use std::time::Duration;

use moka::sync::Cache;
use parking_lot::Mutex;

use super::{Principal, suspended, unauthorized};
use crate::{
    policy::limits::{DAY, Limits},
    services::Services,
    store::{Commit, Observer, Token},
    wire::{error::Result, secret, status::TokenKind, time::Timestamp},
};

/// How long a token is believed before it is read again, and its `last_used_at` moved.
const BELIEVED: Duration = Duration::from_mins(1);

const CAPACITY: u64 = 100_000;

/// The tokens in recent use, by fingerprint.
pub struct Sessions {
    recent: Cache<Vec<u8>, (Principal, Timestamp)>,
    /// How many commits have revoked a token. A token read before one of them is not cached
    /// after it, or a revoked token could return to life.
    revocations: Mutex<u64>,
}

impl Default for Sessions {
    fn default() -> Self {
        Self { recent: Cache::new(CAPACITY), revocations: Mutex::default() }
    }
}

impl Sessions {
    /// The holder of `token`.
    pub async fn authenticate(&self, services: &Services, token: &str) -> Result<Principal> {
        // Another node may have revoked it.
        services.store.settle().await?;
        let (fingerprint, now) = (secret::fingerprint(token), services.clock.now());
        match self.recent.get(&fingerprint) {
            Some((principal, read_at)) if now < read_at + BELIEVED => Ok(principal),
            _ => Box::pin(self.load(services, fingerprint, now)).await,
        }
    }

    async fn load(
        &self,
        services: &Services,
        fingerprint: Vec<u8>,
        now: Timestamp,
    ) -> Result<Principal> {
        let revocations = *self.revocations.lock();
        let token = services.store.read(move |db| db.token_with(&fingerprint)).await?;
        let is_live =
            |token: &Token| token.revoked_at.is_none() && !has_lapsed(token, &services.limits, now);
        let token = token.filter(is_live).ok_or_else(unauthorized)?;
        if token.suspended {
            return Err(suspended());
        }

        let principal = Principal::from(&token);
        // A store that cannot be written, as on a full disk, can still be read.
        let _ = services.store.commit(move |tx| tx.touch_token(principal.token)).await;
        let current = self.revocations.lock();
        if *current == revocations {
            self.recent.insert(token.fingerprint, (principal, now));
        }
        Ok(principal)
    }
}

impl Observer for Sessions {
    fn committed(&self, commit: &Commit) {
        for token in &commit.revoked {
            let mut revocations = self.revocations.lock();
            *revocations += 1;
            self.recent.invalidate(&token.fingerprint);
        }
    }

    fn missed(&self) {
        let mut revocations = self.revocations.lock();
        *revocations += 1;
        self.recent.invalidate_all();
    }
}

/// Whether `token` is a login that has gone unused for too long. No other kind lapses.
pub fn has_lapsed(token: &Token, limits: &Limits, now: Timestamp) -> bool {
    let idle = now.since(token.last_used_at.unwrap_or(token.created_at));
    token.kind == TokenKind::Login && idle >= DAY * limits.login_idle_days.get()
}
