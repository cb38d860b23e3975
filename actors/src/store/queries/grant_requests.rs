//! Requests for capabilities. One waits for as long as a card asks about it.

use crate::{
    store::{Db, driver::prelude::*, row::row, schema::grant_requests as requests},
    wire::{
        capability::{Capability, Scope},
        error::Result,
        id::{ApprovalId, BotId, GrantRequestId, RelationshipId},
        time::Timestamp,
    },
};

row! {
    /// One Bot's wish for a capability over its friend.
    pub struct GrantRequest in requests {
        pub id: GrantRequestId,
        pub relationship_id: RelationshipId,
        pub grantee_bot: BotId,
        pub capability: Capability,
        pub scope: Scope,
        pub reason: Option<String>,
        /// The card whose id the asker was given, and under which it hears the outcome.
        pub first_card: ApprovalId,
        pub created_at: Timestamp,
    }
}

impl Db {
    /// The requests made on a friendship after `since`, in both directions.
    pub fn grant_requests_since(
        &mut self,
        id: RelationshipId,
        since: Timestamp,
    ) -> Result<Vec<GrantRequest>> {
        let recent = requests::relationship_id.eq(id).and(requests::created_at.gt(since));
        Ok(requests::table.filter(recent).select(GrantRequest::as_select()).load(&mut self.0)?)
    }
}
