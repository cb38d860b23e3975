//! What is known of uploaded files, and the links to them. Their bytes are not in the database.

use std::collections::HashSet;

use crate::{
    store::{
        Db, Errand, Party, Tx,
        driver::prelude::*,
        row::row,
        schema::{attachments, file_links as links},
    },
    wire::{
        error::Result,
        file::{FileRef, LinkPurpose},
        id::{AttachmentId, BotId, MessageId, OwnerId, Seq, TokenId},
        time::Timestamp,
    },
};

row! {
    /// An uploaded file.
    pub struct Attachment in attachments, due due_at {
        pub id: AttachmentId,
        pub seq: Seq,
        pub owner_id: OwnerId,
        pub bot_id: BotId,
        pub name: String,
        pub mime: String,
        pub size: i64,
        pub sha256: String,
        /// The one line that carries it, pending or delivered.
        pub message_id: Option<MessageId>,
        pub created_at: Timestamp,
        pub expires_at: Timestamp,
        /// When it is deleted, unless a card still shows it.
        pub due_at: Option<Timestamp>,
    }
}

impl Attachment {
    pub fn uploader(&self) -> Party {
        Party { bot: self.bot_id, owner: self.owner_id }
    }

    pub fn reference(&self) -> FileRef {
        let Self { id, name, size, mime, sha256, .. } = self.clone();
        FileRef { id, name, size, mime, sha256 }
    }
}

impl Db {
    /// An owner's files, newest first.
    pub fn attachments_of(&mut self, owner: OwnerId) -> Result<Vec<Attachment>> {
        let query = attachments::table
            .filter(attachments::owner_id.eq(owner))
            .order(attachments::seq.desc());
        Ok(query.select(Attachment::as_select()).load(&mut self.0)?)
    }

    pub fn attachments(&mut self) -> Result<Vec<Attachment>> {
        Ok(attachments::table.select(Attachment::as_select()).load(&mut self.0)?)
    }

    pub fn attachment_ids(&mut self) -> Result<HashSet<AttachmentId>> {
        let ids = attachments::table.select(attachments::id).load_iter(&mut self.0)?;
        Ok(ids.collect::<QueryResult<_>>()?)
    }

    /// The token behind a live link, and what the link is for.
    pub fn file_link(
        &mut self,
        fingerprint: &[u8],
        now: Timestamp,
    ) -> Result<Option<(TokenId, LinkPurpose)>> {
        let live = links::table.find(fingerprint).filter(links::due_at.gt(now));
        Ok(live.select((links::token_id, links::purpose)).get_result(&mut self.0).optional()?)
    }

    pub fn file_link_count(&mut self, token: TokenId, now: Timestamp) -> Result<i64> {
        let live = links::table.filter(links::token_id.eq(token).and(links::due_at.gt(now)));
        Ok(live.count().get_result(&mut self.0)?)
    }
}

impl Tx<'_> {
    /// Deletes the row, and has the bytes deleted once that has committed.
    pub fn delete_attachment(&mut self, id: AttachmentId) -> Result<()> {
        diesel::delete(attachments::table.find(id)).execute(self.write())?;
        self.send_on(Errand::Discard(id));
        Ok(())
    }

    pub fn insert_file_link(
        &mut self,
        fingerprint: &[u8],
        token: TokenId,
        purpose: &LinkPurpose,
        until: Timestamp,
    ) -> Result<()> {
        let row = (
            links::fingerprint.eq(fingerprint),
            links::token_id.eq(token),
            links::purpose.eq(purpose),
            links::due_at.eq(until),
        );
        diesel::insert_into(links::table).values(row).execute(self.write())?;
        Ok(())
    }

    pub fn delete_file_link(&mut self, fingerprint: &[u8]) -> Result<()> {
        diesel::delete(links::table.find(fingerprint)).execute(self.write())?;
        Ok(())
    }
}
