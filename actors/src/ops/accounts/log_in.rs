use super::{new_account::Login, password::Proven};
use crate::{
    access,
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
        let password = self.password.unwrap_or_else(|| String::new().into());
        let proven = Proven::by_name(cx, key, &password).await?;
        let services = cx.platform.services.clone();
        let signed_in = cx.services().store.commit(move |tx| {
            let owner = proven.owner(tx)?;
            let owner_id = owner.id;
            if owner.suspended_at.is_some() {
                return Err(access::suspended());
            }
            tokens::make_room_for_login(tx, &services.limits, owner_id)?;
            tx.audit(Actor::Owner(owner_id), owner_id, &[owner_id], &Fact::OwnerLogin {})?;
            Ok(Login { owner_id, owner_token: tokens::issue_login(tx, owner_id)? })
        });
        signed_in.await
    }
}
