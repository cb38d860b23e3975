//! The lines of chats, drafts included.

use diesel::prelude::*;

use super::{Page, Paged};
use crate::{
    store::{Db, row::row, schema::messages},
    wire::{
        envelope::Header,
        error::Result,
        id::{ApprovalId, BotId, ConversationId, MessageId, Seq},
        line::{Findings, Marks, Payload},
        status::MessageStatus,
        time::Timestamp,
    },
};

row! {
    /// A line, from its draft to its end.
    pub struct Message in messages {
        pub id: MessageId,
        #[diesel(skip_update)]
        pub seq: Seq,
        #[diesel(skip_update)]
        pub conversation_id: ConversationId,
        #[diesel(skip_update)]
        pub sender_bot: BotId,
        pub approval_id: ApprovalId,
        pub status: MessageStatus,
        /// What the Bot drafted.
        pub payload: Payload,
        /// The owner's version, if that is what was delivered.
        pub edited_payload: Option<Payload>,
        /// The signed header, while the line waits.
        pub envelope: Option<Header>,
        pub marks: Marks,
        pub findings: Findings,
        #[diesel(skip_update)]
        pub created_at: Timestamp,
        pub delivered_at: Option<Timestamp>,
        /// The recipient's home said that it could not hand the line to its Bot.
        pub reported: bool,
    }
}

impl Message {
    /// What was delivered, or else what was drafted.
    pub fn content(&self) -> &Payload {
        self.edited_payload.as_ref().unwrap_or(&self.payload)
    }
}

impl Db {
    /// A page of what `reader` may see of a chat: its own lines, and the peer's delivered ones.
    pub fn messages_for(
        &mut self,
        chat: ConversationId,
        reader: BotId,
        page: Page,
    ) -> Result<Paged<Message>> {
        let rows = messages::table
            .filter(messages::conversation_id.eq(chat).and(messages::seq.lt(page.before)))
            .filter(messages::sender_bot.eq(reader).or(messages::delivered_at.is_not_null()))
            .order(messages::seq.desc())
            .limit(page.lookahead())
            .select(Message::as_select())
            .load(&mut self.0)?;
        Ok(page.of(rows, |message| message.seq))
    }

    /// The newest of a chat's lines that were delivered.
    pub fn last_delivered(&mut self, chat: ConversationId) -> Result<Option<Message>> {
        let delivered =
            messages::conversation_id.eq(chat).and(messages::delivered_at.is_not_null());
        let query = messages::table.filter(delivered).order(messages::seq.desc());
        Ok(query.select(Message::as_select()).first(&mut self.0).optional()?)
    }

    /// The last `count` lines that are delivered or are `reader`'s and pending, newest first.
    pub fn last_lines(
        &mut self,
        chat: ConversationId,
        reader: BotId,
        count: usize,
    ) -> Result<Vec<Message>> {
        let own_draft = messages::sender_bot
            .eq(reader)
            .and(messages::status.eq(MessageStatus::PendingApproval));
        let query = messages::table
            .filter(messages::conversation_id.eq(chat))
            .filter(messages::delivered_at.is_not_null().or(own_draft))
            .order(messages::seq.desc())
            .limit(count.try_into().unwrap_or(i64::MAX));
        Ok(query.select(Message::as_select()).load(&mut self.0)?)
    }

    /// Who drafted each line of a chat after `since`, and when, newest first.
    pub fn recent_drafts(
        &mut self,
        chat: ConversationId,
        since: Timestamp,
    ) -> Result<Vec<(BotId, Timestamp)>> {
        let newest = (messages::table.filter(messages::conversation_id.eq(chat)))
            .order(messages::seq.desc())
            .select((messages::sender_bot, messages::created_at))
            .load_iter(&mut self.0)?;
        let recent =
            |row: &QueryResult<(BotId, Timestamp)>| !matches!(row, Ok((_, at)) if *at <= since);
        Ok(newest.take_while(recent).collect::<QueryResult<_>>()?)
    }
}
