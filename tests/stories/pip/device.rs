//! A device that holds an owner's key.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use ed25519_dalek::{Signature, Signer as _, SigningKey, VerifyingKey};
use sha2::{Digest, Sha256};

use super::task;
use crate::kit::*;

/// The password that replaces the provisional one.
pub const OWN_PASSWORD: &str = "of my own choice";

pub struct Device {
    key: SigningKey,
    pub epoch: u8,
}

impl Device {
    pub fn of_epoch(epoch: u8) -> Self {
        Self { key: SigningKey::from_bytes(&[epoch; 32]), epoch }
    }

    /// Moves the first key of `owner` to a device. Returns their recovery codes too.
    pub async fn take_over(owner: &Person) -> (Self, Value) {
        let change = json!({ "current_password": PASSWORD, "new_password": OWN_PASSWORD });
        let codes = owner.login.post("/v1/me/password", change).await.ok()["recovery_codes"].take();
        let device = Self::of_epoch(2);
        device.claim(owner, json!({})).await.ok();
        (device, codes)
    }

    /// Asks for custody, with these fields beside the password and the key.
    pub async fn claim(&self, owner: &Person, mut fields: Value) -> Answer {
        fields["new_public_key"] = self.public_key().into();
        fields.as_object_mut().unwrap().entry("password").or_insert(OWN_PASSWORD.into());
        owner.login.post("/v1/pip/keys/custody", fields).await
    }

    pub fn public_key(&self) -> String {
        URL_SAFE_NO_PAD.encode(self.key.verifying_key())
    }

    fn sign(&self, bytes: &[u8]) -> String {
        URL_SAFE_NO_PAD.encode(self.key.sign(bytes).to_bytes())
    }

    /// The envelope of a task for Bob from Alice, with `changes` made before it is signed.
    pub fn seal(&self, world: &World, changes: &Value) -> Value {
        let mut body = json!({
            "protocol": "babot/1", "version": "1.0.0", "id": "first", "capability": "task.delegate",
            "from": "@alice.bot", "to": "@bob.bot", "key_epoch": self.epoch,
            "nonce": "first", "issued_at": world.now(), "payload": task(),
        });
        body.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let hash = Sha256::digest(serde_jcs::to_vec(&body).unwrap());
        json!({ "body": body, "body_hash": hex::encode(hash), "signature": self.sign(&hash), "signer_public_key": self.public_key() })
    }

    pub fn attest(&self, world: &World, owner: &Person, next: &Self) -> Value {
        let body = json!({
            "type": "pip.rotation", "owner_id": owner.owner_id, "from_epoch": next.epoch - 1, "to_epoch": next.epoch,
            "new_public_key": next.public_key(), "custody": "device", "issued_at": world.now(),
        });
        json!({ "signature": self.sign(&serde_jcs::to_vec(&body).unwrap()), "body": body })
    }
}

pub async fn hand_in(owner: &Person, envelope: &Value) -> Answer {
    owner.login.post("/v1/pip/send", json!({ "envelope": envelope })).await
}

/// For each key in `history` but the first, whether the one before it vouches for it.
pub fn links(history: &Value) -> Vec<bool> {
    let bytes = |text: &Value| URL_SAFE_NO_PAD.decode(text.str()).unwrap();
    let holds = |pair: &[Value]| {
        let (key, attestation) = (bytes(&pair[0]["public_key"]), &pair[1]["attestation"]);
        attestation["body"]["new_public_key"] == pair[1]["public_key"] && {
            let signature = Signature::from_slice(&bytes(&attestation["signature"])).unwrap();
            let signed = serde_jcs::to_vec(&attestation["body"]).unwrap();
            VerifyingKey::try_from(&key[..]).unwrap().verify_strict(&signed, &signature).is_ok()
        }
    };
    history.list().windows(2).map(holds).collect()
}
