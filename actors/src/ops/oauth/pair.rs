//! An access token, and the refresh token that comes with it.
//!
//! Both are derived from a stored salt and the secret that was spent on them. So whoever repeats a
//! refresh can be given the same answer, though neither token is stored.

use base64::Engine;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::{
    ops::prelude::*,
    policy::limits::{self, Limits},
    store::{RefreshChain, Token},
    wire::{
        key::BASE64URL,
        secret::{self, Secret},
    },
};

/// Every owner's token begins so, and the screen keeps such text from leaving.
const PREFIX: &str = "otk_";

#[derive(Serialize, JsonSchema)]
pub struct Pair {
    access_token: Secret,
    token_type: &'static str,
    expires_in: u64,
    refresh_token: Secret,
}

/// What all the refresh tokens of one connector begin with.
pub struct Family(Secret);

impl Family {
    pub fn random() -> Self {
        Self(Secret::random::<32>(PREFIX))
    }

    pub fn of(refresh_token: &Secret) -> Option<Self> {
        refresh_token.expose().split_once('.').map(|(family, _)| Self(family.to_owned().into()))
    }

    pub fn chain(&self, db: &mut Db) -> Result<Option<RefreshChain>> {
        db.refresh_chain(&secret::fingerprint(self.0.expose()))
    }

    /// The pair that `spent` and `salt` give.
    pub fn derive(&self, spent: &Secret, salt: &[u8], lasts: std::time::Duration) -> Result<Pair> {
        let keyed = Hmac::<Sha256>::new_from_slice(salt).map_err(Error::internal)?;
        let [access, refresh] = ["access", "refresh"].map(|purpose| {
            let digest =
                keyed.clone().chain_update(purpose).chain_update(spent.expose()).finalize();
            BASE64URL.encode(digest.into_bytes())
        });
        Ok(Pair {
            access_token: format!("{PREFIX}{access}").into(),
            token_type: "Bearer",
            expires_in: lasts.as_secs(),
            refresh_token: format!("{}.{refresh}", self.0.expose()).into(),
        })
    }

    /// Gives `token` a new pair in exchange for `spent`, and ends the pair that it had.
    pub fn renew(
        &self,
        tx: &mut Tx<'_>,
        limits: &Limits,
        (token, client_id): (Token, String),
        spent: &Secret,
    ) -> Result<Pair> {
        let (salt, lasts) =
            (rand::random::<[u8; 32]>(), limits::seconds(limits.oauth_access_seconds));
        let (pair, now) = (self.derive(spent, &salt, lasts)?, tx.now());
        tx.save_refresh_chain(&RefreshChain {
            token_id: token.id,
            client_id,
            family: secret::fingerprint(self.0.expose()),
            latest: secret::fingerprint(pair.refresh_token.expose()),
            previous: secret::fingerprint(spent.expose()),
            salt: salt.into(),
            renewed_at: now,
        })?;
        tx.rekey_token(token, secret::fingerprint(pair.access_token.expose()), now + lasts)?;
        Ok(pair)
    }
}
