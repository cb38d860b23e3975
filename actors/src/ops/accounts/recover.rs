use super::{new_account::Login, password};
use crate::{
    effects::tokens,
    ops::prelude::*,
    store::Owner,
    wire::{
        fact::Actor,
        name,
        secret::{self, Secret},
        status::TokenKind,
    },
};

/// Sets a new password with a recovery code, ends every login, and signs in.
#[derive(Deserialize, JsonSchema)]
pub struct Recover {
    username: String,
    recovery_code: Secret,
    /// At least 8 characters.
    new_password: Secret,
}

impl Operation for Recover {
    const SPEC: Spec = Spec::named("recover").post("/v1/auth/recover", 200);
    type Context = Visit;
    type Output = Login;

    async fn run(self, cx: &Visit) -> Result<Login> {
        let (key, code) = (
            name::username_key(&self.username),
            secret::typed_fingerprint(self.recovery_code.expose()),
        );
        let attempt = cx.platform.attempts.guess(cx.source, Some(key.clone()), cx.now()).await?;
        let hash = password::hash_new(cx, &self.new_password).await?;
        let recovered = cx.services().store.commit(move |tx| {
            let owner = tx.owner_named(&key)?.ok_or_else(password::wrong)?;
            let owner_id = owner.id;
            if !tx.spend_recovery_code(owner_id, &code)? {
                return Err(password::wrong());
            }
            tx.update(&Owner {
                password_hash: hash.clone(),
                password_provisional: false,
                ..owner
            })?;
            tokens::revoke_where(tx, owner_id, |token| token.kind == TokenKind::Login)?;
            tx.audit(Actor::Owner(owner_id), owner_id, &[owner_id], &Fact::OwnerRecovered {})?;
            Ok(Login { owner_id, owner_token: tokens::issue_login(tx, owner_id)? })
        });
        recovered.await.inspect_err(|_| attempt.charge())
    }
}
