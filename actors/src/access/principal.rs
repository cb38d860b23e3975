//! The holder of a token.

use serde::{Deserialize, Serialize};

use crate::{
    policy::holds,
    store::{Bot, Db, Party, Token},
    wire::{
        error::{Code, Error, Result},
        fact::Actor,
        id::{BotId, OwnerId, TokenId},
        name::BotRef,
        status::{BotStatus, TokenKind},
        untrusted::Audience,
    },
};

/// A kind of caller, the owner behind it, and which of that owner's Bots it reaches.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Principal {
    pub(crate) token: TokenId,
    pub(crate) kind: TokenKind,
    pub(crate) owner: OwnerId,
    /// The only Bot that it reaches, if not all.
    pub(crate) scope: Option<BotId>,
    /// Whether a model reads its answers.
    is_read_by_model: bool,
}

impl From<&Token> for Principal {
    fn from(token: &Token) -> Self {
        Self {
            token: token.id,
            kind: token.kind,
            owner: token.owner_id,
            scope: token.bot_id,
            is_read_by_model: token.kind == TokenKind::Connector,
        }
    }
}

impl Principal {
    /// The same caller, who will hand its answers to a model. They then hold a peer's words only
    /// under `untrusted_content`, as a plain connector's do.
    pub fn read_by_model(self) -> Self {
        Self { is_read_by_model: true, ..self }
    }

    /// Whether it may see and act for this Bot.
    pub(crate) fn covers(&self, party: Party) -> bool {
        self.owner == party.owner && self.scope.is_none_or(|only| only == party.bot)
    }

    /// Whether `token` is its owner's, and reaches no Bot that it does not.
    pub(crate) fn covers_token(&self, token: &Token) -> bool {
        self.owner == token.owner_id && (self.scope.is_none() || self.scope == token.bot_id)
    }

    /// The first of `parties` that it covers.
    pub(crate) fn side(&self, parties: impl IntoIterator<Item = Party>) -> Option<Party> {
        parties.into_iter().find(|party| self.covers(*party))
    }

    /// The Bot that it is, if it holds a Bot token.
    pub(crate) fn as_bot(&self) -> Option<BotId> {
        self.scope.filter(|_| self.kind == TokenKind::Bot)
    }

    pub(crate) fn is_login(&self) -> bool {
        self.kind == TokenKind::Login
    }

    pub(crate) fn is_plain_connector(&self) -> bool {
        self.kind == TokenKind::Connector
    }

    /// Refuses a token that is for one Bot.
    pub(crate) fn check_whole_account(&self) -> Result<()> {
        let refusal = |_| {
            Err(Code::Forbidden.because("this token is for one Bot, and that concerns them all"))
        };
        self.scope.map_or(Ok(()), refusal)
    }

    pub(crate) fn speaks_for_person(&self) -> bool {
        holds::speaks_for_person(self.kind)
    }

    pub(crate) fn audience(&self) -> Audience {
        if self.is_read_by_model { Audience::Model } else { Audience::Program }
    }

    /// Who reads what `writer` wrote. An owner's own words need no fence.
    pub(crate) fn audience_for(&self, writer: OwnerId) -> Audience {
        if writer == self.owner { Audience::Program } else { self.audience() }
    }

    /// The Bots that it covers, in any status, oldest first.
    pub(crate) fn bots(&self, db: &mut Db) -> Result<Vec<Bot>> {
        match self.scope {
            Some(only) => Ok(vec![db.get(only)?]),
            None => db.bots_of(self.owner),
        }
    }

    /// The Bot that a connector means when it names none: its only one. A login always says which.
    pub(crate) fn implied_bot(&self, db: &mut Db) -> Result<Option<Bot>> {
        let mut bots = self.bots(db)?;
        Ok(bots.pop().filter(|_| bots.is_empty() && !self.is_login()))
    }

    /// Its own Bot with this id. Someone else's is `forbidden`.
    pub(crate) fn own_bot(&self, db: &mut Db, id: BotId) -> Result<Bot> {
        let bot = db.find(id)?.ok_or_else(no_such_bot)?;
        if !self.covers(bot.party()) {
            return Err(Code::Forbidden.because("bot_id: that Bot is not yours to use"));
        }
        Ok(bot)
    }

    /// Its own Bot with this id or, given none, its oldest.
    pub(crate) fn own_bot_or_oldest(&self, db: &mut Db, id: Option<BotId>) -> Result<Bot> {
        match id {
            Some(id) => self.own_bot(db, id),
            None => self.bots(db)?.into_iter().next().ok_or_else(no_such_bot),
        }
    }

    /// Its own Bot with this id or handle. Someone else's looks like no Bot at all.
    pub(crate) fn own_bot_named(&self, db: &mut Db, name: &BotRef) -> Result<Bot> {
        db.bot_named(name)?.filter(|bot| self.covers(bot.party())).ok_or_else(no_such_bot)
    }

    /// Who acts when it does, as its `bot`, what only a Bot can: that Bot, or the holder of its key.
    pub(crate) fn acting_as(&self, db: &mut Db, bot: BotId) -> Result<Actor> {
        match self.as_bot() {
            Some(own) => Ok(Actor::Bot(own)),
            None => Ok(Actor::Custodian(self.custodial_bot(db, Some(bot))?.id)),
        }
    }

    /// Its Bot `id`, or else its oldest, if the server holds that Bot's key.
    pub(crate) fn custodial_bot(&self, db: &mut Db, id: Option<BotId>) -> Result<Bot> {
        let candidates = match id {
            Some(id) => db.find(id)?.filter(|bot| self.covers(bot.party())).into_iter().collect(),
            None => self
                .bots(db)?
                .into_iter()
                .filter(|bot| bot.status != BotStatus::Revoked)
                .collect::<Vec<_>>(),
        };
        for bot in candidates {
            if db.is_custodial(bot.id)? {
                return Ok(bot);
            }
        }
        Err(not_custodial())
    }
}

/// The refusal to act as a Bot that is unknown, someone else's, or holds its own key.
pub fn not_custodial() -> Error {
    Code::NotCustodial.because("the server can act only for a Bot of yours whose key it holds")
}

fn no_such_bot() -> Error {
    Code::BotNotFound.because("bot_id: you have no such Bot; see your list of Bots")
}

/// The refusal of a token that is missing, unknown, lapsed or revoked.
pub fn unauthorized() -> Error {
    Code::Unauthorized.because("send a live token in the header `Authorization: Bearer <token>`")
}

/// The refusal of a right password or token, while its account is suspended.
pub fn suspended() -> Error {
    Code::AccountSuspended.because("this server's operator has suspended the account; ask them why")
}
