//! The approval queue.

use diesel::dsl::not;

use super::{Page, Paged, whether};
use crate::{
    store::{Db, Party, Tx, driver::prelude::*, lists::List, row::row, schema::cards},
    wire::{
        card::CardSubject,
        error::Result,
        id::{ApprovalId, BotId, ConversationId, OwnerId, RoomId, Seq},
        line::Findings,
        status::{CardStatus, DecidedVia},
        time::Timestamp,
    },
};

row! {
    /// Something that a Bot wants to do, put to its owner.
    pub struct Card in cards, due due_at, by append {
        pub id: ApprovalId,
        #[diesel(skip_update)]
        pub seq: Seq,
        pub owner_id: OwnerId,
        pub bot_id: BotId,
        pub subject: CardSubject,
        pub conversation_id: Option<ConversationId>,
        pub room_id: Option<RoomId>,
        pub status: CardStatus,
        /// The owner's decision, or why it was cancelled.
        pub decision: Option<String>,
        pub decided_via: Option<DecidedVia>,
        /// Raised in quiet hours, and not yet announced.
        pub held_back: bool,
        /// It is found through its owner's list, not the index. Only [`Tx::add_approved`] sets this.
        pub listed: bool,
        pub findings: Findings,
        pub created_at: Timestamp,
        pub decided_at: Option<Timestamp>,
        pub expires_at: Timestamp,
        pub due_at: Option<Timestamp>,
    }
}

impl Card {
    pub fn party(&self) -> Party {
        Party { bot: self.bot_id, owner: self.owner_id }
    }
}

impl Db {
    /// A page of an owner's cards in these statuses, for all their Bots or the one named.
    pub fn cards_of(
        &mut self,
        owner: OwnerId,
        bot: Option<BotId>,
        statuses: &[CardStatus],
        page: Page,
    ) -> Result<Paged<Card>> {
        let is_wanted = cards::bot_id.nullable().eq(bot).or(whether(bot.is_none()));
        let mut rows = Vec::new();
        for status in statuses {
            let query = cards::table
                .filter(cards::owner_id.eq(owner).and(cards::status.eq(status)))
                .filter(not(cards::listed).and(cards::seq.lt(page.before)))
                .filter(is_wanted)
                .order(cards::seq.desc())
                .limit(page.lookahead());
            rows.extend(query.select(Card::as_select()).load(&mut self.0)?);
        }
        if statuses.contains(&CardStatus::Approved) {
            let listed = self.newest_first(List::Cards(owner), page.before, |db, seq| {
                cards::table
                    .filter(cards::seq.eq(seq).and(is_wanted))
                    .select(Card::as_select())
                    .get_result(db)
            });
            rows.extend(listed.take(page.limit as usize + 1).collect::<Result<Vec<_>>>()?);
        }
        Ok(page.of(rows, |card| card.seq))
    }

    /// An owner's pending cards, for all their Bots or the one named, oldest first.
    pub fn pending_cards_of(&mut self, owner: OwnerId, bot: Option<BotId>) -> Result<Vec<Card>> {
        let mut cards = self.cards_of(owner, bot, &[CardStatus::Pending], Page::WHOLE)?.rows;
        cards.reverse();
        Ok(cards)
    }

    pub fn pending_card_count(&mut self, owner: OwnerId) -> Result<i64> {
        let pending = cards::owner_id.eq(owner).and(cards::status.eq(CardStatus::Pending));
        Ok(cards::table.filter(pending.and(not(cards::listed))).count().get_result(&mut self.0)?)
    }

    pub fn pending_card_for(&mut self, subject: CardSubject) -> Result<Option<Card>> {
        let query =
            cards::table.filter(cards::subject.eq(subject).and(cards::due_at.is_not_null()));
        Ok(query.select(Card::as_select()).get_result(&mut self.0).optional()?)
    }

    /// The pending cards of both sides of a chat.
    pub fn pending_cards_in(&mut self, chat: ConversationId) -> Result<Vec<Card>> {
        let pending = cards::conversation_id.eq(chat).and(cards::due_at.is_not_null());
        Ok(cards::table.filter(pending).select(Card::as_select()).load(&mut self.0)?)
    }

    /// The pending cards of the lines for a room: all, or those of one Bot.
    pub fn pending_cards_for_room(
        &mut self,
        room: RoomId,
        bot: Option<BotId>,
    ) -> Result<Vec<Card>> {
        let pending = cards::table
            .filter(cards::room_id.eq(room).and(cards::due_at.is_not_null()))
            .select(Card::as_select());
        Ok(match bot {
            Some(bot) => pending.filter(cards::bot_id.eq(bot)).load(&mut self.0),
            None => pending.load(&mut self.0),
        }?)
    }

    pub fn has_pending_card(&mut self, chat: ConversationId, bot: BotId) -> Result<bool> {
        let pending = cards::conversation_id.eq(chat).and(cards::due_at.is_not_null());
        let own = cards::table.filter(pending.and(cards::bot_id.eq(bot)));
        Ok(diesel::select(diesel::dsl::exists(own)).get_result(&mut self.0)?)
    }
}

impl Tx<'_> {
    /// Stores a card that is already approved, and so will not change.
    pub fn add_approved(&mut self, card: Card) -> Result<()> {
        let card = Card { listed: true, ..card };
        self.insert(&card)?;
        self.enlist(List::Cards(card.owner_id), card.seq);
        Ok(())
    }
}
