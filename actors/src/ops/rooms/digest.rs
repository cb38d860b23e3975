use std::collections::BTreeMap;

use crate::{
    effects::rooms::recap,
    ops::prelude::*,
    policy::limits::DAY,
    store::Room,
    wire::{
        room::{Recap, Tally},
        untrusted::Aside,
    },
};

/// Sums up the rooms in which the caller sat and that closed this week, from Monday 00:00 UTC.
#[derive(Deserialize, JsonSchema)]
pub struct GetDigest {}

#[derive(Serialize, JsonSchema)]
pub struct Digest {
    digest_version: u8,
    /// Its Monday, as `YYYY-MM-DD`.
    week: String,
    period: Period,
    /// In the order in which they closed.
    rooms: Vec<Row>,
    counts: Counts,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    #[serde(flatten)]
    recap: Recap,
    #[serde(flatten)]
    aside: Aside,
}

#[derive(Serialize, JsonSchema)]
struct Period {
    start: Timestamp,
    end: Timestamp,
}

#[derive(Serialize, JsonSchema)]
struct Counts {
    rooms: usize,
    #[serde(flatten)]
    decisions: Tally,
}

impl Operation for GetDigest {
    const SPEC: Spec =
        Spec::named("get_week_digest").get("/v1/digest").also_bots().tool(Effect::Reads);
    type Context = Call;
    type Output = Digest;

    async fn run(self, cx: &Call) -> Result<Digest> {
        cx.read(|db, cx| {
            let (start, seats) = (cx.now.start_of_week(), db.all_own_seats(cx.caller.owner)?);
            let mut by_room = BTreeMap::<_, Vec<_>>::new();
            for seat in seats.iter().filter(|seat| cx.caller.covers(seat.party())) {
                by_room.entry(seat.room_id).or_default().push(seat);
            }
            let mut rooms = Vec::new();
            for (id, own) in by_room {
                let room = db.get(id)?;
                if room.closed_at >= Some(start) {
                    let mut recap =
                        recap::of(&room, &own, &db.all_seats_if_few(id, Room::CIRCLE.into())?);
                    let mut aside = Aside::default();
                    recap.note = aside.pass(cx.caller.audience(), "note", recap.note);
                    rooms.push(Row { recap, aside });
                }
            }
            rooms.sort_by_key(|row| row.recap.closed_at);
            Ok(Digest {
                digest_version: 1,
                week: start.format("%F"),
                period: Period { start, end: start + DAY * 7 },
                counts: Counts {
                    rooms: rooms.len(),
                    decisions: rooms.iter().map(|row| row.recap.decisions).sum(),
                },
                rooms,
            })
        })
        .await
    }
}
