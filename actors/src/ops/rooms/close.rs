use super::membership::Membership;
use crate::{
    effects::rooms,
    ops::prelude::*,
    wire::{
        event::Event,
        room::{CloseReason, Notice, RoomStatus},
        room_fact::RoomFact,
    },
};

/// Ends a room that the owner's Bot leads, for everyone and for good. Use it only when the owner
/// asks. It takes a confirm code.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct CloseFaceRoom {
    room_id: RoomId,
}

#[derive(Serialize, JsonSchema)]
pub struct ClosedRoom {
    room_id: RoomId,
    status: RoomStatus,
    closed_at: Option<Timestamp>,
}

impl Operation for CloseFaceRoom {
    const SPEC: Spec = Spec::named("close_face_room")
        .post("/v1/face-rooms/{room_id}/close", 200)
        .also_connectors()
        .tool(Effect::Destructive)
        .two_step();
    type Context = Call;
    type Output = ClosedRoom;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let id = self.room_id;
        let (room, _) = cx.read(move |db, cx| Membership::led(db, &cx.caller, id)).await?;
        Ok(Summary::new(format!("Close the room {id} for all its {} members.", room.member_count))
            .for_models(cx))
    }

    async fn run(self, cx: &Call) -> Result<ClosedRoom> {
        let (room_id, reason) = (self.room_id, CloseReason::RoomClosed);
        cx.commit(move |tx, cx| {
            let (mut room, lead) = Membership::led(tx, &cx.caller, room_id)?;
            let notice = Notice::new(room_id, "The lead closed the room.");
            tx.emit_in(&room, Some(lead.bot_id), None, &Event::RoomClosed { notice })?;
            tx.audit_in(room_id, cx.acting(), room_id, RoomFact::Closed { reason })?;
            rooms::close(tx, &mut room, reason, cx.actor)?;
            Ok(ClosedRoom { room_id, status: room.status, closed_at: room.closed_at })
        })
        .await
    }
}
