//! Invite links.

use std::time::Duration;

use super::{Page, Paged, whether};
use crate::{
    store::{Db, Party, driver::prelude::*, row::row, schema::invites},
    wire::{
        capability::Capabilities,
        error::Result,
        id::{BotId, InviteId, OwnerId, Seq},
        status::InviteStatus,
        time::Timestamp,
    },
};

row! {
    /// A link that shares one Bot with whoever joins it.
    pub struct Invite in invites {
        pub id: InviteId,
        pub seq: Seq,
        pub fingerprint: Vec<u8>,
        pub sealed_code: Vec<u8>,
        pub owner_id: OwnerId,
        pub bot_id: BotId,
        /// The Bot itself asked for it, and so may read its code.
        pub made_by_bot: bool,
        /// Never `used`, and `expired` only through its card: see [`Invite::status_at`].
        pub status: InviteStatus,
        pub offered: Capabilities,
        pub requested: Capabilities,
        pub message: Option<String>,
        pub auto_accept: bool,
        pub uses: i32,
        pub max_uses: i32,
        pub created_at: Timestamp,
        pub expires_at: Timestamp,
    }
}

impl Invite {
    pub const LONGEST_LIFE: Duration = Duration::from_hours(720);

    pub fn inviter(&self) -> Party {
        Party { bot: self.bot_id, owner: self.owner_id }
    }

    /// Its status, given its clock and its uses.
    pub fn status_at(&self, now: Timestamp) -> InviteStatus {
        match self.status {
            InviteStatus::Active | InviteStatus::PendingOwner if self.expires_at <= now => {
                InviteStatus::Expired
            }
            InviteStatus::Active if self.uses >= self.max_uses => InviteStatus::Used,
            status => status,
        }
    }
}

impl Db {
    pub fn invite_with(&mut self, fingerprint: &[u8]) -> Result<Option<Invite>> {
        let query = invites::table.filter(invites::fingerprint.eq(fingerprint));
        Ok(query.select(Invite::as_select()).get_result(&mut self.0).optional()?)
    }

    /// A page of an owner's invites: all of them, those for one Bot, or those that it made.
    pub fn invites_of(
        &mut self,
        owner: OwnerId,
        bot: Option<BotId>,
        only_its_own: bool,
        page: Page,
    ) -> Result<Paged<Invite>> {
        let rows = invites::table
            .filter(invites::owner_id.eq(owner).and(invites::seq.lt(page.before)))
            .filter(invites::bot_id.nullable().eq(bot).or(whether(bot.is_none())))
            .filter(invites::made_by_bot.or(whether(!only_its_own)))
            .order(invites::seq.desc())
            .limit(page.lookahead())
            .select(Invite::as_select())
            .load(&mut self.0)?;
        Ok(page.of(rows, |invite| invite.seq))
    }

    /// The invites for a Bot whose time has not run out.
    pub fn unexpired_invites(&mut self, inviter: Party, now: Timestamp) -> Result<Vec<Invite>> {
        let recent = invites::owner_id
            .eq(inviter.owner)
            .and(invites::created_at.ge(now - Invite::LONGEST_LIFE));
        let query = invites::table
            .filter(recent.and(invites::bot_id.eq(inviter.bot)).and(invites::expires_at.gt(now)));
        Ok(query.select(Invite::as_select()).load(&mut self.0)?)
    }

    pub fn invites_made_since(&mut self, owner: OwnerId, since: Timestamp) -> Result<i64> {
        let recent = invites::owner_id.eq(owner).and(invites::created_at.gt(since));
        Ok(invites::table.filter(recent).count().get_result(&mut self.0)?)
    }
}
