//! Friendships, and requests for them.

use crate::{
    store::{
        Db, Party,
        driver::prelude::*,
        row::row,
        schema::{bots, relationships},
    },
    wire::{
        capability::Capabilities,
        error::Result,
        id::{BotId, InviteId, OwnerId, RelationshipId, Seq},
        name::Handle,
        status::RelationshipStatus,
        time::Timestamp,
    },
};

row! {
    /// Where two Bots stand: the one that asked or joined, and the one that it asked.
    pub struct Relationship in relationships, due due_at {
        pub id: RelationshipId,
        pub seq: Seq,
        pub requester_bot: BotId,
        pub requester_owner: OwnerId,
        pub target_bot: BotId,
        pub target_owner: OwnerId,
        pub status: RelationshipStatus,
        /// The requester's owner has let it out. The target's side sees nothing before.
        pub announced: bool,
        pub invite_id: Option<InviteId>,
        pub message: Option<String>,
        pub requested: Capabilities,
        pub offered: Capabilities,
        pub requester_auto_approve: bool,
        pub target_auto_approve: bool,
        pub share_requested_at: Option<Timestamp>,
        pub ended_by: Option<OwnerId>,
        /// That side's owner has blocked the other, who is never told.
        pub requester_blocks: bool,
        pub target_blocks: bool,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
        pub updated_seq: Seq,
        /// When it lapses, while it is pending.
        pub due_at: Option<Timestamp>,
        pub requester_paused: bool,
        pub target_paused: bool,
        /// The origin of the friend's server, if it is another.
        pub server: Option<String>,
        /// The last of that server's reports that was applied.
        pub remote_seq: Seq,
    }
}

impl Relationship {
    pub fn requester(&self) -> Party {
        Party { bot: self.requester_bot, owner: self.requester_owner }
    }

    pub fn target(&self) -> Party {
        Party { bot: self.target_bot, owner: self.target_owner }
    }

    /// The sides that know of it.
    pub fn parties(&self) -> impl Iterator<Item = Party> + use<> {
        std::iter::once(self.requester()).chain(self.announced.then(|| self.target()))
    }

    /// The owners who know of it.
    pub fn owners(&self) -> Vec<OwnerId> {
        self.parties().map(|party| party.owner).collect()
    }

    /// The end that is not `bot`.
    pub fn other(&self, bot: BotId) -> Party {
        if bot == self.requester_bot { self.target() } else { self.requester() }
    }

    /// Whether `owner` has blocked the owner at the other end.
    pub fn is_blocked_by(&self, owner: OwnerId) -> bool {
        if owner == self.requester_owner { self.requester_blocks } else { self.target_blocks }
    }

    pub fn set_blocked_by(&mut self, owner: OwnerId, blocked: bool) {
        *if owner == self.requester_owner {
            &mut self.requester_blocks
        } else {
            &mut self.target_blocks
        } = blocked;
    }

    /// Its status, as `owner` sees it.
    pub fn status_for(&self, owner: OwnerId) -> RelationshipStatus {
        if self.is_blocked_by(owner) { RelationshipStatus::Blocked } else { self.status }
    }

    pub fn is_known_to(&self, owner: OwnerId) -> bool {
        self.parties().any(|party| party.owner == owner)
    }

    pub fn is_paused(&self) -> bool {
        self.status == RelationshipStatus::Active && (self.requester_paused || self.target_paused)
    }

    pub fn is_paused_by(&self, bot: BotId) -> bool {
        self.is_paused()
            && if bot == self.requester_bot { self.requester_paused } else { self.target_paused }
    }

    /// Whether the owner of `bot` lets its clean lines leave unseen.
    pub fn auto_approves(&self, bot: BotId) -> bool {
        if bot == self.requester_bot {
            self.requester_auto_approve
        } else {
            self.target_auto_approve
        }
    }
}

/// A friend, by its names.
#[derive(Debug, Queryable)]
pub struct FriendName {
    pub relationship: RelationshipId,
    pub bot: BotId,
    pub handle: Handle,
    pub display_name: String,
}

impl Db {
    /// The relationships that a Bot knows of, in no order.
    pub fn relationships_of(&mut self, bot: BotId) -> Result<Vec<Relationship>> {
        let known = (relationships::requester_bot.eq(bot))
            .or(relationships::target_bot.eq(bot).and(relationships::announced));
        Ok(relationships::table
            .filter(known)
            .select(Relationship::as_select())
            .load(&mut self.0)?)
    }

    /// All the relationships that two Bots have had, in no order.
    pub fn relationships_between(&mut self, a: BotId, b: BotId) -> Result<Vec<Relationship>> {
        let asked = |requester: BotId, target: BotId| {
            relationships::requester_bot.eq(requester).and(relationships::target_bot.eq(target))
        };
        let query = relationships::table.filter(asked(a, b).or(asked(b, a)));
        Ok(query.select(Relationship::as_select()).load(&mut self.0)?)
    }

    /// All the relationships that any Bots of two owners have had, most recently changed first.
    pub fn relationships_between_owners(
        &mut self,
        a: OwnerId,
        b: OwnerId,
    ) -> Result<Vec<Relationship>> {
        let asked = |requester: OwnerId, target: OwnerId| {
            relationships::requester_owner.eq(requester).and(relationships::target_owner.eq(target))
        };
        let query = relationships::table
            .filter(asked(a, b).or(asked(b, a)))
            .order(relationships::updated_seq.desc());
        Ok(query.select(Relationship::as_select()).load(&mut self.0)?)
    }

    /// The pending requests to a Bot, whether or not it knows of them.
    pub fn requests_to(&mut self, bot: BotId) -> Result<Vec<Relationship>> {
        let waiting = relationships::target_bot.eq(bot).and(relationships::due_at.is_not_null());
        Ok(relationships::table
            .filter(waiting)
            .select(Relationship::as_select())
            .load(&mut self.0)?)
    }

    /// The friendships of a Bot, oldest first.
    pub fn friendships_of(&mut self, bot: BotId) -> Result<Vec<Relationship>> {
        let mut rows = self.relationships_of(bot)?;
        rows.retain(|row| row.status == RelationshipStatus::Active);
        rows.sort_unstable_by_key(|row| row.seq);
        Ok(rows)
    }

    /// The friendship of two Bots, if they have one.
    pub fn friendship(&mut self, a: BotId, b: BotId) -> Result<Option<Relationship>> {
        let mut rows = self.relationships_between(a, b)?.into_iter();
        Ok(rows.find(|row| row.status == RelationshipStatus::Active))
    }

    /// What each friend of a Bot is called.
    pub fn friend_names(&mut self, bot: BotId) -> Result<Vec<FriendName>> {
        use relationships::{id, requester_bot, status, table, target_bot};
        let names = (id, bots::id, bots::handle, bots::display_name);
        let asked =
            table.filter(requester_bot.eq(bot)).inner_join(bots::table.on(bots::id.eq(target_bot)));
        let accepted =
            table.filter(target_bot.eq(bot)).inner_join(bots::table.on(bots::id.eq(requester_bot)));
        let mut friends =
            asked.filter(status.eq(RelationshipStatus::Active)).select(names).load(&mut self.0)?;
        friends.extend(
            accepted
                .filter(status.eq(RelationshipStatus::Active))
                .select(names)
                .load::<FriendName>(&mut self.0)?,
        );
        Ok(friends)
    }

    /// How many friendships a Bot has, counting those that are pending and known to it.
    pub fn live_relationship_count(&mut self, bot: BotId) -> Result<i64> {
        let known = (relationships::requester_bot.eq(bot))
            .or(relationships::target_bot.eq(bot).and(relationships::announced));
        let live = (relationships::status.eq(RelationshipStatus::Active))
            .or(relationships::due_at.is_not_null());
        Ok(relationships::table.filter(known.and(live)).count().get_result(&mut self.0)?)
    }

    pub fn requests_made_since(&mut self, bot: BotId, since: Timestamp) -> Result<i64> {
        let recent = relationships::requester_bot.eq(bot).and(relationships::created_at.gt(since));
        Ok(relationships::table.filter(recent).count().get_result(&mut self.0)?)
    }
}
