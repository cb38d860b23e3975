//! The credentials behind a write, checked again in its own transaction.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Principal, unauthorized};
use crate::{
    policy::reach,
    store::Tx,
    wire::{
        envelope::Header,
        error::{Code, Error, Result},
        id::{BotId, TokenId},
    },
};

/// How long a nonce is remembered: twice the clock skew that an envelope is allowed.
pub const NONCE_MEMORY: Duration = Duration::from_mins(10);

/// A token, and the signature that came with it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Authority {
    token: TokenId,
    signature: Option<Signature>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Signature {
    bot: BotId,
    kid: String,
    nonce: String,
}

impl Authority {
    /// That of `caller`, who may have signed a verified `envelope`.
    pub fn of(caller: &Principal, envelope: Option<&Header>) -> Self {
        let signature = caller.as_bot().zip(envelope).map(|(bot, envelope)| Signature {
            bot,
            kid: envelope.kid().unwrap_or_default().to_owned(),
            nonce: envelope.nonce.clone(),
        });
        Self { token: caller.token, signature }
    }

    /// Does `work` if the token and key still hold, and spends the nonce along with it.
    pub fn exercise<T>(
        &self,
        tx: &mut Tx<'_>,
        work: impl FnOnce(&mut Tx<'_>) -> Result<T>,
    ) -> Result<T> {
        let now = tx.now();
        if !tx.is_token_live(self.token)? {
            return Err(unauthorized());
        }
        let Some(Signature { bot, kid, nonce }) = &self.signature else {
            return work(tx);
        };
        reach::check_live(tx.bot_status(*bot)?)?;
        if !tx.is_key_usable(*bot, kid, now)? {
            return Err(Code::InvalidSignature.because("sig.kid: that key has been revoked"));
        }
        if tx.is_nonce_spent(*bot, nonce, now)? {
            return Err(replayed());
        }
        let value = work(tx)?;
        self.spend_nonce(tx)?;
        Ok(value)
    }

    /// Spends the nonce. A refused envelope must not succeed when it is sent again later.
    pub fn spend_nonce(&self, tx: &mut Tx<'_>) -> Result<()> {
        let until = tx.now() + NONCE_MEMORY;
        self.signature
            .iter()
            .try_for_each(|signed| tx.spend_nonce(signed.bot, &signed.nonce, until))
    }
}

/// The refusal of a nonce that is spent.
pub fn replayed() -> Error {
    Code::ReplayDetected.because("nonce: it has been used; sign again with a new one")
}
