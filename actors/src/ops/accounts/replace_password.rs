use super::password::{self, Proven};
use crate::{
    effects::pip::visitors,
    ops::{prelude::*, tokens},
    store::{Owner, Token},
    wire::{secret::Secret, status::TokenKind},
};

/// Sets a password that no assistant has seen, ends every other login, and gives recovery codes.
/// If the old password was provisional, the tokens that those logins made end too.
#[derive(Deserialize, JsonSchema)]
pub struct ReplacePassword {
    current_password: Secret,
    /// At least 8 characters.
    new_password: Secret,
}

#[derive(Serialize, JsonSchema)]
pub struct PasswordReplaced {
    ok: bool,
    /// Shown once. Each stands in for the password once.
    recovery_codes: Vec<Secret>,
}

impl Operation for ReplacePassword {
    const SPEC: Spec = Spec::named("replace_password").protects().post("/v1/me/password", 200);
    type Context = Call;
    type Output = PasswordReplaced;

    async fn run(self, cx: &Call) -> Result<PasswordReplaced> {
        let proven = Proven::caller(cx, &self.current_password).await?;
        if self.new_password.expose() == self.current_password.expose() {
            return Err(Error::invalid(
                "new_password",
                "choose one that differs from the current one",
            ));
        }
        let hash = password::hash_new(cx, &self.new_password).await?;
        cx.commit(move |tx, cx| {
            let (owner, this) = (proven.owner(tx)?, cx.caller.token);
            let is_doomed = |token: &Token| match token.kind {
                TokenKind::Login => token.id != this,
                _ => {
                    owner.password_provisional && token.minted_by.is_some_and(|login| login != this)
                }
            };
            for token in tx.live_tokens_of(owner.id)?.into_iter().filter(is_doomed) {
                if token.audience.is_some() {
                    tokens::end(tx, &cx.services, token, cx.actor)?;
                } else {
                    tx.revoke_token(token)?;
                }
            }
            for token in tx.access_tokens_of(owner.id)? {
                if owner.password_provisional && token.minted_by != this {
                    visitors::revoke(tx, token, cx.actor)?;
                }
            }
            let owner = Owner { password_hash: hash.clone(), password_provisional: false, ..owner };
            tx.update(&owner)?;
            tx.audit(cx.actor, owner.id, &[owner.id], &Fact::PasswordChanged {})?;
            Ok(PasswordReplaced {
                ok: true,
                recovery_codes: password::replace_recovery_codes(tx, owner.id)?,
            })
        })
        .await
    }
}
