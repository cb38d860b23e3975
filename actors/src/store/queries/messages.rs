//! The lines of chats, drafts included.

use super::{Page, Paged};
use crate::{
    store::{Db, Tx, driver::prelude::*, lists::List, row::row, schema::messages},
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
    /// A line, from its draft to its end. It is stored by [`Tx::add_message`].
    pub struct Message in messages, by append {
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
        let seen = self.newest_first(List::Lines(chat), page.before, seen_by(reader));
        let rows = seen.take(page.limit as usize + 1).collect::<Result<_>>()?;
        Ok(page.of(rows, |message| message.seq))
    }

    /// The lines after `line` that `reader` may see, oldest first.
    pub fn lines_after(
        &mut self,
        line: &Message,
        reader: BotId,
    ) -> impl Iterator<Item = Result<Message>> {
        self.oldest_first(List::Lines(line.conversation_id), line.seq, seen_by(reader))
    }

    /// All the lines of a chat that `reader` may see, newest first.
    pub fn newest_lines(
        &mut self,
        chat: ConversationId,
        reader: BotId,
    ) -> impl Iterator<Item = Result<Message>> {
        self.newest_first(List::Lines(chat), Seq::MAX, seen_by(reader))
    }

    /// The newest of a chat's lines that were delivered.
    pub fn last_delivered(&mut self, chat: ConversationId) -> Result<Option<Message>> {
        let mut delivered = self.newest_first(List::Lines(chat), Seq::MAX, |db, seq| {
            at(seq)
                .filter(messages::delivered_at.is_not_null())
                .select(Message::as_select())
                .get_result(db)
        });
        delivered.next().transpose()
    }

    /// The last `count` lines that are delivered or are `reader`'s and pending, newest first.
    pub fn last_lines(
        &mut self,
        chat: ConversationId,
        reader: BotId,
        count: usize,
    ) -> Result<Vec<Message>> {
        let lines = self.newest_first(List::Lines(chat), Seq::MAX, |db, seq| {
            let own_draft = messages::sender_bot
                .eq(reader)
                .and(messages::status.eq(MessageStatus::PendingApproval));
            let line = at(seq).filter(messages::delivered_at.is_not_null().or(own_draft));
            line.select(Message::as_select()).get_result(db)
        });
        lines.take(count).collect()
    }

    /// Who drafted each line of a chat after `since`, and when, newest first.
    pub fn recent_drafts(
        &mut self,
        chat: ConversationId,
        since: Timestamp,
    ) -> Result<Vec<(BotId, Timestamp)>> {
        self.drafted_after(List::Lines(chat), since)
    }

    pub(super) fn drafted_after(
        &mut self,
        list: List,
        since: Timestamp,
    ) -> Result<Vec<(BotId, Timestamp)>> {
        let newest = self.newest_first(list, Seq::MAX, |db, seq| {
            at(seq).select((messages::sender_bot, messages::created_at)).get_result(db)
        });
        newest.take_while(|row| !matches!(row, Ok((_, at)) if *at <= since)).collect()
    }
}

impl Tx<'_> {
    /// Stores a new line, where its chat and its sender will find it.
    pub fn add_message(&mut self, message: &Message) -> Result<()> {
        self.insert(message)?;
        self.enlist(List::Lines(message.conversation_id), message.seq);
        self.enlist(List::Drafts(message.sender_bot), message.seq);
        Ok(())
    }
}

/// Loads a line if it is the reader's own, or has been delivered.
fn seen_by(reader: BotId) -> impl Fn(&mut Conn, Seq) -> QueryResult<Message> {
    move |db, seq| {
        let is_seen = messages::sender_bot.eq(reader).or(messages::delivered_at.is_not_null());
        at(seq).filter(is_seen).select(Message::as_select()).get_result(db)
    }
}

#[diesel::dsl::auto_type(no_type_alias)]
fn at(seq: Seq) -> _ {
    messages::table.filter(messages::seq.eq(seq))
}
