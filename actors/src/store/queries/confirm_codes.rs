//! The codes with which an owner confirms a tool call.

use crate::{
    store::{Db, Tx, driver::prelude::*, schema::confirm_codes as codes},
    wire::{error::Result, id::OwnerId, time::Timestamp},
};

impl Db {
    /// The fingerprint and binding of each of an owner's live codes.
    pub fn codes_of(&mut self, owner: OwnerId, now: Timestamp) -> Result<Vec<(Vec<u8>, String)>> {
        let live = codes::table.filter(codes::owner_id.eq(owner).and(codes::due_at.gt(now)));
        Ok(live.select((codes::fingerprint, codes::binding)).load(&mut self.0)?)
    }
}

impl Tx<'_> {
    pub fn insert_code(
        &mut self,
        owner: OwnerId,
        fingerprint: &[u8],
        binding: &str,
        until: Timestamp,
    ) -> Result<()> {
        self.delete_code(owner, fingerprint)?;
        let row = (
            codes::owner_id.eq(owner),
            codes::fingerprint.eq(fingerprint),
            codes::binding.eq(binding),
            codes::due_at.eq(until),
        );
        diesel::insert_into(codes::table).values(row).execute(self.write())?;
        Ok(())
    }

    pub fn delete_code(&mut self, owner: OwnerId, fingerprint: &[u8]) -> Result<()> {
        diesel::delete(codes::table.find((owner, fingerprint))).execute(self.write())?;
        Ok(())
    }
}
