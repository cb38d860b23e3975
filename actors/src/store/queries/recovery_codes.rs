//! The codes that stand in for a lost password. Only their fingerprints are stored.

use crate::{
    store::{Tx, driver::prelude::*, schema::recovery_codes as codes},
    wire::{error::Result, id::OwnerId},
};

impl Tx<'_> {
    pub fn replace_recovery_codes(
        &mut self,
        owner: OwnerId,
        fingerprints: &[Vec<u8>],
    ) -> Result<()> {
        diesel::delete(codes::table.filter(codes::owner_id.eq(owner))).execute(self.write())?;
        for fingerprint in fingerprints {
            let row = (codes::owner_id.eq(owner), codes::fingerprint.eq(fingerprint));
            diesel::insert_into(codes::table).values(row).execute(self.write())?;
        }
        Ok(())
    }

    /// Spends a code, if the owner has it.
    pub fn spend_recovery_code(&mut self, owner: OwnerId, fingerprint: &[u8]) -> Result<bool> {
        let code = codes::table.find((owner, fingerprint));
        let exists = diesel::select(diesel::dsl::exists(code)).get_result(&mut self.0)?;
        Ok(exists && diesel::delete(code).execute(self.write())? == 1)
    }
}
