//! The life of a file. It serves one line, and its clock runs from its upload.

use crate::{
    policy::limits::HOUR,
    store::{Attachment, Db, Message, Tx},
    wire::{
        error::{Code, Error, Result},
        fact::{Actor, Fact},
        file::FileRef,
        id::{AttachmentId, BotId, OwnerId},
        service_fact::ServiceFact,
        status::MessageStatus,
        time::Timestamp,
    },
};

/// The refusal of a file that is unknown, deleted, or not the caller's to use. They look alike.
pub fn unknown() -> Error {
    Code::AttachmentNotFound.because("there is no such file for you; it may have expired")
}

pub fn check_fresh(file: &Attachment, now: Timestamp) -> Result<()> {
    if file.expires_at <= now {
        return Err(
            Code::AttachmentExpired.because("the file has expired; it must be uploaded again")
        );
    }
    Ok(())
}

/// The file `id`, if `bot` may put it on a new line.
pub fn spare(db: &mut Db, bot: BotId, id: AttachmentId, now: Timestamp) -> Result<Attachment> {
    let file = db.find(id)?.filter(|file| file.bot_id == bot).ok_or_else(unknown)?;
    check_fresh(&file, now)?;
    if file.message_id.is_some() {
        return Err(
            Code::AttachmentInUse.because("attachments: a file serves one line; upload it again")
        );
    }
    Ok(file)
}

/// Gives a new line its files.
pub fn bind(tx: &mut Tx<'_>, message: &Message) -> Result<()> {
    for FileRef { id, .. } in &message.payload.attachments {
        let now = tx.now();
        let file = spare(tx, message.sender_bot, *id, now)?;
        tx.update(&Attachment { message_id: Some(message.id), ..file })?;
    }
    Ok(())
}

/// Refuses a held line whose files can no longer be had.
pub fn check_deliverable(db: &mut Db, message: &Message, now: Timestamp) -> Result<()> {
    message
        .payload
        .attachments
        .iter()
        .try_for_each(|file| check_fresh(&db.find(file.id)?.ok_or_else(unknown)?, now))
}

/// Frees the files of a line that will never be delivered.
pub fn free(tx: &mut Tx<'_>, message: &Message) -> Result<()> {
    for FileRef { id, .. } in &message.payload.attachments {
        if let Some(file) = tx.find(*id)? {
            tx.update(&Attachment { message_id: None, ..file })?;
        }
    }
    Ok(())
}

/// The owners who know of `file`, or `None` while a card shows it.
pub fn settled_readers(db: &mut Db, file: &Attachment) -> Result<Option<Vec<OwnerId>>> {
    match file.message_id.map(|id| db.get(id)).transpose()? {
        Some(line) if line.status == MessageStatus::PendingApproval => Ok(None),
        Some(line) => Ok(Some(db.get(line.conversation_id)?.owners())),
        None => Ok(Some(vec![file.owner_id])),
    }
}

/// Deletes an expired file. One that a card still shows is looked at again later.
pub fn expire(tx: &mut Tx<'_>, file: Attachment) -> Result<()> {
    let Some(readers) = settled_readers(tx, &file)? else {
        return tx.update(&Attachment { due_at: Some(tx.now() + HOUR), ..file });
    };
    let Attachment { id, ref name, size, ref sha256, message_id, .. } = file;
    tx.audit(
        Actor::Platform,
        id,
        &readers,
        &Fact::Service(ServiceFact::FileExpired { name, size, sha256, message_id }),
    )?;
    tx.delete_attachment(id)
}

/// An owner's files, newest first, once those that have expired are deleted.
pub fn tidy(tx: &mut Tx<'_>, owner: OwnerId) -> Result<Vec<Attachment>> {
    let mut kept = Vec::new();
    for file in tx.attachments_of(owner)? {
        if file.expires_at <= tx.now() && settled_readers(tx, &file)?.is_some() {
            expire(tx, file)?;
        } else {
            kept.push(file);
        }
    }
    Ok(kept)
}
