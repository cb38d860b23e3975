//! Checking an envelope that a Bot signed with its own key.

use serde::{Deserialize, Serialize};

use super::BotActor;
use crate::{
    access::NONCE_MEMORY,
    policy::reach,
    runtime::directory::{Answer, Request},
    wire::{
        envelope::{Header, Unverified},
        error::{Code, Result},
        id::BotId,
        key::PublicKey,
        time::Timestamp,
    },
};

/// Asks a Bot whether it signed this, lately and for the first time.
#[derive(Debug, Serialize, Deserialize)]
pub struct Verify(pub Unverified);

impl Request<BotActor> for Verify {
    type Reply = Header;

    async fn handle(self, bot: &mut BotActor) -> Result<Answer<Header>> {
        let Self(envelope) = self;
        let (header, now) = (&envelope.header, bot.around.services.clock.now());
        if BotId::parse(&header.from) != Some(bot.id) {
            return Err(Code::InvalidSignature.because("from: give the id of this token's Bot"));
        }
        if bot.key_for(header, now).is_err() {
            bot.refresh().await?;
        }
        envelope.verify(&bot.key_for(header, now)?)?;

        let is_recent = |at: Timestamp| at.since(now).max(now.since(at)) <= NONCE_MEMORY / 2;
        if !header.signed_at().is_some_and(is_recent) {
            let advice = format!("ts: give the time of signing, within 5 minutes of {now}");
            return Err(Code::ReplayDetected.because(advice));
        }
        bot.nonces.spend(&header.nonce, bot.around.services.limits.envelopes_per_bot, now)?;
        Ok(Answer::Now(envelope.header))
    }
}

impl BotActor {
    fn key_for(&self, header: &Header, now: Timestamp) -> Result<PublicKey> {
        reach::check_live(self.identity.status)?;
        let named = self.identity.keys.iter().find(|key| Some(&*key.kid) == header.kid());
        named.filter(|key| key.is_usable(now)).map(|key| key.public_key).ok_or_else(|| {
            Code::InvalidSignature.because("sig.kid: name a key of this Bot that is in force")
        })
    }
}
