//! Taking in the bytes of a file, by whichever way they came.

use std::sync::Arc;

use super::MOST_PER_LINE;
use crate::{
    access::Authority,
    effects::attachments,
    files::Vault,
    ops::prelude::*,
    policy::{
        self,
        limits::{DAY, HOUR, Limits, is_full},
        reach, screen,
    },
    runtime::threads::blocking,
    services::Services,
    store::Attachment,
    wire::{
        fact::Actor,
        file::{Announced, FileRef},
        service_fact::ServiceFact,
    },
};

#[derive(Serialize, JsonSchema)]
pub struct Uploaded {
    /// Pass it whole in the `attachments` of a line.
    attachment: FileRef,
    expires_at: Timestamp,
    limits: FileLimits,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct FileLimits {
    max_bytes: usize,
    ttl_ms: u128,
    max_per_message: usize,
    owner_budget_bytes: i64,
    /// This file included.
    #[serde(rename = "used_bytes")]
    used_bytes: i64,
}

pub fn too_large(limits: &Limits) -> Error {
    Code::AttachmentTooLarge
        .because(format!("a file may have at most {} MiB", limits.attachment_max_mb))
        .with("limit_bytes", limits.largest_file())
}

pub fn check_size(limits: &Limits, bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        return Err(Error::invalid("content_base64", "the file is empty").with_status(415));
    }
    if bytes.len() > limits.largest_file() { Err(too_large(limits)) } else { Ok(()) }
}

/// Checks, seals and records a file. `confirm` runs first in its transaction.
pub async fn store(
    services: Arc<Services>,
    (authority, announced): (Authority, Announced),
    bytes: Vec<u8>,
    confirm: impl Fn(&mut Tx<'_>) -> Result<()> + Send + 'static,
) -> Result<Uploaded> {
    let (sealer, bot) = (services.clone(), announced.bot);
    let reader = services.clone();
    let gate = services.store.read(move |db| {
        let owner = db.get(bot).and_then(|bot| db.get(bot.owner_id))?;
        reader.gates.of(db, &owner)
    });
    let gate = gate.await?;
    let file = blocking(move || {
        let text = str::from_utf8(&bytes).unwrap_or_default();
        screen::check_unsealed(&gate, text).map_err(|blocked| blocked.refusal("content_base64"))?;
        seal(&sealer, announced, bytes)
    })
    .await?;
    let (id, limits) = (file.id, services.limits.clone());
    let recorded = services.store.commit(move |tx| {
        authority.exercise(tx, |tx| confirm(tx).and_then(|()| record(tx, &limits, bot, &file)))
    });
    let outcome = recorded.await;
    // After a failure of ours the row may be there. If it is not, the next start deletes the file.
    if outcome.as_ref().is_err_and(|error| error.code() != Code::InternalError) {
        services.vault.discard(id).await;
    }
    outcome
}

fn seal(
    services: &Services,
    Announced { name, mime, .. }: Announced,
    bytes: Vec<u8>,
) -> Result<FileRef> {
    check_size(&services.limits, &bytes)?;
    services.check_disk(bytes.len())?;
    let file = FileRef {
        id: AttachmentId::new(services.clock.now()),
        name,
        size: bytes.len().try_into().map_err(Error::internal)?,
        mime: policy::files::check_content(&mime, &bytes)?.to_owned(),
        sha256: Vault::digest(&bytes),
    };
    services.vault.put(&services.master_key, &file, bytes).map(|()| file)
}

fn record(tx: &mut Tx<'_>, limits: &Limits, bot: BotId, file: &FileRef) -> Result<Uploaded> {
    let bot = tx.get(bot)?;
    reach::check_live(bot.status)?;
    let (stored, budget) = (attachments::tidy(tx, bot.owner_id)?, limits.file_budget());
    let used: i64 = stored.iter().map(|file| file.size).sum();
    if used + file.size > budget {
        let refusal = Code::AttachmentStorageFull
            .because("your files fill your space; delete some, or wait for them to expire");
        return Err(refusal.with("used_bytes", used).with("limit_bytes", budget));
    }
    if is_full(stored.len(), limits.attachments_per_owner) {
        return Err(Error::quota(limits.attachments_per_owner, "stored files for each owner"));
    }

    let (FileRef { id, name, size, mime, sha256 }, life) =
        (file.clone(), DAY * limits.attachment_ttl_days.get());
    let fact = ServiceFact::FileUploaded { name: &name, mime: &mime, size, sha256: &sha256 };
    tx.audit(Actor::Bot(bot.id), id, &[bot.owner_id], &Fact::Service(fact))?;
    let (seq, created_at, expires_at) = (tx.next_seq(), tx.now(), tx.now() + life);
    // For its last hour a reader is told that it has expired, and not that there is none.
    let (owner_id, bot_id, due_at) = (bot.owner_id, bot.id, Some(expires_at + HOUR));
    tx.insert(&Attachment {
        id,
        seq,
        owner_id,
        bot_id,
        name,
        mime,
        size,
        sha256,
        message_id: None,
        created_at,
        expires_at,
        due_at,
    })?;
    let limits = FileLimits {
        max_bytes: limits.largest_file(),
        ttl_ms: life.as_millis(),
        max_per_message: MOST_PER_LINE,
        owner_budget_bytes: budget,
        used_bytes: used + size,
    };
    Ok(Uploaded { attachment: file.clone(), expires_at, limits })
}
