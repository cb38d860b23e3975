use super::{
    membership::Membership,
    view::{MOST_MEMBERS, MemberView},
};
use crate::{
    ops::prelude::*,
    wire::input::{Count, Text},
};

/// Lists a room's members in join order, a page at a time.
#[derive(Deserialize, JsonSchema)]
pub struct ListFaceRoomMembers {
    room_id: RoomId,
    /// A `next_after` from an earlier page.
    #[serde(default)]
    after: Count,
    /// 200 by default, and at most 500.
    #[serde(default)]
    limit: Count,
    /// Only those with this in their handle, their name or their owner's, in any case.
    q: Option<Text<0, 100>>,
}

#[derive(Serialize, JsonSchema)]
pub struct RosterPage {
    members: Vec<MemberView>,
    member_count: i64,
    /// Null on the last page.
    next_after: Option<Seq>,
}

impl Operation for ListFaceRoomMembers {
    const SPEC: Spec = Spec::named("list_face_room_members")
        .get("/v1/face-rooms/{room_id}/members")
        .for_any_token()
        .tool(Effect::Reads);
    type Context = Call;
    type Output = RosterPage;

    async fn run(self, cx: &Call) -> Result<RosterPage> {
        let (after, limit) = (
            self.after.as_cursor("after")?.unwrap_or(0),
            self.limit.within(MOST_MEMBERS, 500).max(1),
        );
        let wanted = self.q.as_deref().unwrap_or_default().trim().to_lowercase();
        cx.read(move |db, cx| {
            let room = Membership::of(db, &cx.caller, self.room_id)?.room;
            let mut seats =
                db.roster_where(room.id, after, limit + 1, |seat| seat.has_name_with(&wanted))?;
            let has_more = seats.len() > limit as usize;
            seats.truncate(limit as usize);
            Ok(RosterPage {
                next_after: seats.last().filter(|_| has_more).map(|last| last.seq),
                members: MemberView::load_all(db, cx, &room, seats)?,
                member_count: room.member_count,
            })
        })
        .await
    }
}
