//! Connector tokens.

pub mod create;
pub mod list;
pub mod revoke;

use super::prelude::*;
use crate::{policy::limits::{self, Limits}, store::Token, wire::{fact::Actor, status::TokenKind}};

/// The kinds of token that connectors hold.
pub const KINDS: &[TokenKind] = &[TokenKind::Connector, TokenKind::Host];

/// Refuses an owner who has all the connectors that they may.
pub fn check_room(db: &mut Db, limits: &Limits, owner: OwnerId) -> Result<()> {
    let active = db.live_tokens_of(owner)?.iter().filter(|token| KINDS.contains(&token.kind)).count();
    if limits::is_full(active, limits.connector_tokens_per_owner) {
        let advice = format!("you have {active} connector tokens; revoke one first");
        return Err(Code::TooManyTokens.because(advice));
    }
    Ok(())
}

/// Revokes a connector, unless that is done already.
pub fn end(tx: &mut Tx<'_>, token: Token, actor: Actor) -> Result<()> {
    if token.revoked_at.is_some() {
        return Ok(());
    }
    let fact = Fact::ConnectorTokenRevoked { label: &token.label };
    tx.audit(actor, token.id, &[token.owner_id], &fact)?;
    tx.revoke_token(token)
}
