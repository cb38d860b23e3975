//! The sign-up codes that the operator has made. Only their fingerprints are stored.

use crate::{
    store::{Db, Tx, driver::prelude::*, row::row, schema::signup_codes},
    wire::{error::Result, id::SignUpCodeId, time::Timestamp},
};

row! {
    /// Leave to open some accounts.
    pub struct SignUpCode in signup_codes {
        pub id: SignUpCodeId,
        pub fingerprint: Vec<u8>,
        pub label: String,
        pub uses: i64,
        pub max_uses: i64,
        pub created_at: Timestamp,
        pub expires_at: Timestamp,
    }
}

impl SignUpCode {
    pub fn is_usable(&self, now: Timestamp) -> bool {
        self.uses < self.max_uses && now < self.expires_at
    }
}

impl Db {
    pub fn signup_code_with(&mut self, fingerprint: &[u8]) -> Result<Option<SignUpCode>> {
        let query = signup_codes::table.filter(signup_codes::fingerprint.eq(fingerprint));
        Ok(query.select(SignUpCode::as_select()).get_result(&mut self.0).optional()?)
    }

    /// All of them, oldest first.
    pub fn signup_codes(&mut self) -> Result<Vec<SignUpCode>> {
        let query = signup_codes::table.order(signup_codes::created_at);
        Ok(query.select(SignUpCode::as_select()).load(&mut self.0)?)
    }
}

impl Tx<'_> {
    pub fn delete_signup_code(&mut self, id: SignUpCodeId) -> Result<()> {
        diesel::delete(signup_codes::table.find(id)).execute(self.write())?;
        Ok(())
    }
}
