use std::net::IpAddr;

use serde_json::Value;

use super::{
    choice::Choice,
    entry::{self, Attempt, Key},
    view::RoomView,
};
use crate::{
    access::Budget, effects::rooms, ops::prelude::*, policy::limits, store::Room,
    wire::room::RoomStatus,
};

/// Enters the room of those who type the same six digits in the next ten minutes, or makes it. Use
/// it only when the owner gives you the digits, and never guess: wrong codes lock the owner out.
#[derive(Deserialize, JsonSchema)]
pub struct JoinFaceRoom {
    /// Six digits.
    #[serde(default)]
    #[schemars(with = "String")]
    code: Value,
    #[serde(flatten)]
    choice: Choice,
}

fn void() -> Error {
    Code::CodeVoid.because("code: it no longer lets anyone in; agree on other digits")
}

impl JoinFaceRoom {
    fn code(&self) -> Result<String> {
        let code = match &self.code {
            Value::String(text) => text.trim().to_owned(),
            other => other.to_string(),
        };
        let is_code =
            |code: &String| code.len() == 6 && code.bytes().all(|byte| byte.is_ascii_digit());
        Some(code).filter(is_code).ok_or_else(|| {
            Code::InvalidCode
                .because("code: give six of the digits 0 to 9, with nothing between them")
        })
    }

    /// The room, and whether it is new.
    fn enter(
        &self,
        tx: &mut Tx<'_>,
        cx: &Scope,
        code: &str,
        may_create: &Result<()>,
        ip: IpAddr,
    ) -> Result<(RoomId, bool)> {
        let (entrants, now) = (self.choice.entrants(tx, &cx.caller)?, tx.now());
        let Some(mut room) = tx.room_with_code(code)? else {
            may_create.clone()?;
            let size = cx.limits().face_room_max_members.min(cx.limits().face_room_member_cap);
            let room = Room {
                status: RoomStatus::Candidate,
                code: Some(code.to_owned()),
                started_at: None,
                due_at: Some(now + limits::seconds(cx.limits().face_room_ttl_seconds)),
                ..rooms::blank(cx.caller.owner, size, now)
            };
            let members = entry::newcomers(tx, cx, &room, entrants, void)?;
            return Ok((entry::found(tx, cx, room, &members, ip)?, true));
        };
        if room.due_at <= Some(now) {
            return Err(void());
        }
        let newcomers = entry::newcomers(tx, cx, &room, entrants, void)?;
        if !newcomers.is_empty() {
            entry::seat(tx, cx, &mut room, &newcomers, false)?;
        }
        Ok((room.id, false))
    }
}

impl Operation for JoinFaceRoom {
    const SPEC: Spec = Spec::named("join_face_room")
        .post("/v1/face-rooms/join", 200)
        .for_any_token()
        .tool(Effect::Outward)
        .widens();
    type Context = Call;
    type Output = RoomView;

    async fn run(self, cx: &Call) -> Result<RoomView> {
        self.choice.check(cx).await?;
        let mut attempt = Attempt::begin(cx, Key::Guess).await?;
        let (may_create, ip) = (attempt.turn.check(Budget::Creates), cx.source.address);
        let outcome = match self.code() {
            Ok(code) => cx.commit(move |tx, cx| self.enter(tx, cx, &code, &may_create, ip)).await,
            Err(refusal) => Err(refusal),
        };
        if matches!(outcome, Ok((_, true))) {
            attempt.turn.spend(Budget::Creates);
        }
        let (room, _) = attempt.settle(cx, outcome).await?;
        RoomView::after_change(cx, room, None).await
    }
}
