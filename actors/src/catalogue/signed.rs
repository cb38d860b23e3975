//! Opening the envelope in which a Bot writes.

use serde_json::Value;

use crate::{
    bot::Verify,
    platform::Platform,
    store::Party,
    wire::{
        envelope::{EnvelopeType, Header, Unverified},
        error::{Code, Error, Result},
        fact::{Actor, Fact},
    },
};

/// The header and payload of `body`, if it is a fresh envelope of this type that `signer` signed.
/// Any other is recorded in the audit log.
pub(super) async fn open(
    platform: &Platform,
    signer: Party,
    kind: EnvelopeType,
    body: &[u8],
) -> Result<(Header, Value)> {
    let (envelope, payload) = match Unverified::parse(body, kind) {
        Ok(parts) => parts,
        Err(refusal) => return reject(platform, signer, kind, None, refusal).await,
    };
    let id = envelope.header.id.clone();
    match platform.bots.ask(signer.bot, Verify(envelope)).await {
        Ok(header) => Ok((header, payload)),
        Err(busy)
            if matches!(
                busy.code(),
                Code::RateLimited | Code::Overloaded | Code::InternalError
            ) =>
        {
            Err(busy)
        }
        Err(refusal) => reject(platform, signer, kind, Some(id), refusal).await,
    }
}

async fn reject<T: Send + 'static>(
    platform: &Platform,
    signer: Party,
    kind: EnvelopeType,
    envelope_id: Option<String>,
    refusal: Error,
) -> Result<T> {
    let record = platform.services.store.commit(move |tx| {
        // A message may quote the input, so the log gets only the name of the field.
        let reason = refusal.message().split(':').next().unwrap_or_default();
        let fact = Fact::SignatureRejected {
            code: refusal.code(),
            reason,
            kind,
            envelope_id: envelope_id.as_deref(),
        };
        tx.audit(Actor::Bot(signer.bot), signer.bot, &[signer.owner], &fact)?;
        Err(tx.keep(refusal.clone()))
    });
    record.await
}
