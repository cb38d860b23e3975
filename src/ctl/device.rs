//! This machine as the device that holds its owner's key for babot/1.

use anyhow::{Result, anyhow};
use botsocial_actors::Clock;

use super::{output::Failure, session::Session};
use crate::client::{Device, Error, Key, PipContent, PipEnvelope, api};

const KID: &str = "device";

impl Session {
    /// A new key, which is saved beside the others before any server hears of it.
    pub fn new_device_key(&self) -> Result<Key> {
        let key = Key::generate(KID);
        let pem = key.to_pem()?;
        self.home.change_device_keys(self.me.owner_id, |keys| keys.push(pem))?;
        Ok(key)
    }

    /// Deletes every key but `current`, which the server has now taken.
    pub fn keep_device_key(&self, current: &Key) -> Result<()> {
        let pem = current.to_pem()?;
        self.home.change_device_keys(self.me.owner_id, |keys| *keys = vec![pem])
    }

    /// The owner's current key, if it is on this machine.
    pub async fn device(&self) -> Result<Option<Device>> {
        let (owner_id, saved) = (self.me.owner_id, self.home.device_keys(self.me.owner_id)?);
        if saved.is_empty() {
            return Ok(None);
        }
        let epoch = self.as_owner(&api::GetKeys {}).await?.into_inner().current;
        let mut keys = saved.iter().filter_map(|pem| Key::from_pem(KID, pem.expose()).ok());
        let key = keys.find(|key| key.offer().value == epoch.public_key);
        Ok(key.map(|key| Device { owner_id, epoch, key }))
    }

    pub async fn sign(&self, content: PipContent) -> Result<PipEnvelope> {
        let elsewhere = || {
            anyhow!(
                Failure::new("the owner's key is on another device")
                    .hint("do this there, or, if it is lost, run `botctl pip take-key --lost`")
            )
        };
        Ok(self.device().await?.ok_or_else(elsewhere)?.sign(content, Clock::system().now())?)
    }
}

/// What a call would have sent, if only the device's signature was missing.
pub fn unsigned(failure: &anyhow::Error) -> Option<PipContent> {
    failure.downcast_ref::<Error>()?.unsigned()
}
