use super::{
    get_keys::Keys,
    rotate_key::{attested, change},
};
use crate::{
    ops::{
        accounts::password::{self, Proven},
        prelude::*,
    },
    pip::keys,
    store::AccountKey,
    wire::{
        input::Object,
        key::PublicKey,
        pip::keys::{Attestation, Custody, Epoch},
        secret::{self, Secret},
    },
};

/// Moves the owner's key for babot/1 to a device, for good, and erases the server's. From one device to
/// the next it takes an attestation or, if the old one is lost, a recovery code. Friends are then told
/// that the chain broke.
#[derive(Deserialize, JsonSchema)]
pub struct MoveCustody {
    password: Secret,
    /// The 32 raw bytes of the device's Ed25519 key, in base64url.
    new_public_key: String,
    /// By the device that holds the current key.
    attestation: Option<Object<Attestation>>,
    /// In its place, if that device is lost.
    recovery_code: Option<Secret>,
}

impl Operation for MoveCustody {
    const SPEC: Spec = Spec::named("move_pip_custody").post("/v1/pip/keys/custody", 200);
    type Context = Call;
    type Output = Keys;

    async fn run(self, cx: &Call) -> Result<Keys> {
        let public_key = self.new_public_key.parse::<PublicKey>().map_err(|_| {
            Code::InvalidPublicKey.because(
                "new_public_key: give the 32 raw bytes of an Ed25519 public key, in base64url",
            )
        })?;
        let proven = Proven::caller(cx, &self.password).await?;
        let (current, now) = (cx.read(|db, cx| db.account_key(cx.caller.owner)).await?, cx.now());
        let (next, code) = match (current.custody, self.attestation, self.recovery_code) {
            (Custody::Server, ..) => {
                (keys::next(&cx.services().master_key, &current, Some(public_key), now)?, None)
            }
            (_, Some(Object(attestation)), _) => (attested(&current, attestation, now)?, None),
            (_, None, Some(code)) => {
                let (epoch, custody) = (current.epoch + 1, Custody::Device);
                let next = Epoch { epoch, public_key, custody, created_at: now, attestation: None };
                (
                    AccountKey::public(current.owner_id, next),
                    Some(secret::typed_fingerprint(code.expose())),
                )
            }
            (_, None, None) => {
                return Err(Error::invalid(
                    "attestation",
                    "give the current device's, or a recovery_code if it is lost",
                ));
            }
        };
        if next.public_key != public_key {
            return Err(Error::invalid(
                "new_public_key",
                "give the one that the attestation names",
            ));
        }
        let moved = cx.commit(move |tx, cx| {
            let owner = proven.owner(tx)?;
            // An assistant has seen that password, and there are no recovery codes yet.
            if owner.password_provisional {
                return Err(Code::InvalidState.because("replace the provisional password first"));
            }
            if code.as_ref().map(|code| tx.spend_recovery_code(owner.id, code)).transpose()?
                == Some(false)
            {
                return Err(password::wrong());
            }
            change(tx, cx, &next)
        });
        let keys = moved.await?;
        if current.custody == Custody::Server {
            cx.services().store.empty_journal().await?;
        }
        Ok(keys)
    }
}
