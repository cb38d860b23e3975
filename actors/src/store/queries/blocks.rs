//! Who has blocked whom. A block is marked on the two owners' relationships.

use crate::{
    store::{
        Db,
        driver::prelude::*,
        schema::relationships::{
            requester_blocks, requester_owner, table, target_blocks, target_owner,
        },
    },
    wire::{error::Result, id::OwnerId},
};

impl Db {
    /// The owners whom `owner` has blocked, some perhaps more than once.
    pub fn blocked_by(&mut self, owner: OwnerId) -> Result<Vec<OwnerId>> {
        let asked =
            table.filter(requester_owner.eq(owner).and(requester_blocks)).select(target_owner);
        let asking =
            table.filter(target_owner.eq(owner).and(target_blocks)).select(requester_owner);
        Ok([asked.load(&mut self.0)?, asking.load::<OwnerId>(&mut self.0)?].concat())
    }

    pub fn has_blocked(&mut self, owner: OwnerId, other: OwnerId) -> Result<bool> {
        Ok(self
            .relationships_between_owners(owner, other)?
            .iter()
            .any(|row| row.is_blocked_by(owner)))
    }

    pub fn either_blocks(&mut self, a: OwnerId, b: OwnerId) -> Result<bool> {
        Ok(self
            .relationships_between_owners(a, b)?
            .iter()
            .any(|row| row.requester_blocks || row.target_blocks))
    }
}
