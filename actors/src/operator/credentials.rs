//! Letting an owner back in.

use std::sync::Arc;

use super::{Obeyed, selection};
use crate::{
    effects::tokens,
    ops::{CONNECTOR_KINDS, NewConnector, end_connector},
    services::Services,
    store::{Db, Owner, Token},
    wire::{
        error::{Code, Error, Result},
        fact::{Actor, Fact},
        id::{OwnerId, TokenId},
        secret::Secret,
        status::TokenKind,
    },
};

pub(super) async fn reset_password(services: &Services, account: String) -> Result<Obeyed> {
    let password = Secret::legible();
    let password_hash = services.passwords.hash(&password).await?;
    let reset = services.store.commit(move |tx| {
        let owner = selection::account(tx, &account)?;
        let (id, username) = (owner.id, owner.username.clone());
        tx.update(&Owner { password_hash: password_hash.clone(), ..owner })?;
        // Whoever had the old password could have made themselves recovery codes.
        tx.replace_recovery_codes(id, &[])?;
        tokens::revoke_where(tx, id, |token| token.kind == TokenKind::Login)?;
        tx.audit(Actor::Operator, id, &[id], &Fact::PasswordReset {}).map(|()| username)
    });
    Ok(Obeyed::Password { username: reset.await?, password })
}

pub(super) async fn reissue_token(
    services: &Arc<Services>,
    account: String,
    named: Option<TokenId>,
) -> Result<Obeyed> {
    let shared = services.clone();
    let reissued = services.store.commit(move |tx| {
        let Owner { id, username, .. } = selection::account(tx, &account)?;
        let old = choose(tx, id, named)?;
        let (like, replaces) = (old.as_ref(), old.as_ref().map(|old| old.id));
        let connector = NewConnector::new(
            like.map(|old| &*old.label),
            like.is_some_and(|old| old.kind == TokenKind::Host),
            like.and_then(|old| old.bot_id),
            None,
        );
        old.into_iter().try_for_each(|old| end_connector(tx, &shared, old, Actor::Operator))?;
        let (token_id, token) = connector.mint(tx, &shared.limits, id, Actor::Operator)?;
        Ok(Obeyed::Token { username, token_id, token, replaces })
    });
    reissued.await
}

/// The token that is `named`, or else the only one that works, or else the newest.
fn choose(db: &mut Db, owner: OwnerId, named: Option<TokenId>) -> Result<Option<Token>> {
    let mut all = db.tokens_of(owner, CONNECTOR_KINDS)?;
    // One that came by OAuth is had again by consent, and must not become one that never expires.
    all.retain(|token| token.audience.is_none());
    if let Some(named) = named {
        let unknown = || {
            Code::TokenNotFound
                .because("token: that account has no such connector, or it came by OAuth")
        };
        return all.into_iter().find(|token| token.id == named).ok_or_else(unknown).map(Some);
    }
    all.sort_by_key(|token| token.revoked_at.is_some());
    let working = all.iter().filter(|token| token.revoked_at.is_none());
    let working: Vec<_> = working.map(|token| format!("{} {:?}", token.id, token.label)).collect();
    if working.len() > 1 {
        return Err(Error::invalid("token", format_args!("name one of {}", working.join(", "))));
    }
    Ok(all.into_iter().next())
}
