//! Checking passwords, setting them, and the recovery codes that stand in for them.

use crate::{
    custody::Passwords,
    ops::prelude::*,
    store::Owner,
    wire::secret::{self, Secret},
};

const RECOVERY_CODES: usize = 10;

pub fn wrong() -> Error {
    Code::InvalidCredentials.because("the username, password or recovery code is wrong")
}

/// An owner whose password has been checked.
pub struct Proven(Owner);

impl Proven {
    /// The account called `username_key`, if `password` is its own. A wrong guess is counted.
    pub async fn by_name(cx: &Visit, username_key: String, password: &Secret) -> Result<Self> {
        let attempt =
            cx.platform.attempts.guess(cx.source, Some(username_key.clone()), cx.now()).await?;
        let owner = cx.services().store.read(move |db| db.owner_named(&username_key)).await?;
        let is_right = cx
            .services()
            .passwords
            .verify(password, owner.as_ref().map(|owner| &*owner.password_hash))
            .await?;
        let Some(owner) = owner.filter(|_| is_right) else {
            attempt.charge();
            return Err(wrong());
        };
        drop(attempt);
        cx.platform.attempts.forgive(cx.source, owner.username_key.clone()).await;
        Ok(Self(owner))
    }

    /// The caller's account, if `password` is its own.
    pub async fn caller(cx: &Call, password: &Secret) -> Result<Self> {
        let owner = cx.read(|db, cx| db.get(cx.caller.owner)).await?;
        Self::by_name(cx, owner.username_key, password).await
    }

    /// The account as it is now, unless its password has changed since it was checked.
    pub fn owner(&self, db: &mut Db) -> Result<Owner> {
        Some(db.get(self.0.id)?)
            .filter(|now| now.password_hash == self.0.password_hash)
            .ok_or_else(wrong)
    }
}

/// The hash of the acceptable password in `new_password`.
pub async fn hash_new(cx: &Visit, password: &Secret) -> Result<String> {
    Passwords::check("new_password", password)?;
    cx.services().passwords.hash(password).await
}

/// Gives an owner new recovery codes in place of any earlier ones.
pub fn replace_recovery_codes(tx: &mut Tx<'_>, owner: OwnerId) -> Result<Vec<Secret>> {
    let codes: Vec<_> = std::iter::repeat_with(Secret::legible).take(RECOVERY_CODES).collect();
    let fingerprints = codes.iter().map(|code| secret::typed_fingerprint(code.expose()));
    tx.replace_recovery_codes(owner, &fingerprints.collect::<Vec<_>>())?;
    Ok(codes)
}
