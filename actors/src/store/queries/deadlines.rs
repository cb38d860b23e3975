//! Finding what has run out of time.

use super::{Card, Conversation, Grant, Owner, Relationship};
use crate::{
    policy::limits::HOUR,
    store::{
        Attachment, Db, Room, Tx,
        driver::prelude::*,
        schema::{
            attachments, cards, confirm_codes, conversations, file_links, grants, idempotency_keys,
            nonces, oauth_codes, owners, pip_nonces, relationships, rooms, tool_calls,
        },
    },
    wire::{error::Result, time::Timestamp},
};

/// A row whose deadline settles it.
#[derive(Debug)]
pub enum Due {
    Card(Card),
    Request(Relationship),
    Grant(Grant),
    Conversation(Conversation),
    Attachment(Attachment),
    /// A candidate's window runs out.
    Room(Room),
    /// The owner's quiet hours end.
    Quiet(Owner),
}

impl Db {
    /// The row with the earliest deadline, and that deadline.
    pub fn next_due(&mut self) -> Result<Option<(Timestamp, Due)>> {
        macro_rules! earliest {
            ($table:ident, $row:ident, $variant:path) => {
                ($table::table.filter($table::due_at.is_not_null()).order($table::due_at))
                    .select(($table::due_at.assume_not_null(), $row::as_select()))
                    .get_result::<(Timestamp, $row)>(&mut self.0)
                    .optional()?
                    .map(|(due, row)| (due, $variant(row)))
            };
        }
        let candidates = [
            earliest!(cards, Card, Due::Card),
            earliest!(relationships, Relationship, Due::Request),
            earliest!(grants, Grant, Due::Grant),
            earliest!(owners, Owner, Due::Quiet),
            earliest!(rooms, Room, Due::Room),
            earliest!(attachments, Attachment, Due::Attachment),
            earliest!(conversations, Conversation, Due::Conversation),
        ];
        Ok(candidates.into_iter().flatten().min_by_key(|(due, _)| *due))
    }
}

impl Tx<'_> {
    /// Deletes the nonces, codes, idempotency keys, file links and outside calls that no longer count.
    pub fn forget_lapsed(&mut self) -> Result<()> {
        let now = self.now();
        diesel::delete(nonces::table.filter(nonces::due_at.lt(now))).execute(self.write())?;
        diesel::delete(pip_nonces::table.filter(pip_nonces::due_at.lt(now)))
            .execute(self.write())?;
        let counted = tool_calls::card_id.is_null().and(tool_calls::created_at.lt(now - HOUR));
        diesel::delete(tool_calls::table.filter(counted)).execute(self.write())?;
        let codes = confirm_codes::table.filter(confirm_codes::due_at.lt(now));
        diesel::delete(codes).execute(self.write())?;
        diesel::delete(oauth_codes::table.filter(oauth_codes::due_at.lt(now)))
            .execute(self.write())?;
        let keys = idempotency_keys::table.filter(idempotency_keys::due_at.lt(now));
        diesel::delete(keys).execute(self.write())?;
        diesel::delete(file_links::table.filter(file_links::due_at.lt(now)))
            .execute(self.write())?;
        Ok(())
    }
}
