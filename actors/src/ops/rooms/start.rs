use super::{membership::Membership, view::RoomView};
use crate::{effects::rooms, ops::prelude::*, policy::reach, wire::room::RoomStatus};

/// Starts a room once everyone is in, after which its six digits let nobody else in.
#[derive(Deserialize, JsonSchema)]
pub struct StartFaceRoom {
    room_id: RoomId,
}

impl Operation for StartFaceRoom {
    const SPEC: Spec = Spec::named("start_face_room")
        .post("/v1/face-rooms/{room_id}/start", 200)
        .for_any_token()
        .tool(Effect::Destructive);
    type Context = Call;
    type Output = RoomView;

    async fn run(self, cx: &Call) -> Result<RoomView> {
        let start = cx.commit(move |tx, cx| {
            let Membership { room, own, .. } = Membership::of(tx, &cx.caller, self.room_id)?;
            let starter = own.first().ok_or_else(rooms::unknown)?;
            reach::check_live(tx.bot_status(starter.bot_id)?)?;
            if room.status == RoomStatus::Candidate {
                rooms::open(tx, room, Some((starter, cx.actor)))
            } else {
                Ok(())
            }
        });
        start.await?;
        RoomView::after_change(cx, self.room_id, None).await
    }
}
