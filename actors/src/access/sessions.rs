//! Turning a bearer token into a principal, mostly without asking the store.

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;
use parking_lot::Mutex;

use super::{Principal, suspended, unauthorized};
use crate::{
    policy::{
        limits::{DAY, Limits},
        oauth,
    },
    services::Services,
    store::{Commit, Observer, Token},
    wire::{
        error::{Code, Result},
        secret,
        status::TokenKind,
        time::Timestamp,
    },
};

/// How long a token is believed before it is read again, and its `last_used_at` moved.
const BELIEVED: Duration = Duration::from_mins(1);

const CAPACITY: u64 = 100_000;

/// The tokens in recent use, by fingerprint.
pub struct Sessions {
    recent: Cache<Vec<u8>, Session>,
    /// How many commits have revoked a token. A token read before one of them is not cached
    /// after it, or a revoked token could return to life.
    revocations: Mutex<u64>,
}

#[derive(Clone)]
struct Session {
    principal: Principal,
    audience: Option<Arc<str>>,
    believed_until: Timestamp,
}

impl Default for Sessions {
    fn default() -> Self {
        Self { recent: Cache::new(CAPACITY), revocations: Mutex::default() }
    }
}

impl Sessions {
    /// The holder of `token`. If it came to `/mcp`, `origin` is where that is.
    pub async fn authenticate(
        &self,
        services: &Services,
        token: &str,
        origin: Option<&str>,
    ) -> Result<Principal> {
        // Another node may have revoked it.
        services.store.settle().await?;
        let (fingerprint, now) = (secret::fingerprint(token), services.clock.now());
        let Session { principal, audience, .. } = match self.recent.get(&fingerprint) {
            Some(session) if now < session.believed_until => session,
            _ => Box::pin(self.load(services, fingerprint, now)).await?,
        };
        match audience {
            Some(audience)
                if !origin.is_some_and(|origin| oauth::is_resource_of(origin, &audience)) =>
            {
                Err(Code::Unauthorized
                    .because(format!("this token came by OAuth, and works only at {audience}")))
            }
            _ => Ok(principal),
        }
    }

    async fn load(
        &self,
        services: &Services,
        fingerprint: Vec<u8>,
        now: Timestamp,
    ) -> Result<Session> {
        let revocations = *self.revocations.lock();
        let token = services.store.read(move |db| db.token_with(&fingerprint)).await?;
        let is_live =
            |token: &Token| token.revoked_at.is_none() && !has_lapsed(token, &services.limits, now);
        let token = token.filter(is_live).ok_or_else(unauthorized)?;
        if token.suspended {
            return Err(suspended());
        }

        let principal = Principal::from(&token);
        let session = Session {
            principal,
            audience: token.audience.map(Into::into),
            believed_until: token.expires_at.unwrap_or(Timestamp::NEVER).min(now + BELIEVED),
        };
        // A store that cannot be written, as on a full disk, can still be read.
        let _ = services.store.commit(move |tx| tx.touch_token(principal.token)).await;
        let current = self.revocations.lock();
        if *current == revocations {
            self.recent.insert(token.fingerprint, session.clone());
        }
        Ok(session)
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

/// Whether `token` is a login that has gone unused for too long, or an OAuth token that needs a refresh.
pub fn has_lapsed(token: &Token, limits: &Limits, now: Timestamp) -> bool {
    let idle = now.since(token.last_used_at.unwrap_or(token.created_at));
    (token.kind == TokenKind::Login && idle >= DAY * limits.login_idle_days.get())
        || token.expires_at.is_some_and(|end| end <= now)
}
