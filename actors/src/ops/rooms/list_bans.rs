use super::membership::Membership;
use crate::{
    ops::prelude::*,
    store::Page,
    wire::{input::Count, views::NamedBot},
};

/// Lists, for the lead, the owners who are kept out of a room, newest first.
#[derive(Deserialize, JsonSchema)]
pub struct ListBans {
    room_id: RoomId,
    /// 100 by default, and at most 500.
    #[serde(default)]
    limit: Count,
    /// A `next_before` from an earlier page.
    #[serde(default)]
    before: Count,
}

#[derive(Serialize, JsonSchema)]
pub struct Bans {
    bans: Vec<BanRow>,
    next_before: Option<Seq>,
}

#[derive(Serialize, JsonSchema)]
struct BanRow {
    /// The Bot by which its owner was banned.
    #[serde(flatten)]
    bot: NamedBot,
    banned_at: Timestamp,
}

impl Operation for ListBans {
    const SPEC: Spec =
        Spec::named("list_face_room_bans").get("/v1/face-rooms/{room_id}/bans").also_connectors();
    type Context = Call;
    type Output = Bans;

    async fn run(self, cx: &Call) -> Result<Bans> {
        cx.read(move |db, cx| {
            let (room, _) = Membership::led(db, &cx.caller, self.room_id)?;
            let page =
                db.bans_in((&room.id.into(), room.creator), Page::new(self.limit, self.before))?;
            let bans = page.rows.iter().map(|ban| {
                Ok(BanRow { bot: db.get(ban.bot_id)?.named(), banned_at: ban.created_at })
            });
            Ok(Bans { bans: bans.collect::<Result<_>>()?, next_before: page.next_before })
        })
        .await
    }
}
