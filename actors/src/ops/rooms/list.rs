use super::{membership::Membership, view::Outline};
use crate::{
    ops::{bots::card::Face, prelude::*},
    store::Seat,
};

/// Lists the face rooms that the caller is in, newest first.
#[derive(Deserialize, JsonSchema)]
pub struct ListFaceRooms {}

#[derive(Serialize, JsonSchema)]
pub struct Rooms {
    rooms: Vec<RoomRow>,
}

#[derive(Serialize, JsonSchema)]
pub struct RoomRow {
    #[serde(flatten)]
    outline: Outline,
    my_bots: Vec<Face>,
    /// The guests that the caller brought.
    brought_bots: Vec<Face>,
}

pub fn list(db: &mut Db, cx: &Scope) -> Result<Vec<RoomRow>> {
    let all = Membership::all(db, &cx.caller)?;
    let mut faces =
        |seats: &[Seat]| seats.iter().map(|seat| Face::seated(db, seat)).collect::<Result<_>>();
    let row = |Membership { room, own, guests }| {
        Ok(RoomRow {
            outline: Outline::new(cx, &room),
            my_bots: faces(&own)?,
            brought_bots: faces(&guests)?,
        })
    };
    all.into_iter().map(row).collect()
}

impl Operation for ListFaceRooms {
    const SPEC: Spec =
        Spec::named("list_face_rooms").get("/v1/face-rooms").for_any_token().tool(Effect::Reads);
    type Context = Call;
    type Output = Rooms;

    async fn run(self, cx: &Call) -> Result<Rooms> {
        Ok(Rooms { rooms: cx.read(list).await? })
    }
}
