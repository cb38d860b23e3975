use crate::{ops::prelude::*, wire::views::Done};

/// Ends this login, and no other.
#[derive(Deserialize, JsonSchema)]
pub struct LogOut {}

impl Operation for LogOut {
    const SPEC: Spec = Spec::named("log_out").post("/v1/auth/logout", 200);
    type Context = Call;
    type Output = Done;

    async fn run(self, cx: &Call) -> Result<Done> {
        cx.commit(|tx, Scope { caller, actor, .. }| {
            let token = tx.get(caller.token)?;
            tx.revoke_token(token)?;
            tx.audit(*actor, caller.owner, &[caller.owner], &Fact::OwnerLogout {})?;
            Ok(Done::OK)
        })
        .await
    }
}
