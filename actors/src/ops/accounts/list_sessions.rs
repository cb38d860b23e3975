use crate::{access::has_lapsed, ops::prelude::*, wire::status::TokenKind};

/// Lists the owner's live logins, newest first.
#[derive(Deserialize, JsonSchema)]
pub struct ListSessions {}

#[derive(Serialize, JsonSchema)]
pub struct Sessions {
    sessions: Vec<Session>,
}

#[derive(Serialize, JsonSchema)]
struct Session {
    session_id: TokenId,
    created_at: Timestamp,
    /// To within a minute.
    last_used_at: Option<Timestamp>,
    /// Whether it is the one that asks.
    current: bool,
}

impl Operation for ListSessions {
    const SPEC: Spec = Spec::named("list_sessions").get("/v1/me/sessions");
    type Context = Call;
    type Output = Sessions;

    async fn run(self, cx: &Call) -> Result<Sessions> {
        cx.read(|db, cx| {
            let mut logins = db.live_tokens_of(cx.caller.owner)?;
            logins.retain(|token| {
                token.kind == TokenKind::Login && !has_lapsed(token, cx.limits(), cx.now)
            });
            let sessions = logins.into_iter().map(|login| Session {
                session_id: login.id,
                created_at: login.created_at,
                last_used_at: login.last_used_at,
                current: login.id == cx.caller.token,
            });
            Ok(Sessions { sessions: sessions.collect() })
        })
        .await
    }
}
