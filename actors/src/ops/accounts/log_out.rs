use super::end_session::EndSession;
use crate::{ops::prelude::*, wire::views::Done};

/// Ends this login, and no other.
#[derive(Deserialize, JsonSchema)]
pub struct LogOut {}

impl Operation for LogOut {
    const SPEC: Spec = Spec::named("log_out").protects().post("/v1/auth/logout", 200);
    type Context = Call;
    type Output = Done;

    async fn run(self, cx: &Call) -> Result<Done> {
        EndSession { session_id: cx.caller.token }.run(cx).await
    }
}
