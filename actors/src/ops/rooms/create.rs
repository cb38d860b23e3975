use super::{choice::Choice, entry, settings, view::RoomView};
use crate::{
    access::Budget,
    effects::rooms,
    ops::prelude::*,
    store::Room,
    wire::input::{Note, Text},
};

const USUAL_SIZE: u32 = 256;

/// Makes a named room for a group or a topic, led by the owner's Bot. Others enter it by a link
/// from `create_room_invite`.
#[derive(Deserialize, JsonSchema)]
pub struct CreateFaceRoom {
    name: Text<1, 60>,
    topic: Option<Note>,
    /// 256 by default, and at most 10,000 unless the server says otherwise.
    max_members: Option<u32>,
    #[serde(flatten)]
    choice: Choice,
}

impl Operation for CreateFaceRoom {
    const SPEC: Spec = Spec::named("create_face_room")
        .post("/v1/face-rooms", 201)
        .also_connectors()
        .tool(Effect::Outward)
        .widens();
    type Context = Call;
    type Output = RoomView;

    async fn run(self, cx: &Call) -> Result<RoomView> {
        let usual = USUAL_SIZE.min(cx.services().limits.face_room_member_cap.get());
        let room = Room {
            name: Some(settings::name(cx, &self.name).await?),
            topic: settings::topic(cx, self.topic.as_deref()).await?,
            ..rooms::blank(
                cx.caller.owner,
                settings::size(cx, self.max_members.unwrap_or(usual))?,
                cx.now(),
            )
        };
        self.choice.check(cx).await?;

        let mut turn = cx.platform.room_budgets.turn(Some(cx.caller.owner), None, cx.now()).await?;
        turn.check(Budget::Foundings)?;
        let ip = cx.source.address;
        let made = cx.commit(move |tx, cx| {
            let entrants = self.choice.entrants(tx, &cx.caller)?;
            if entrants.iter().all(|entrant| entrant.share.is_some()) {
                return Err(Error::invalid("bots", "name one of your own too, to lead the room"));
            }
            let members = entry::newcomers(tx, cx, &room, entrants, rooms::unknown)?;
            entry::found(tx, cx, room.clone(), &members, ip)
        });
        let room = made.await?;
        turn.spend(Budget::Foundings);
        RoomView::after_change(cx, room, None).await
    }
}
