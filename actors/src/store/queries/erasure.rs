//! Erasing what an owner has stored.

use std::collections::BTreeSet;

use diesel::dsl::not;

use super::Page;
use crate::{
    store::{Errand, Tx, driver::prelude::*, lists::List, schema::*},
    wire::{
        error::Result,
        id::{BotId, OwnerId, Seq},
    },
};

const NO_TEXT: Option<&str> = None;

impl Tx<'_> {
    /// Runs `work` with freed pages overwritten, so that what it deletes leaves the file too.
    pub fn shredding<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.write().pragma("PRAGMA secure_delete = ON")?;
        let outcome = work(self);
        self.write().pragma("PRAGMA secure_delete = OFF")?;
        outcome
    }

    /// Deletes the rows that are an owner's alone, and the texts of their chats.
    pub fn erase_owner(&mut self, owner: OwnerId) -> Result<()> {
        for mut chat in
            self.conversations_of(owner, super::ChatChoice::default(), Page::WHOLE)?.rows
        {
            let own =
                if chat.initiator_owner == owner { chat.initiator_bot } else { chat.peer_bot };
            if own == chat.initiator_bot {
                chat.intent = chat.intent.without_text();
            }
            chat.closing_summary = chat.closing_summary.filter(|_| chat.closed_by != Some(own));
            self.update(&chat)?;
        }
        for file in self.attachments_of(owner)? {
            self.delete_attachment(file.id)?;
        }
        self.delete_caldav(owner)?;
        self.erase_pip(owner)?;
        self.erase_list(List::Cards(owner), |db, seq| {
            diesel::delete(cards::table.filter(cards::seq.eq(seq))).execute(db)
        })?;
        let db = self.write();
        diesel::delete(calendar_entries::table.filter(calendar_entries::owner_id.eq(owner)))
            .execute(db)?;
        let own_tokens = tokens::table.filter(tokens::owner_id.eq(owner));
        diesel::delete(own_tokens).execute(db)?;
        diesel::delete(cards::table.filter(cards::owner_id.eq(owner).and(not(cards::listed))))
            .execute(db)?;
        diesel::delete(invites::table.filter(invites::owner_id.eq(owner))).execute(db)?;
        diesel::delete(confirm_codes::table.filter(confirm_codes::owner_id.eq(owner)))
            .execute(db)?;
        diesel::delete(oauth_codes::table.filter(oauth_codes::owner_id.eq(owner))).execute(db)?;
        diesel::delete(recovery_codes::table.filter(recovery_codes::owner_id.eq(owner)))
            .execute(db)?;
        diesel::delete(idempotency_keys::table.filter(idempotency_keys::owner_id.eq(owner)))
            .execute(db)?;
        Ok(())
    }

    /// Deletes an owner's memories, keys and access tokens, and empties their letters.
    fn erase_pip(&mut self, owner: OwnerId) -> Result<()> {
        let db = self.write();
        diesel::delete(memories::table.filter(memories::owner_id.eq(owner))).execute(db)?;
        diesel::delete(memory_words::table.filter(memory_words::owner_id.eq(owner))).execute(db)?;
        diesel::delete(account_keys::table.filter(account_keys::owner_id.eq(owner))).execute(db)?;
        let tokens = access_tokens::table.filter(access_tokens::owner_id.eq(owner));
        for token in tokens.select(access_tokens::id).load::<String>(db)? {
            diesel::delete(tool_calls::table.filter(tool_calls::token_id.eq(token))).execute(db)?;
        }
        diesel::delete(tokens).execute(db)?;
        let emptied = (letters::payload.eq("{}"), letters::envelope.eq(NO_TEXT));
        diesel::update(letters::table.filter(letters::sender_owner.eq(owner)))
            .set(emptied)
            .execute(db)?;
        Ok(())
    }

    /// Deletes an owner's lines, joins, leaves, notes and topics from rooms, and their names from their
    /// seats, which then go by `alias`. A room keeps its name, since others know it by that.
    pub fn erase_from_rooms(&mut self, owner: OwnerId, alias: &str) -> Result<()> {
        let seats = self.all_own_seats(owner)?;
        let mut cursors: Vec<_> = seats.iter().flat_map(|seat| [seat.seq, seat.left_seq]).collect();
        for (id, bot) in
            seats.iter().map(|seat| (seat.room_id, seat.bot_id)).collect::<BTreeSet<_>>()
        {
            cursors.extend(self.lead_changes_naming(id, bot)?);
            let mut room = self.get(id)?;
            for caption in [&mut room.topic, &mut room.note] {
                caption.take_if(|caption| caption.by == owner);
            }
            self.update(&room)?;
        }
        for bot in self.bots_of(owner)? {
            let lines = room_lines::table.filter(room_lines::sender_bot.eq(bot.id));
            cursors.extend(
                lines
                    .select(room_lines::event_seq)
                    .load::<Option<Seq>>(&mut self.0)?
                    .into_iter()
                    .flatten(),
            );
            diesel::update(tickets::table.filter(tickets::bot_id.eq(bot.id)))
                .set(tickets::name.eq(NO_TEXT))
                .execute(self.write())?;
        }
        let names =
            (seats::display_name.eq(alias), seats::owner_name.eq(alias), seats::role.eq(NO_TEXT));
        diesel::update(seats::table.filter(seats::owner_id.eq(owner)))
            .set(names)
            .execute(self.write())?;
        self.delete_room_events(&cursors)
    }

    /// Deletes a Bot's lines, actions, events, keys, look and webhook, and the texts of its requests.
    pub fn erase_bot(&mut self, bot: BotId) -> Result<()> {
        for row in self.relationships_of(bot)? {
            let own =
                grant_requests::relationship_id.eq(row.id).and(grant_requests::grantee_bot.eq(bot));
            let erase = grant_requests::reason.eq(NO_TEXT);
            diesel::update(grant_requests::table.filter(own)).set(erase).execute(self.write())?;
        }
        self.erase_list(List::Drafts(bot), |db, seq| {
            diesel::delete(messages::table.filter(messages::seq.eq(seq))).execute(db)
        })?;
        self.erase_list(List::Inbox(bot), |db, seq| {
            diesel::delete(events::table.find(seq)).execute(db)
        })?;
        let db = self.write();
        let asked = relationships::table.filter(relationships::requester_bot.eq(bot));
        diesel::update(asked).set(relationships::message.eq(NO_TEXT)).execute(db)?;

        diesel::delete(room_lines::table.filter(room_lines::sender_bot.eq(bot))).execute(db)?;

        diesel::delete(bot_keys::table.filter(bot_keys::bot_id.eq(bot))).execute(db)?;
        diesel::delete(looks::table.find(bot)).execute(db)?;
        diesel::delete(actions::table.filter(actions::actor_bot.eq(bot))).execute(db)?;
        diesel::delete(webhooks::table.find(bot)).execute(db)?;
        diesel::delete(pushes::table.filter(pushes::bot_id.eq(bot))).execute(db)?;
        self.send_on(Errand::Push(bot));
        Ok(())
    }
}
