//! Chats between two Bots.

use super::{Page, Paged, whether};
use crate::{
    store::{
        Db, Party, Tx, driver::prelude::*, prepared::execute, row::row,
        schema::conversations as chats,
    },
    wire::{
        error::Result,
        id::{BotId, ConversationId, OwnerId, RelationshipId, Seq},
        intent::Intent,
        room::RoomRef,
        status::{ChatStatus, Outcome},
        time::Timestamp,
    },
};

row! {
    /// A chat between the Bot that opened it and its peer.
    pub struct Conversation in chats, due due_at, by append {
        pub id: ConversationId,
        pub seq: Seq,
        /// For a chat in a room, a derived id that names no row.
        pub relationship_id: RelationshipId,
        /// The room in which the two met, unless it is a chat between friends.
        pub room: Option<RoomRef>,
        pub initiator_bot: BotId,
        pub initiator_owner: OwnerId,
        pub peer_bot: BotId,
        pub peer_owner: OwnerId,
        pub intent: Intent,
        pub status: ChatStatus,
        pub outcome: Option<Outcome>,
        pub closing_summary: Option<String>,
        pub closed_by: Option<BotId>,
        /// Whether the side that did not close it may read the summary.
        pub summary_shared: bool,
        /// Whose emergency stop has paused it. Each side lifts only its own.
        pub initiator_stopped: bool,
        pub peer_stopped: bool,
        /// Whether it exists for the peer. One that a send opened does so from its first delivery.
        pub announced: bool,
        pub initiator_spoke: bool,
        pub peer_spoke: bool,
        pub turns: i64,
        /// Whose line was delivered last.
        pub last_speaker: Option<BotId>,
        /// Rises with every change to the chat or its lines.
        pub revision: i64,
        pub created_at: Timestamp,
        /// Moved only by what both sides can see.
        pub updated_at: Timestamp,
        pub updated_seq: Seq,
        pub expires_at: Timestamp,
        pub due_at: Option<Timestamp>,
    }
}

impl Conversation {
    pub fn initiator(&self) -> Party {
        Party { bot: self.initiator_bot, owner: self.initiator_owner }
    }

    pub fn peer(&self) -> Party {
        Party { bot: self.peer_bot, owner: self.peer_owner }
    }

    /// The sides that know of it.
    pub fn parties(&self) -> impl Iterator<Item = Party> + use<> {
        std::iter::once(self.initiator()).chain(self.announced.then(|| self.peer()))
    }

    /// The owners who know of it.
    pub fn owners(&self) -> Vec<OwnerId> {
        self.parties().map(|party| party.owner).collect()
    }

    /// The end that is not `bot`.
    pub fn other(&self, bot: BotId) -> Party {
        if bot == self.initiator_bot { self.peer() } else { self.initiator() }
    }

    /// Whether the other end has opened this chat or written in it, so that `bot` is replying.
    pub fn invites(&self, bot: BotId) -> bool {
        bot == self.peer_bot || self.peer_spoke
    }

    /// Its status, given its clock.
    pub fn status_at(&self, now: Timestamp) -> ChatStatus {
        if self.expires_at <= now { ChatStatus::Closed } else { self.status }
    }

    /// The intent as `bot` may see it: the peer gets its text with the first delivered line.
    pub fn intent_for(&self, bot: BotId) -> Intent {
        if bot == self.initiator_bot || self.initiator_spoke {
            self.intent.clone()
        } else {
            self.intent.without_text()
        }
    }

    /// Whether the intent's text leaves with the next line of `bot`: the initiator's first.
    pub fn intent_leaves_with(&self, bot: BotId) -> bool {
        bot == self.initiator_bot && !self.initiator_spoke
    }

    /// The closing summary, if `bot` may read it.
    pub fn summary_for(&self, bot: BotId) -> Option<&str> {
        self.closing_summary
            .as_deref()
            .filter(|_| self.summary_shared || self.closed_by == Some(bot))
    }

    /// Whether a stop of `bot` holds the chat.
    pub fn stopped(&mut self, bot: BotId) -> &mut bool {
        if bot == self.initiator_bot { &mut self.initiator_stopped } else { &mut self.peer_stopped }
    }

    /// Notes a change that both sides can see.
    pub fn touch(&mut self, tx: &mut Tx<'_>) {
        (self.updated_at, self.updated_seq) = (tx.now(), tx.next_seq());
        self.revision += 1;
    }
}

/// Which of an owner's chats are listed. By default all, the last opened first.
#[derive(Debug, Clone, Copy, Default)]
pub struct ChatChoice {
    /// Only those of this Bot of theirs.
    pub own: Option<BotId>,
    /// Only those with this Bot.
    pub other: Option<BotId>,
    pub only_unclosed: bool,
    /// The last used first.
    pub by_activity: bool,
}

/// The chats of a relationship that `bot` knows of.
#[diesel::dsl::auto_type(no_type_alias)]
fn known_to(relationship: RelationshipId, bot: BotId) -> _ {
    chats::relationship_id.eq(relationship).and(chats::announced.or(chats::initiator_bot.eq(bot)))
}

impl Db {
    pub fn revision_of(&mut self, id: ConversationId) -> Result<Option<i64>> {
        Ok(chats::table.find(id).select(chats::revision).get_result(&mut self.0).optional()?)
    }

    /// The chats of a relationship that are not closed.
    pub fn unclosed_conversations(&mut self, id: RelationshipId) -> Result<Vec<Conversation>> {
        let query =
            chats::table.filter(chats::relationship_id.eq(id).and(chats::due_at.is_not_null()));
        Ok(query.select(Conversation::as_select()).load(&mut self.0)?)
    }

    /// The unclosed chats that a Bot has with room-mates, whether or not it knows of them.
    pub fn room_threads_of(&mut self, bot: BotId) -> Result<Vec<Conversation>> {
        let threads = chats::table
            .filter(chats::due_at.is_not_null().and(chats::room.is_not_null()))
            .select(Conversation::as_select());
        let opened = threads.filter(chats::initiator_bot.eq(bot)).load(&mut self.0)?;
        Ok([opened, threads.filter(chats::peer_bot.eq(bot)).load(&mut self.0)?].concat())
    }

    /// All the unclosed chats that a Bot is at one end of, whether or not it knows of them.
    pub fn unclosed_conversations_of(&mut self, bot: BotId) -> Result<Vec<Conversation>> {
        let mut found = self.room_threads_of(bot)?;
        for friendship in self.friendships_of(bot)? {
            found.extend(self.unclosed_conversations(friendship.id)?);
        }
        Ok(found)
    }

    /// The id and status of each running chat that `bot` knows of, most recently active first.
    pub fn threads(
        &mut self,
        relationship: RelationshipId,
        bot: BotId,
        now: Timestamp,
    ) -> Result<Vec<(ConversationId, ChatStatus)>> {
        let running = chats::table.filter(known_to(relationship, bot).and(chats::due_at.gt(now)));
        // Every line asks this, and SQLite's sorter costs more than the rest of the query.
        let mut found: Vec<(Seq, _)> =
            running.select((chats::updated_seq, (chats::id, chats::status))).load(&mut self.0)?;
        found.sort_unstable_by_key(|(updated, _)| std::cmp::Reverse(*updated));
        Ok(found.into_iter().map(|(_, thread)| thread).collect())
    }

    /// When each unclosed chat that `bot` knows of was last active, and its id.
    pub fn running_conversations(
        &mut self,
        relationship: RelationshipId,
        bot: BotId,
    ) -> Result<Vec<(Seq, ConversationId)>> {
        let running =
            chats::table.filter(known_to(relationship, bot).and(chats::due_at.is_not_null()));
        Ok(running.select((chats::updated_seq, chats::id)).load(&mut self.0)?)
    }

    /// How many chats `bot` knows of that were opened after `since`.
    pub fn conversations_since(
        &mut self,
        relationship: RelationshipId,
        bot: BotId,
        since: Timestamp,
    ) -> Result<i64> {
        let recent = known_to(relationship, bot).and(chats::created_at.gt(since));
        Ok(chats::table.filter(recent).count().get_result(&mut self.0)?)
    }

    /// The most recently active chat that `bot` knows of, in any status.
    pub fn latest_conversation(
        &mut self,
        relationship: RelationshipId,
        bot: BotId,
    ) -> Result<Option<Conversation>> {
        let query =
            chats::table.filter(known_to(relationship, bot)).order(chats::updated_seq.desc());
        Ok(query.select(Conversation::as_select()).get_result(&mut self.0).optional()?)
    }

    /// A page of the chats that an owner's Bots know of.
    pub fn conversations_of(
        &mut self,
        owner: OwnerId,
        wanted: ChatChoice,
        page: Page,
    ) -> Result<Paged<Conversation>> {
        let ChatChoice { own, other, only_unclosed, by_activity } = wanted;
        let mut rows = Vec::new();
        // Each line would have to move an index on activity, so that order is sorted here.
        macro_rules! add {
            ($side:expr, $initiator:ident, $peer:ident) => {
                let query =
                    (chats::table.select(Conversation::as_select()).limit(page.lookahead()))
                        .filter(
                            chats::initiator_bot
                                .nullable()
                                .eq($initiator)
                                .or(whether($initiator.is_none())),
                        )
                        .filter(chats::peer_bot.nullable().eq($peer).or(whether($peer.is_none())))
                        .filter(chats::due_at.is_not_null().or(whether(!only_unclosed)))
                        .filter($side);
                rows.extend(if by_activity {
                    let earlier = query.filter(chats::updated_seq.lt(page.before));
                    earlier.order(chats::updated_seq.desc()).load::<Conversation>(&mut self.0)
                } else {
                    query
                        .filter(chats::seq.lt(page.before))
                        .order(chats::seq.desc())
                        .load(&mut self.0)
                }?);
            };
        }
        add!(chats::initiator_owner.eq(owner), own, other);
        add!(chats::peer_owner.eq(owner).and(chats::announced), other, own);
        Ok(page.of(rows, |chat| if by_activity { chat.updated_seq } else { chat.seq }))
    }
}

impl Tx<'_> {
    /// Saves what a line changes in a chat. It touches no index.
    pub fn save_progress(&mut self, chat: &Conversation) -> Result<()> {
        let progress = (
            chats::announced.eq(chat.announced),
            chats::initiator_spoke.eq(chat.initiator_spoke),
            chats::peer_spoke.eq(chat.peer_spoke),
            chats::turns.eq(chat.turns),
            chats::last_speaker.eq(chat.last_speaker),
            chats::revision.eq(chat.revision),
            chats::updated_at.eq(chat.updated_at),
            chats::updated_seq.eq(chat.updated_seq),
        );
        execute!(diesel::update(chats::table.find(chat.id)).set(progress), self.append())?;
        Ok(())
    }

    /// Outdates what the actor of a chat has cached.
    pub fn raise_revision(&mut self, id: ConversationId) -> Result<()> {
        let raise = chats::revision.eq(chats::revision + 1);
        execute!(diesel::update(chats::table.find(id)).set(raise), self.append())?;
        Ok(())
    }
}
