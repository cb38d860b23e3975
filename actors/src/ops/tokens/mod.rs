//! Connector tokens.

pub mod create;
pub mod list;
pub mod revoke;

use super::prelude::*;
use crate::{
    effects::webhooks,
    policy::limits::{self, Limits},
    services::Services,
    store::{Party, Token},
    wire::{fact::Actor, status::TokenKind},
};

/// The kinds of token that connectors hold.
pub const KINDS: &[TokenKind] = &[TokenKind::Connector, TokenKind::Host];

/// Refuses an owner who has all the connectors that they may.
pub fn check_room(db: &mut Db, limits: &Limits, owner: OwnerId) -> Result<()> {
    let active =
        db.live_tokens_of(owner)?.iter().filter(|token| KINDS.contains(&token.kind)).count();
    if limits::is_full(active, limits.connector_tokens_per_owner) {
        let advice = format!("you have {active} connector tokens; revoke one first");
        return Err(Code::TooManyTokens.because(advice));
    }
    Ok(())
}

/// Revokes a connector, unless that is done already. One that came by OAuth is a third party's, so a
/// webhook that it set ends with it.
pub fn end(tx: &mut Tx<'_>, services: &Services, token: Token, actor: Actor) -> Result<()> {
    if token.revoked_at.is_some() {
        return Ok(());
    }
    let fact = Fact::ConnectorTokenRevoked { label: &token.label };
    tx.audit(actor, token.id, &[token.owner_id], &fact)?;
    if let Some(bot) = token.bot_id.filter(|_| token.audience.is_some())
        && let Some((_, target)) = webhooks::configured(tx, &services.master_key, bot)?
        && target.set_by == Some(token.id)
    {
        webhooks::clear(tx, &services.master_key, Party { bot, owner: token.owner_id }, actor)?;
    }
    tx.revoke_token(token)
}
