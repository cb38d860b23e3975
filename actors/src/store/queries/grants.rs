//! The capabilities that owners have granted.

use crate::{
    store::{Db, Tx, driver::prelude::*, row::row, schema::grants},
    wire::{
        capability::{Capability, Scope},
        error::Result,
        id::{BotId, GrantId, OwnerId, RelationshipId, Seq},
        status::GrantStatus,
        time::Timestamp,
    },
};

row! {
    /// One capability over `granted_bot`, held by `grantee_bot`.
    pub struct Grant in grants, due due_at {
        pub id: GrantId,
        pub seq: Seq,
        pub relationship_id: RelationshipId,
        pub grantor_owner: OwnerId,
        pub granted_bot: BotId,
        pub grantee_bot: BotId,
        pub capability: Capability,
        pub scope: Scope,
        pub status: GrantStatus,
        pub reply_only: bool,
        /// A default grant whose expiry nobody chose. Use extends it.
        pub renews: bool,
        /// When its grantor revoked it by name, rather than with the friendship.
        pub withdrawn_seq: Option<Seq>,
        pub created_at: Timestamp,
        pub expires_at: Timestamp,
        /// When its end is announced, and after that its end.
        pub due_at: Option<Timestamp>,
    }
}

impl Db {
    /// The grants of a relationship in one status, in both directions, oldest first.
    pub fn grants_of(&mut self, id: RelationshipId, status: GrantStatus) -> Result<Vec<Grant>> {
        let wanted = grants::relationship_id.eq(id).and(grants::status.eq(status));
        let query = grants::table.filter(wanted).order(grants::seq);
        Ok(query.select(Grant::as_select()).load(&mut self.0)?)
    }
}

impl Tx<'_> {
    /// Deletes the ended grants that `grant` succeeds, apart from the newest `kept` of those that were
    /// revoked by name, and as many of the others.
    pub fn forget_grants_before(&mut self, grant: &Grant, kept: usize) -> Result<()> {
        let alike = (grants::relationship_id.eq(grant.relationship_id))
            .and(grants::granted_bot.eq(grant.granted_bot))
            .and(grants::capability.eq(grant.capability));
        let ended = grants::table.filter(alike.and(grants::status.ne(GrantStatus::Active)));
        let newest_first =
            ended.order(grants::seq.desc()).select((grants::id, grants::withdrawn_seq.is_null()));
        let ended: Vec<(GrantId, bool)> = newest_first.load(&mut self.0)?;
        let (named, others): (Vec<_>, Vec<_>) =
            ended.into_iter().partition(|(_, is_other)| !is_other);
        for (id, _) in named.into_iter().skip(kept).chain(others.into_iter().skip(kept)) {
            diesel::delete(grants::table.find(id)).execute(self.write())?;
        }
        Ok(())
    }
}
