use super::{choice::Choice, membership::Membership, view::RoomView};
use crate::{
    effects::rooms::seats,
    ops::prelude::*,
    store::Seat,
    wire::{
        name::Handle,
        room::{CloseReason, RoomStatus},
    },
};

/// Takes the caller's Bots out of a room: those named, or else all. Their waiting lines are dropped.
/// The room closes when its last Bot leaves.
#[derive(Deserialize, JsonSchema)]
pub struct LeaveFaceRoom {
    room_id: RoomId,
    #[serde(flatten)]
    choice: Choice,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Departure {
    /// The caller still has a seat.
    Partial(Box<RoomView>),
    Whole {
        room_id: RoomId,
        status: RoomStatus,
        left: Vec<Handle>,
    },
}

impl Operation for LeaveFaceRoom {
    const SPEC: Spec = Spec::named("leave_face_room")
        .post("/v1/face-rooms/{room_id}/leave", 200)
        .for_any_token()
        .tool(Effect::Destructive);
    type Context = Call;
    type Output = Departure;

    async fn run(self, cx: &Call) -> Result<Departure> {
        let Self { room_id, choice } = self;
        let leave = cx.commit(move |tx, cx| {
            let (own, names) = (Membership::of(tx, &cx.caller, room_id)?.own, choice.names()?);
            let is_meant =
                |seat: &Seat| names.is_empty() || names.iter().any(|name| seat.is_named(name));
            let (leaving, staying): (Vec<_>, Vec<_>) = own.into_iter().partition(is_meant);
            if leaving.is_empty() && !names.is_empty() {
                return Err(
                    Code::BotNotFound.because("bots: none of these is yours and in the room")
                );
            }
            seats::end(tx, &leaving, CloseReason::RoomLeft, cx.acting())?;
            let (status, left) =
                (tx.get(room_id)?.status, leaving.into_iter().map(|seat| seat.handle).collect());
            Ok(staying.is_empty().then_some(Departure::Whole { room_id, status, left }))
        });
        match leave.await? {
            Some(whole) => Ok(whole),
            None => Ok(Departure::Partial(RoomView::after_change(cx, room_id, None).await?.into())),
        }
    }
}
