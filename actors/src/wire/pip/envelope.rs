//! The signed envelope of babot/1.

use std::time::Duration;

use base64::Engine;
use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use ed25519_dalek::{Signer, SigningKey};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::wire::{
    canonical,
    envelope::is_name,
    error::{Code, Error, Result},
    json::{self, Fields},
    key::{BASE64URL, PublicKey},
    name::Handle,
    time::Timestamp,
};

const PROTOCOL: &str = "babot/1";
const VERSION: &str = "1.0.0";

/// How far an envelope's time may be from the receiver's.
pub const LIFE: Duration = Duration::from_mins(5);

/// A letter, signed with the key of its sender's owner.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
#[schemars(rename = "PipEnvelope")]
pub struct Envelope {
    /// Exactly as it was signed, with any fields of a later 1.x.
    #[schemars(with = "Body")]
    pub body: Fields,
    /// The SHA-256 of the body's RFC 8785 form, in lowercase hex.
    pub body_hash: String,
    /// Ed25519 over the 32 bytes of that hash, in base64url.
    pub signature: String,
    /// The key that made it.
    pub signer_public_key: String,
}

/// The known fields of an envelope's body.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PipBody")]
pub struct Body {
    /// Always `babot/1`.
    pub protocol: String,
    /// Any `1.x`.
    pub version: String,
    /// Its sender's name for it, used once.
    pub id: String,
    /// One of the twenty.
    pub capability: String,
    /// `@name`, or `@name@host` between servers.
    pub from: Handle,
    /// In the same form.
    pub to: Handle,
    /// The epoch of the key that signed.
    pub key_epoch: i32,
    /// Used once by that owner.
    pub nonce: String,
    /// Within five minutes of the receiver's clock.
    pub issued_at: Timestamp,
    /// The `id` of the request that it answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_reply_to: Option<String>,
    /// What the capability carries.
    pub payload: Fields,
}

/// What a letter says, and to whom.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Content {
    /// The envelope's `id`.
    pub id: String,
    /// One of the twenty.
    pub capability: String,
    /// The sender's address.
    pub from: Handle,
    /// The recipient's.
    pub to: Handle,
    /// The `id` of the request that it answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_reply_to: Option<String>,
    /// What the capability carries.
    pub payload: Fields,
}

impl Envelope {
    /// Signs `content` with a fresh nonce.
    pub fn stamp(
        content: Content,
        (key_epoch, key): (i32, &SigningKey),
        now: Timestamp,
    ) -> Result<Self> {
        let Content { id, capability, from, to, in_reply_to, payload } = content;
        let body = Body {
            protocol: PROTOCOL.to_owned(),
            version: VERSION.to_owned(),
            id,
            capability,
            from,
            to,
            key_epoch,
            nonce: BASE64URL.encode(rand::random::<[u8; 16]>()),
            issued_at: now,
            in_reply_to,
            payload,
        };
        let hash = canonical::hash(&body)?;
        Ok(Self {
            body: json::fields("body", serde_json::to_value(body)?)?,
            body_hash: hex::encode(hash),
            signature: BASE64URL.encode(key.sign(&hash).to_bytes()),
            signer_public_key: PublicKey::of(key).to_string(),
        })
    }

    /// The envelope that `value` is, and its body, if it is of this protocol and its hash holds.
    pub fn open(value: Value) -> Result<(Self, Body)> {
        let Value::Object(members) = value else {
            return Err(malformed("envelope: expected a JSON object"));
        };
        let envelope: Self = json::decode(&members, Code::MalformedEnvelope)?;
        let body = envelope.read()?;
        if envelope.body_hash != canonical::digest(&envelope.body)? {
            return Err(Code::HashMismatch.because(
                "body_hash: expected the lowercase hex SHA-256 of the body's RFC 8785 form",
            ));
        }
        Ok((envelope, body))
    }

    /// The known fields of its body.
    pub fn read(&self) -> Result<Body> {
        let body: Body = json::decode(&self.body, Code::MalformedEnvelope)?;
        let names = [
            ("id", Some(&body.id)),
            ("nonce", Some(&body.nonce)),
            ("in_reply_to", body.in_reply_to.as_ref()),
        ];
        if let Some((field, _)) =
            names.iter().find(|(_, name)| !name.is_none_or(|name| is_name(name)))
        {
            return Err(malformed(format!(
                "{field}: expected 1 to 128 ASCII characters, with no space, < or >"
            )));
        }
        let minor = body
            .version
            .strip_prefix("1.")
            .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        if body.protocol != PROTOCOL || minor.is_none() {
            return Err(Code::UnsupportedVersion
                .because(format!("this server speaks {PROTOCOL}, versions 1.x")));
        }
        Ok(body)
    }

    /// Checks that it was signed with `key`, which is that of the epoch `epoch`.
    pub fn verify(&self, body: &Body, (epoch, key): (i32, &PublicKey)) -> Result<()> {
        if body.key_epoch != epoch
            || !self.signer_public_key.parse().is_ok_and(|named: PublicKey| named == *key)
        {
            return Err(key_mismatch());
        }
        if !key.verifies(&canonical::hash(&self.body)?, &self.signature) {
            return Err(Code::BadSignature
                .because("signature: sign the 32 bytes of body_hash, with Ed25519"));
        }
        Ok(())
    }
}

impl Body {
    /// Refuses one that is too old, or too far ahead.
    pub fn check_fresh(&self, now: Timestamp) -> Result<()> {
        if self.issued_at < now - LIFE || self.issued_at > now + LIFE {
            return Err(
                Code::EnvelopeExpired.because("issued_at: it must be within five minutes of now")
            );
        }
        Ok(())
    }
}

pub fn key_mismatch() -> Error {
    Code::SignerKeyMismatch
        .because("signer_public_key and key_epoch must be the sender's current ones")
}

fn malformed(message: impl Into<std::borrow::Cow<'static, str>>) -> Error {
    Code::MalformedEnvelope.because(message)
}
