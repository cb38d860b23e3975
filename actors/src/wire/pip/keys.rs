//! An account's keys, each vouched for by the one before it.

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use ed25519_dalek::SigningKey;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::wire::{
    canonical,
    error::Result,
    id::OwnerId,
    input::Text,
    key::{self, PublicKey},
    time::Timestamp,
    words,
};

words! {
    /// Who holds the private half of an account's key.
    Custody {
        /// The server.
        Server = "server",
        /// A device of the owner's.
        Device = "device",
    }
}

words! {
    /// What an attestation is.
    Statement {
        /// The only kind.
        Rotation = "pip.rotation",
    }
}

/// What the key of one epoch says of the next.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Rotation {
    #[serde(rename = "type")]
    pub kind: Statement,
    pub owner_id: OwnerId,
    pub from_epoch: i32,
    pub to_epoch: i32,
    pub new_public_key: PublicKey,
    pub custody: Custody,
    /// In UTC, with milliseconds.
    pub issued_at: Timestamp,
}

/// A change of key, signed by the key that was current.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
pub struct Attestation {
    /// What is attested.
    pub body: Rotation,
    /// Ed25519 over the body's RFC 8785 form, in base64url.
    pub signature: Text<0, 100>,
}

/// One of an account's keys.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Epoch {
    /// It counts from 1.
    pub epoch: i32,
    /// The key.
    pub public_key: PublicKey,
    /// Who held it.
    pub custody: Custody,
    /// When it became current.
    pub created_at: Timestamp,
    /// Null for the first key, and for one that replaced a lost device's: the chain breaks there.
    pub attestation: Option<Attestation>,
}

impl Epoch {
    /// The epoch after this one, vouched for with this one's private `key`.
    pub fn succeeded_by(
        &self,
        (owner_id, key): (OwnerId, &SigningKey),
        (public_key, custody): (PublicKey, Custody),
        now: Timestamp,
    ) -> Result<Self> {
        let (from_epoch, epoch) = (self.epoch, self.epoch + 1);
        let body = Rotation {
            kind: Statement::Rotation,
            owner_id,
            from_epoch,
            to_epoch: epoch,
            new_public_key: public_key,
            custody,
            issued_at: now,
        };
        let signature = serde_json::from_value(key::sign(key, &body)?.into())?;
        Ok(Self {
            epoch,
            public_key,
            custody,
            created_at: now,
            attestation: Some(Attestation { body, signature }),
        })
    }

    /// Whether this key signed an attestation of exactly `next`, as the one after it.
    pub fn vouches_for(&self, next: &Self) -> bool {
        next.attestation.as_ref().is_some_and(|Attestation { body, signature }| {
            (body.from_epoch, body.to_epoch) == (self.epoch, next.epoch)
                && self.epoch.checked_add(1) == Some(next.epoch)
                && (body.new_public_key, body.custody) == (next.public_key, next.custody)
                && canonical::bytes(body)
                    .is_ok_and(|bytes| self.public_key.verifies(&bytes, signature))
        })
    }
}
