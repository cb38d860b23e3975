use crate::{
    ops::prelude::*,
    wire::{status::TokenKind, views::Done},
};

/// Ends one of the owner's logins.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct EndSession {
    pub session_id: TokenId,
}

impl Operation for EndSession {
    const SPEC: Spec = Spec::named("end_session").protects().delete("/v1/me/sessions/{session_id}");
    type Context = Call;
    type Output = Done;

    async fn run(self, cx: &Call) -> Result<Done> {
        cx.commit(move |tx, Scope { caller, actor, .. }| {
            let own = tx
                .find(self.session_id)?
                .filter(|token| token.kind == TokenKind::Login && caller.covers_token(token));
            let login = own
                .ok_or_else(|| Code::TokenNotFound.because("session_id: you have no such login"))?;
            if login.revoked_at.is_none() {
                tx.revoke_token(login)?;
                tx.audit(*actor, caller.owner, &[caller.owner], &Fact::OwnerLogout {})?;
            }
            Ok(Done::OK)
        })
        .await
    }
}
