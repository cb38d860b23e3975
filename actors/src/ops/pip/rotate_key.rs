use super::get_keys::Keys;
use crate::{
    effects::pip::keys::advance,
    ops::prelude::*,
    pip::keys,
    policy::limits::DAY,
    store::AccountKey,
    wire::{
        input::Object,
        pip::{
            envelope::LIFE,
            keys::{Attestation, Custody, Epoch},
        },
    },
};

/// How often an owner may change their key in a day. Friends keep every one.
const MOST_CHANGES: u32 = 10;

/// Moves on to the owner's next key for babot/1. Under device custody it takes the device's attestation
/// of its new key.
#[derive(Deserialize, JsonSchema)]
pub struct RotateKey {
    attestation: Option<Object<Attestation>>,
}

/// The key that `attestation` brings in after `current`, if that key has just signed it.
pub fn attested(
    current: &AccountKey,
    attestation: Attestation,
    now: Timestamp,
) -> Result<AccountKey> {
    let body = attestation.body.clone();
    let next = Epoch {
        epoch: body.to_epoch,
        public_key: body.new_public_key,
        custody: Custody::Device,
        created_at: now,
        attestation: Some(attestation),
    };
    let is_timely = (now - LIFE..=now + LIFE).contains(&body.issued_at);
    if body.owner_id == current.owner_id
        && is_timely
        && Epoch::from(current.clone()).vouches_for(&next)
    {
        Ok(AccountKey::public(current.owner_id, next))
    } else {
        Err(Code::BadSignature.because(
            "attestation: have the current key sign one for this owner, the next epoch, device custody and now",
        ))
    }
}

/// Makes `next` the owner's key, within the day's budget.
pub fn change(tx: &mut Tx<'_>, cx: &Scope, next: &AccountKey) -> Result<Keys> {
    let recent = tx.account_keys(next.owner_id, MOST_CHANGES)?;
    if let Some(oldest) = recent
        .first()
        .filter(|oldest| recent.len() == MOST_CHANGES as usize && oldest.created_at + DAY > cx.now)
    {
        let advice = format!("an owner may have {MOST_CHANGES} new keys a day; try again later");
        return Err(Code::RateLimited
            .because(advice)
            .retry_after((oldest.created_at + DAY).since(cx.now)));
    }
    advance(tx, next.epoch - 1, next, cx.actor)?;
    Keys::load(tx, next.owner_id)
}

impl Operation for RotateKey {
    const SPEC: Spec = Spec::named("rotate_pip_key").post("/v1/pip/keys/rotate", 200);
    type Context = Call;
    type Output = Keys;

    async fn run(self, cx: &Call) -> Result<Keys> {
        let current = cx.read(|db, cx| db.account_key(cx.caller.owner)).await?;
        let next = match self.attestation.filter(|_| current.custody == Custody::Device) {
            Some(Object(attestation)) => attested(&current, attestation, cx.now())?,
            None => keys::next(&cx.services().master_key, &current, None, cx.now())?,
        };
        cx.commit(move |tx, cx| change(tx, cx, &next)).await
    }
}
