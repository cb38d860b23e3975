use super::new_account::Login;
use crate::{
    effects::tokens,
    ops::prelude::*,
    wire::{fact::Actor, name, secret::Secret},
};

/// Signs in, for a new login token.
#[derive(Deserialize, JsonSchema)]
pub struct LogIn {
    /// In any case.
    username: Option<String>,
    password: Option<Secret>,
}

impl Operation for LogIn {
    const SPEC: Spec = Spec::named("log_in").post("/v1/auth/login", 200);
    type Context = Visit;
    type Output = Login;

    async fn run(self, cx: &Visit) -> Result<Login> {
        let key = name::username_key(&self.username.unwrap_or_default());
        let attempt = cx.platform.attempts.password(cx.address, key.clone(), cx.now())?;
        let owner = cx.services().store.read(move |db| db.owner_named(&key)).await?;
        let password = self.password.unwrap_or_else(|| String::new().into());
        let hash = owner.as_ref().map(|owner| &*owner.password_hash);
        let is_right = cx.platform.passwords.verify(&password, hash).await?;
        let Some(owner) = owner.filter(|_| is_right) else {
            attempt.charge();
            return Err(wrong());
        };
        let signed_in = cx.services().store.commit(move |tx| {
            // The password may have been changed while it was being checked.
            if tx.find(owner.id)?.is_none_or(|now| now.password_hash != owner.password_hash) {
                return Err(wrong());
            }
            tx.audit(Actor::Owner(owner.id), owner.id, &[owner.id], &Fact::OwnerLogin {})?;
            Ok(Login { owner_id: owner.id, owner_token: tokens::issue_login(tx, owner.id)? })
        });
        signed_in.await
    }
}

fn wrong() -> Error {
    Code::InvalidCredentials.because("the username or password is wrong")
}
