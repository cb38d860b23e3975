//! Opening the envelope in which a Bot writes.

use serde_json::Value;

use crate::{
    access::Authority,
    bot::Verify,
    platform::Platform,
    store::{Party, Tx},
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
        record(tx, signer, kind, envelope_id.as_deref(), &refusal)?;
        Err(tx.keep(refusal.clone()))
    });
    record.await
}

/// Spends the nonce of a verified envelope whose operation was refused. The transaction may have
/// found a key revoked or a nonce spent that the Bot's actor did not know of.
pub(super) async fn refused(
    platform: &Platform,
    signer: Party,
    header: Header,
    authority: Authority,
    refusal: Error,
) -> Result<String> {
    let spent = platform.services.store.commit(move |tx| {
        authority.spend_nonce(tx)?;
        if matches!(refusal.code(), Code::InvalidSignature | Code::ReplayDetected) {
            record(tx, signer, header.kind, Some(&header.id), &refusal)?;
        }
        Err(tx.keep(refusal.clone()))
    });
    spent.await
}

fn record(
    tx: &mut Tx<'_>,
    signer: Party,
    kind: EnvelopeType,
    envelope_id: Option<&str>,
    refusal: &Error,
) -> Result<()> {
    // A message may quote the input, so the log gets only the name of the field.
    let reason = refusal.message().split(':').next().unwrap_or_default();
    let fact = Fact::SignatureRejected { code: refusal.code(), reason, kind, envelope_id };
    tx.audit(Actor::Bot(signer.bot), signer.bot, &[signer.owner], &fact)
}
