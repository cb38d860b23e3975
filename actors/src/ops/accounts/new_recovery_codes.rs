use super::password::{self, Proven};
use crate::{ops::prelude::*, wire::secret::Secret};

/// Gives new recovery codes, and voids the earlier ones.
#[derive(Deserialize, JsonSchema)]
pub struct NewRecoveryCodes {
    password: Secret,
}

#[derive(Serialize, JsonSchema)]
pub struct RecoveryCodes {
    /// Shown once. Each stands in for the password once.
    recovery_codes: Vec<Secret>,
}

impl Operation for NewRecoveryCodes {
    const SPEC: Spec = Spec::named("new_recovery_codes").post("/v1/me/recovery-codes", 200);
    type Context = Call;
    type Output = RecoveryCodes;

    async fn run(self, cx: &Call) -> Result<RecoveryCodes> {
        let proven = Proven::caller(cx, &self.password).await?;
        cx.commit(move |tx, cx| {
            let owner = proven.owner(tx)?;
            if owner.password_provisional {
                return Err(Code::InvalidState
                    .because("an assistant has seen this password; replace it first"));
            }
            tx.audit(cx.actor, owner.id, &[owner.id], &Fact::RecoveryCodesReplaced {})?;
            Ok(RecoveryCodes { recovery_codes: password::replace_recovery_codes(tx, owner.id)? })
        })
        .await
    }
}
