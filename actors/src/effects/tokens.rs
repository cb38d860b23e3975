//! Issuing and ending tokens.

use crate::{
    store::{Party, Token, Tx},
    wire::{
        error::Result,
        id::{BotId, OwnerId, TokenId},
        secret::{self, Secret},
        status::TokenKind,
    },
};

/// Makes a token. The secret is returned once, and only its fingerprint is stored.
pub fn issue(
    tx: &mut Tx<'_>,
    owner_id: OwnerId,
    kind: TokenKind,
    bot_id: Option<BotId>,
    label: &str,
) -> Result<(TokenId, Secret)> {
    let secret = Secret::random::<32>(if kind == TokenKind::Bot { "btk_" } else { "otk_" });
    let token = Token {
        id: TokenId::new(tx.now()),
        seq: tx.next_seq(),
        fingerprint: secret::fingerprint(secret.expose()),
        owner_id,
        kind,
        bot_id,
        label: label.to_owned(),
        created_at: tx.now(),
        last_used_at: None,
        revoked_at: None,
    };
    tx.insert(&token)?;
    Ok((token.id, secret))
}

/// Signs an owner in.
pub fn issue_login(tx: &mut Tx<'_>, owner: OwnerId) -> Result<Secret> {
    Ok(issue(tx, owner, TokenKind::Login, None, "")?.1)
}

/// Gives a Bot a token, which is from then on its only one.
pub fn replace_bot_token(tx: &mut Tx<'_>, party: Party) -> Result<Secret> {
    revoke_bot_tokens(tx, party)?;
    Ok(issue(tx, party.owner, TokenKind::Bot, Some(party.bot), "")?.1)
}

/// Ends the tokens with which a Bot acts as itself.
pub fn revoke_bot_tokens(tx: &mut Tx<'_>, party: Party) -> Result<()> {
    let tokens = tx.tokens_of(party.owner, &[TokenKind::Bot])?.into_iter();
    tokens
        .filter(|token| token.bot_id == Some(party.bot))
        .try_for_each(|token| tx.revoke_token(token))
}
