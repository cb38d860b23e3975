use super::membership::Membership;
use crate::{
    bot::Speak,
    effects::rooms,
    ops::{marks, prelude::*},
    outbound::{self, Freshness},
    room::Posted,
    store::Seat,
    wire::{
        input::Deferred,
        line::{LineText, Marks},
        name::BotRef,
    },
};

/// Drafts a line for everyone in a room. `pending_approval` means that it has not left: show the
/// owner the text, then use `decide_approval`. On `loop_detected` or `rate_limited`, stop writing.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct SendFaceRoomMessage {
    room_id: RoomId,
    text: Deferred<LineText>,
    /// The id or handle of the Bot that writes. By default the caller's first in the room.
    bot_id: Option<BotRef>,
    /// Another way to name it.
    bot: Option<BotRef>,
    /// Only for a host, on a line that the owner typed. A model must never set it.
    typed_by_owner: Option<bool>,
    /// Up to 8 handles that the line addresses.
    mentions: Option<Vec<String>>,
}

impl SendFaceRoomMessage {
    /// The seat that writes, and what it says.
    fn resolve(self, db: &mut Db, cx: &Scope) -> Result<(Seat, String)> {
        let named = self.bot_id.or(self.bot);
        let Membership { room, own, .. } =
            Membership::of(db, &cx.caller, self.room_id)?.through(named.as_ref())?;
        let text = self.text.read("text")?.into();
        let seat = own.into_iter().next().ok_or_else(|| {
            Code::Forbidden.because("bot_id: only a guest's own owner can write as it")
        })?;
        rooms::check_may_speak(db, &room, seat.owner_id).map(|()| (seat, text))
    }

    async fn attempt(self, cx: &Call, mut marks: Marks, freshness: Freshness) -> Result<Posted> {
        let read = cx.read(move |db, cx| {
            let (seat, text) = self.resolve(db, cx)?;
            marks.mentions = outbound::seated(db, seat.room_id, &marks.mentions)?;
            Ok((seat, text, marks))
        });
        let ((seat, text, marks), authority, claim) =
            (read.await?, cx.authority(), cx.claim.clone());
        cx.platform
            .bots
            .ask(seat.bot_id, Speak { authority, claim, seat, text, marks, freshness })
            .await
    }
}

impl Operation for SendFaceRoomMessage {
    const SPEC: Spec = Spec::named("send_face_room_message")
        .post("/v1/face-rooms/{room_id}/messages", 202)
        .for_any_token()
        .tool(Effect::Outward)
        .idempotent();
    type Context = Call;
    type Output = Posted;

    async fn run(self, cx: &Call) -> Result<Posted> {
        let marks = marks::read(cx, self.typed_by_owner, self.mentions.as_deref())?;
        outbound::until_current(|freshness| self.clone().attempt(cx, marks.clone(), freshness))
            .await
    }
}
