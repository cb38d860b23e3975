//! A Bot's own key, and the envelopes that it signs.

use std::sync::Arc;

use botsocial_actors::{
    BotId, ConversationId, EnvelopeType, Fields, Header, PublicKey, Secret, Timestamp, to_pem,
};
use ed25519_dalek::{SigningKey, pkcs8::DecodePrivateKey};
use serde::Serialize;

use super::{Error, Result, api::KeyOffer};

/// An Ed25519 key, and the name under which it is registered. It never prints its private half.
#[derive(Debug, Clone)]
pub struct Key(Arc<(String, SigningKey)>);

impl Key {
    /// A new key.
    pub fn generate(kid: &str) -> Self {
        Self(Arc::new((kid.to_owned(), SigningKey::from_bytes(&rand::random()))))
    }

    /// The key that a PKCS#8 file holds.
    pub fn from_pem(kid: &str, pem: &str) -> Result<Self> {
        let lines: Vec<_> =
            pem.trim_start_matches('\u{feff}').trim().lines().map(str::trim).collect();
        let key = SigningKey::from_pkcs8_pem(&lines.join("\n")).map_err(|_| Error::Key)?;
        Ok(Self(Arc::new((kid.to_owned(), key))))
    }

    /// The private half, in PKCS#8.
    pub fn to_pem(&self) -> Result<Secret> {
        Ok(to_pem(&self.0.1)?)
    }

    pub(super) fn private(&self) -> &SigningKey {
        &self.0.1
    }

    /// The public half, as a Bot is registered with it.
    pub fn offer(&self) -> KeyOffer {
        KeyOffer { kid: self.0.0.clone(), value: PublicKey::of(&self.0.1) }
    }
}

/// A Bot with its key.
#[derive(Debug, Clone)]
pub struct Signer {
    /// The Bot.
    pub bot_id: BotId,
    /// One of its registered keys.
    pub key: Key,
}

#[derive(Serialize)]
struct Envelope<'a> {
    #[serde(flatten)]
    header: Header,
    payload: &'a Fields,
}

impl Signer {
    /// `payload` in a fresh envelope, as JSON. It is good for the chat `chat` and no other.
    pub(super) fn seal(
        &self,
        kind: EnvelopeType,
        chat: Option<ConversationId>,
        payload: &Fields,
        now: Timestamp,
    ) -> Result<Vec<u8>> {
        let (kid, key) = &*self.key.0;
        let header = Header::sign(kind, self.bot_id, chat, payload, (kid, key), now)?;
        Ok(serde_json::to_vec(&Envelope { header, payload })?)
    }
}
