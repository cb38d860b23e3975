use super::{membership::Membership, view::Outline};
use crate::ops::prelude::*;

/// Lists the face rooms that the caller is in, newest first.
#[derive(Deserialize, JsonSchema)]
pub struct ListFaceRooms {}

#[derive(Serialize, JsonSchema)]
pub struct Rooms {
    rooms: Vec<Outline>,
}

pub fn list(db: &mut Db, cx: &Scope) -> Result<Vec<Outline>> {
    let all = Membership::all(db, &cx.caller)?;
    all.iter().map(|membership| Outline::load(db, cx, membership)).collect()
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
