//! The authorization codes and refresh tokens of OAuth. Only their fingerprints are stored.

use crate::{
    store::{
        Db, Tx,
        driver::prelude::*,
        schema::{oauth_codes as codes, oauth_grants as grants},
    },
    wire::{
        error::Result,
        id::{BotId, OwnerId, TokenId},
        time::Timestamp,
    },
};

/// What an owner has allowed, until its client fetches the tokens.
#[derive(Debug, Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = codes, treat_none_as_default_value = false)]
pub struct AuthorizationCode {
    pub fingerprint: Vec<u8>,
    pub owner_id: OwnerId,
    /// The login that allowed it.
    pub login_id: TokenId,
    pub bot_id: BotId,
    pub client_id: String,
    pub label: String,
    pub redirect_uri: String,
    pub audience: String,
    pub challenge: String,
    /// The connector that it was spent on.
    pub token_id: Option<TokenId>,
    pub due_at: Timestamp,
}

/// The refresh tokens of one connector. All begin with its family, so a spent one is known for
/// what it is without a row of its own.
#[derive(Debug, Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = grants)]
pub struct RefreshChain {
    pub token_id: TokenId,
    pub client_id: String,
    pub family: Vec<u8>,
    pub latest: Vec<u8>,
    pub previous: Vec<u8>,
    /// With the previous secret, it gives the latest tokens.
    pub salt: Vec<u8>,
    pub renewed_at: Timestamp,
}

impl Db {
    pub fn authorization_code(&mut self, fingerprint: &[u8]) -> Result<Option<AuthorizationCode>> {
        let query = codes::table.find(fingerprint).select(AuthorizationCode::as_select());
        Ok(query.get_result(&mut self.0).optional()?)
    }

    /// How many of an owner's codes can still be spent.
    pub fn open_authorizations(&mut self, owner: OwnerId, now: Timestamp) -> Result<i64> {
        let open = codes::token_id.is_null().and(codes::due_at.gt(now));
        Ok(codes::table
            .filter(codes::owner_id.eq(owner).and(open))
            .count()
            .get_result(&mut self.0)?)
    }

    pub fn refresh_chain(&mut self, family: &[u8]) -> Result<Option<RefreshChain>> {
        let query = grants::table.filter(grants::family.eq(family));
        Ok(query.select(RefreshChain::as_select()).get_result(&mut self.0).optional()?)
    }
}

impl Tx<'_> {
    pub fn save_authorization_code(&mut self, code: &AuthorizationCode) -> Result<()> {
        diesel::delete(codes::table.find(&code.fingerprint)).execute(self.append())?;
        diesel::insert_into(codes::table).values(code).execute(self.append())?;
        Ok(())
    }

    pub fn save_refresh_chain(&mut self, chain: &RefreshChain) -> Result<()> {
        self.delete_refresh_chain(chain.token_id)?;
        diesel::insert_into(grants::table).values(chain).execute(self.append())?;
        Ok(())
    }

    pub(super) fn delete_refresh_chain(&mut self, token: TokenId) -> Result<()> {
        diesel::delete(grants::table.find(token)).execute(self.append())?;
        Ok(())
    }
}
