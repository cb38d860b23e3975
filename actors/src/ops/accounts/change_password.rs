use super::password::{self, Proven};
use crate::{
    effects::tokens,
    ops::prelude::*,
    store::Owner,
    wire::{secret::Secret, status::TokenKind},
};

/// Changes the owner's password, when they ask and give both. It signs them out everywhere;
/// connectors keep working. Keep no copy of either. On `invalid_credentials`, ask again.
#[derive(Deserialize, JsonSchema)]
pub struct ChangePassword {
    current_password: Secret,
    /// At least 8 characters.
    new_password: Secret,
}

#[derive(Serialize, JsonSchema)]
pub struct PasswordChanged {
    ok: bool,
    note: &'static str,
}

impl Operation for ChangePassword {
    const SPEC: Spec =
        Spec::named("change_password").tool(Effect::Destructive).account_wide().widens();
    type Context = Call;
    type Output = PasswordChanged;

    async fn run(self, cx: &Call) -> Result<PasswordChanged> {
        let proven = Proven::caller(cx, &self.current_password).await?;
        let hash = password::hash_new(cx, &self.new_password).await?;
        cx.commit(move |tx, cx| {
            let owner = Owner {
                password_hash: hash.clone(),
                password_provisional: true,
                ..proven.owner(tx)?
            };
            tx.update(&owner)?;
            tx.replace_recovery_codes(owner.id, &[])?;
            tokens::revoke_where(tx, owner.id, |token| token.kind == TokenKind::Login)?;
            tx.audit(cx.actor, owner.id, &[owner.id], &Fact::PasswordChanged {})?;
            let note = "The owner is signed out everywhere, and should replace this password \
                when they next sign in.";
            Ok(PasswordChanged { ok: true, note })
        })
        .await
    }
}
