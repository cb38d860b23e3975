//! A device that holds its owner's key for babot/1.

use botsocial_actors::{Attestation, Custody, Epoch, OwnerId, PipContent, PipEnvelope, Timestamp};

use super::{Code, Error, Key, Result};

/// An owner's current key, with its private half.
#[derive(Debug, Clone)]
pub struct Device {
    /// Whose it is.
    pub owner_id: OwnerId,
    /// What the server calls `current`.
    pub epoch: Epoch,
    /// Its private half.
    pub key: Key,
}

impl Device {
    /// Signs `content`. It must be sent within five minutes of `now`.
    pub fn sign(&self, content: PipContent, now: Timestamp) -> Result<PipEnvelope> {
        Ok(PipEnvelope::stamp(content, (self.epoch.epoch, self.key.private()), now)?)
    }

    /// Vouches for `next` as the key after this one.
    pub fn attest(&self, next: &Key, now: Timestamp) -> Result<Option<Attestation>> {
        let next = (next.offer().value, Custody::Device);
        Ok(self.epoch.succeeded_by((self.owner_id, self.key.private()), next, now)?.attestation)
    }
}

impl Error {
    /// What a call would have sent, if it was refused only because a device must sign that.
    pub fn unsigned(&self) -> Option<PipContent> {
        let refusal = self.refusal().filter(|_| self.is(Code::DeviceCustody))?;
        serde_json::from_value(refusal.extra.get("unsigned")?.clone()).ok()
    }
}
