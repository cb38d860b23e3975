//! Issuing and ending tokens.

use std::cmp::Reverse;

use crate::{
    access,
    policy::limits::Limits,
    store::{Party, Token, Tx},
    wire::{
        error::Result,
        id::{BotId, OwnerId, TokenId},
        secret::{self, Secret},
        status::TokenKind,
    },
};

/// How many revoked tokens of each kind stay listed for an owner. The audit log has them all.
const REVOKED_KEPT: usize = 100;

/// A token that is about to be made.
#[derive(Debug, Clone, Copy)]
pub struct NewToken<'a> {
    pub owner_id: OwnerId,
    pub kind: TokenKind,
    pub bot_id: Option<BotId>,
    pub label: &'a str,
    /// The login that asks for it.
    pub minted_by: Option<TokenId>,
}

/// Makes a token. The secret is returned once, and only its fingerprint is stored.
pub fn issue(tx: &mut Tx<'_>, token: NewToken<'_>) -> Result<(TokenId, Secret)> {
    let NewToken { owner_id, kind, bot_id, label, minted_by } = token;
    if tx.get(owner_id)?.suspended_at.is_some() {
        return Err(access::suspended());
    }
    let secret = Secret::random::<32>(if kind == TokenKind::Bot { "btk_" } else { "otk_" });
    let token = Token {
        id: TokenId::new(tx.now()),
        seq: tx.next_seq(),
        fingerprint: secret::fingerprint(secret.expose()),
        owner_id,
        kind,
        bot_id,
        label: label.to_owned(),
        minted_by,
        created_at: tx.now(),
        last_used_at: None,
        revoked_at: None,
        suspended: false,
        audience: None,
        expires_at: None,
    };
    tx.insert(&token)?;
    tx.forget_revoked_tokens(owner_id, kind, REVOKED_KEPT)?;
    Ok((token.id, secret))
}

/// Ends the logins that were used longest ago, if one more would be too many. A refusal could lock
/// their owner out.
pub fn make_room_for_login(tx: &mut Tx<'_>, limits: &Limits, owner: OwnerId) -> Result<()> {
    let mut logins = tx.live_tokens_of(owner)?;
    logins.retain(|token| token.kind == TokenKind::Login);
    logins.sort_by_key(|token| Reverse(token.last_used_at.unwrap_or(token.created_at)));
    let mut surplus = logins.into_iter().skip(limits.logins_per_owner.get() as usize - 1);
    surplus.try_for_each(|login| tx.revoke_token(login))
}

/// Signs an owner in.
pub fn issue_login(tx: &mut Tx<'_>, owner_id: OwnerId) -> Result<Secret> {
    Ok(issue(
        tx,
        NewToken { owner_id, kind: TokenKind::Login, bot_id: None, label: "", minted_by: None },
    )?
    .1)
}

/// Gives a Bot a token, which is from then on its only one.
pub fn replace_bot_token(
    tx: &mut Tx<'_>,
    party: Party,
    minted_by: Option<TokenId>,
) -> Result<Secret> {
    revoke_bot_tokens(tx, party)?;
    let (owner_id, bot_id) = (party.owner, Some(party.bot));
    Ok(issue(tx, NewToken { owner_id, kind: TokenKind::Bot, bot_id, label: "", minted_by })?.1)
}

/// Ends the tokens with which a Bot acts as itself.
pub fn revoke_bot_tokens(tx: &mut Tx<'_>, party: Party) -> Result<()> {
    revoke_where(tx, party.owner, |token| {
        token.kind == TokenKind::Bot && token.bot_id == Some(party.bot)
    })
}

/// Ends each of an owner's tokens that is `doomed`.
pub fn revoke_where(
    tx: &mut Tx<'_>,
    owner: OwnerId,
    doomed: impl Fn(&Token) -> bool,
) -> Result<()> {
    tx.live_tokens_of(owner)?
        .into_iter()
        .filter(doomed)
        .try_for_each(|token| tx.revoke_token(token))
}
