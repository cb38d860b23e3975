//! Bearer tokens. Only their fingerprints are stored.

use diesel::dsl::not;

use crate::{
    store::{
        Db, Tx,
        driver::prelude::*,
        prepared::execute,
        row::row,
        schema::{inbox_cursors, tokens},
    },
    wire::{
        error::Result,
        id::{BotId, OwnerId, Seq, TokenId},
        status::TokenKind,
        time::Timestamp,
    },
};

row! {
    /// A login, a connector token or a Bot token.
    pub struct Token in tokens {
        pub id: TokenId,
        pub seq: Seq,
        pub fingerprint: Vec<u8>,
        pub owner_id: OwnerId,
        pub kind: TokenKind,
        /// The only Bot that it reaches.
        pub bot_id: Option<BotId>,
        pub label: String,
        /// The login that made it.
        pub minted_by: Option<TokenId>,
        pub created_at: Timestamp,
        pub last_used_at: Option<Timestamp>,
        pub revoked_at: Option<Timestamp>,
        /// Its owner is suspended. It works again when they are reinstated.
        pub suspended: bool,
        /// For an OAuth access token: the only URL at which it works.
        pub audience: Option<String>,
        /// For an OAuth access token: when it must be refreshed.
        pub expires_at: Option<Timestamp>,
    }
}

impl Token {
    pub fn is_live(&self) -> bool {
        self.revoked_at.is_none() && !self.suspended
    }
}

impl Db {
    pub fn token_with(&mut self, fingerprint: &[u8]) -> Result<Option<Token>> {
        let query = tokens::table.filter(tokens::fingerprint.eq(fingerprint));
        Ok(query.select(Token::as_select()).get_result(&mut self.0).optional()?)
    }

    /// An owner's tokens of these kinds, revoked ones included, newest first.
    pub fn tokens_of(&mut self, owner: OwnerId, kinds: &[TokenKind]) -> Result<Vec<Token>> {
        let mut found = Vec::new();
        for kind in kinds {
            let query = tokens::table.filter(tokens::owner_id.eq(owner).and(tokens::kind.eq(kind)));
            found.extend(query.select(Token::as_select()).load(&mut self.0)?);
        }
        found.sort_unstable_by_key(|token: &Token| std::cmp::Reverse(token.seq));
        Ok(found)
    }

    /// An owner's tokens that are not revoked, newest first.
    pub fn live_tokens_of(&mut self, owner: OwnerId) -> Result<Vec<Token>> {
        let live =
            tokens::table.filter(tokens::owner_id.eq(owner).and(tokens::revoked_at.is_null()));
        Ok(live.order(tokens::seq.desc()).select(Token::as_select()).load(&mut self.0)?)
    }

    pub fn is_token_live(&mut self, id: TokenId) -> Result<bool> {
        let is_live = tokens::revoked_at.is_null().and(not(tokens::suspended));
        let query = tokens::table.find(id).select(is_live);
        let read = |db: &mut Self| Ok(query.get_result(&mut db.0).optional()?.unwrap_or(false));
        self.recalled(|known| &mut known.live_tokens, id, read)
    }
}

impl Tx<'_> {
    pub fn touch_token(&mut self, id: TokenId) -> Result<()> {
        let used = tokens::last_used_at.eq(self.now());
        execute!(diesel::update(tokens::table.find(id)).set(used), self.write())?;
        Ok(())
    }

    /// Deletes all but the newest `kept` of an owner's revoked tokens of one kind.
    pub fn forget_revoked_tokens(
        &mut self,
        owner: OwnerId,
        kind: TokenKind,
        kept: usize,
    ) -> Result<()> {
        let own = tokens::owner_id.eq(owner).and(tokens::kind.eq(kind));
        let revoked = tokens::table.filter(own.and(tokens::revoked_at.is_not_null()));
        let newest_first = revoked.order(tokens::seq.desc()).select(tokens::id);
        for id in newest_first.load::<TokenId>(&mut self.0)?.into_iter().skip(kept) {
            diesel::delete(inbox_cursors::table.filter(inbox_cursors::token_id.eq(id)))
                .execute(self.write())?;
            diesel::delete(tokens::table.find(id)).execute(self.write())?;
        }
        Ok(())
    }

    /// Stops a token as [`Self::revoke_token`] does, or lets it work again.
    pub fn suspend_token(&mut self, token: Token, suspended: bool) -> Result<()> {
        let token = Token { suspended, ..token };
        self.update(&token)?;
        self.publish().revoked.extend(suspended.then_some(token.into()));
        Ok(())
    }

    /// Gives a token another secret. The old one stops as [`Self::revoke_token`] would stop it.
    pub fn rekey_token(
        &mut self,
        token: Token,
        fingerprint: Vec<u8>,
        until: Timestamp,
    ) -> Result<()> {
        self.update(&Token { fingerprint, expires_at: Some(until), ..token.clone() })?;
        self.publish().revoked.push(token.into());
        Ok(())
    }

    /// Ends a token. Its cached session and its streams end before this change is answered.
    pub fn revoke_token(&mut self, mut token: Token) -> Result<()> {
        if token.revoked_at.is_none() {
            token.revoked_at = Some(self.now());
            self.delete_refresh_chain(token.id)?;
            self.update(&token)?;
            self.publish().revoked.push(token.into());
        }
        Ok(())
    }
}
