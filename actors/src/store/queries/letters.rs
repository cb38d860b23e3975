//! The requests and answers of babot/1, and the families that an owner has muted.

use super::{Page, Paged, whether};
use crate::{
    store::{
        Db, Party, Tx,
        driver::prelude::*,
        row::row,
        schema::{letters, mutes},
    },
    wire::{
        calendar::Params,
        error::Result,
        id::{BotId, LetterId, OwnerId, RelationshipId, Seq},
        pip::{
            LetterStatus,
            capability::{Family, PipCapability},
            envelope::Envelope,
            payload::Payload,
        },
        time::Timestamp,
    },
};

row! {
    /// One request or answer.
    pub struct Letter in letters {
        pub id: LetterId,
        pub seq: Seq,
        /// The letter that opened its exchange, which may be itself.
        pub exchange_id: LetterId,
        pub reply_to: Option<LetterId>,
        pub relationship_id: RelationshipId,
        pub sender_bot: BotId,
        pub sender_owner: OwnerId,
        pub recipient_bot: BotId,
        pub recipient_owner: OwnerId,
        /// Its id, unless a device or another server named it.
        pub envelope_id: String,
        pub capability: PipCapability,
        /// Empty once its sender has deleted their account.
        pub payload: Params,
        pub envelope: Option<Envelope>,
        pub status: LetterStatus,
        /// The code of the refusal by which it failed.
        pub failure: Option<String>,
        /// It is a request that can still be answered.
        pub is_open: bool,
        /// Auto-share sent it, and no person.
        pub is_unattended: bool,
        pub injection: bool,
        pub created_at: Timestamp,
        pub delivered_at: Option<Timestamp>,
    }
}

impl Letter {
    pub fn sender(&self) -> Party {
        Party { bot: self.sender_bot, owner: self.sender_owner }
    }

    pub fn recipient(&self) -> Party {
        Party { bot: self.recipient_bot, owner: self.recipient_owner }
    }

    /// The sides that know of it.
    pub fn parties(&self) -> impl Iterator<Item = Party> + use<> {
        std::iter::once(self.sender()).chain(self.delivered_at.map(|_| self.recipient()))
    }

    pub fn content(&self) -> Result<Payload> {
        Payload::read(self.capability, &self.payload.0)
    }
}

impl Db {
    /// The letter that `sender` called `envelope_id`.
    pub fn letter_named(&mut self, sender: BotId, envelope_id: &str) -> Result<Option<Letter>> {
        let named = letters::sender_bot.eq(sender).and(letters::envelope_id.eq(envelope_id));
        let query = letters::table.filter(named).select(Letter::as_select());
        Ok(query.get_result(&mut self.0).optional()?)
    }

    /// The letters of an exchange, oldest first.
    pub fn letters_in(&mut self, exchange: LetterId) -> Result<Vec<Letter>> {
        let query = letters::table.filter(letters::exchange_id.eq(exchange)).order(letters::seq);
        Ok(query.select(Letter::as_select()).load(&mut self.0)?)
    }

    pub fn letters_since(
        &mut self,
        sender: BotId,
        since: Timestamp,
        with_drafts: bool,
    ) -> Result<i64> {
        let recent = letters::sender_bot.eq(sender).and(letters::created_at.gt(since));
        let recent = recent.and(
            letters::envelope.is_not_null().or(with_drafts.into_sql::<diesel::sql_types::Bool>()),
        );
        Ok(letters::table.filter(recent).count().get_result(&mut self.0)?)
    }

    /// A page of the letters that opened the exchanges which an owner's Bots, or the one named, know of.
    pub fn exchanges_of(
        &mut self,
        owner: OwnerId,
        bot: Option<BotId>,
        page: Page,
    ) -> Result<Paged<Letter>> {
        let newest = (letters::table
            .filter(letters::seq.lt(page.before).and(letters::reply_to.is_null())))
        .order(letters::seq.desc())
        .limit(page.lookahead())
        .select(Letter::as_select());
        let mut rows = (newest.filter(letters::sender_owner.eq(owner)))
            .filter(letters::sender_bot.nullable().eq(bot).or(whether(bot.is_none())))
            .load(&mut self.0)?;
        let received = (newest.filter(letters::recipient_owner.eq(owner)))
            .filter(letters::delivered_at.is_not_null())
            .filter(letters::recipient_bot.nullable().eq(bot).or(whether(bot.is_none())));
        rows.extend(received.load(&mut self.0)?);
        Ok(page.of(rows, |letter| letter.seq))
    }

    /// The families that the owner of `bot` does not want from this friend.
    pub fn muted_by(&mut self, friendship: RelationshipId, bot: BotId) -> Result<Vec<Family>> {
        let own = mutes::relationship_id.eq(friendship).and(mutes::bot_id.eq(bot));
        Ok(mutes::table.filter(own).order(mutes::family).select(mutes::family).load(&mut self.0)?)
    }
}

impl Tx<'_> {
    pub fn set_muted(
        &mut self,
        friendship: RelationshipId,
        bot: BotId,
        family: Family,
        is_muted: bool,
    ) -> Result<()> {
        diesel::delete(mutes::table.find((friendship, bot, family))).execute(self.write())?;
        if is_muted {
            let row = (
                mutes::relationship_id.eq(friendship),
                mutes::bot_id.eq(bot),
                mutes::family.eq(family),
            );
            diesel::insert_into(mutes::table).values(row).execute(self.write())?;
        }
        Ok(())
    }
}
