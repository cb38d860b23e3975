//! Sign-up codes.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::Obeyed;
use crate::{
    policy::limits::DAY,
    services::Services,
    store::{Db, SignUpCode},
    wire::{
        error::{Code, Result},
        fact::{Actor, Fact},
        id::SignUpCodeId,
        name,
        secret::{self, Secret},
        time::Timestamp,
    },
};

/// A sign-up code, without the code itself.
#[derive(Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
pub struct CodeView {
    pub code_id: SignUpCodeId,
    pub label: String,
    pub uses: i64,
    pub max_uses: i64,
    pub expires_at: Timestamp,
}

impl From<SignUpCode> for CodeView {
    fn from(SignUpCode { id, label, uses, max_uses, expires_at, .. }: SignUpCode) -> Self {
        Self { code_id: id, label, uses, max_uses, expires_at }
    }
}

pub(super) async fn make(
    services: &Services,
    label: String,
    uses: NonZeroU32,
    days: u16,
) -> Result<Obeyed> {
    let (code, now) = (Secret::legible(), services.clock.now());
    let row = SignUpCode {
        id: SignUpCodeId::new(now),
        fingerprint: secret::typed_fingerprint(code.expose()),
        label: name::one_line(&label, 60).unwrap_or_default(),
        uses: 0,
        max_uses: uses.get().into(),
        created_at: now,
        expires_at: now + DAY * days.into(),
    };
    let made = services.store.commit(move |tx| {
        let fact = Fact::SignUpCodeCreated { max_uses: row.max_uses, expires_at: row.expires_at };
        tx.insert(&row)?;
        tx.audit(Actor::Operator, row.id, &[], &fact).map(|()| row.clone().into())
    });
    Ok(Obeyed::Code { code, terms: made.await? })
}

pub(super) async fn list(services: &Services) -> Result<Obeyed> {
    let codes = services.store.read(Db::signup_codes).await?;
    Ok(Obeyed::Codes { codes: codes.into_iter().map(Into::into).collect() })
}

pub(super) async fn revoke(services: &Services, id: SignUpCodeId) -> Result<Obeyed> {
    let revoked = services.store.commit(move |tx| {
        tx.find(id)?
            .ok_or_else(|| Code::NotFound.because("there is no sign-up code with that id"))?;
        tx.delete_signup_code(id)?;
        tx.audit(Actor::Operator, id, &[], &Fact::SignUpCodeRevoked {})
    });
    revoked.await?;
    list(services).await
}
