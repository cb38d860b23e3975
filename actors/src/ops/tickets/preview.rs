use super::Presented;
use crate::{
    ops::prelude::*,
    wire::room::{Badge, RoomStatus},
};

/// Shows which room a ticket leads to. It changes nothing.
#[derive(Deserialize, JsonSchema)]
pub struct PreviewRoomInvite {
    ticket: Presented,
}

#[derive(Serialize, JsonSchema)]
pub struct RoomPreview {
    room_id: RoomId,
    name: Option<String>,
    status: RoomStatus,
    lead: Option<Badge>,
    member_count: i64,
    max_members: i64,
    /// That of the ticket.
    expires_at: Option<Timestamp>,
}

impl Operation for PreviewRoomInvite {
    const SPEC: Spec = Spec::named("preview_room_invite").get("/v1/face-rooms/invites/{ticket}");
    type Context = Visit;
    type Output = RoomPreview;

    async fn run(self, cx: &Visit) -> Result<RoomPreview> {
        let now = cx.now();
        let preview = cx.services().store.read(move |db| {
            let (ticket, room) = self.ticket.for_face_room(db)?.ok_or_else(super::unknown)?;
            super::check_admits(&ticket, &room, now)?;
            let lead = db.lead_of(&room)?;
            Ok(RoomPreview {
                room_id: room.id,
                name: room.name.map(|name| name.text),
                status: room.status,
                lead: lead.map(|seat| Badge {
                    handle: seat.handle,
                    display_name: seat.display_name,
                    owner_name: seat.owner_name,
                }),
                member_count: room.member_count,
                max_members: room.max_members,
                expires_at: ticket.expires_at,
            })
        });
        super::settle_preview(cx, preview.await).await
    }
}
