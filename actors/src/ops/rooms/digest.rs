use std::collections::BTreeMap;

use crate::{
    effects::rooms::recap,
    ops::prelude::*,
    policy::limits::DAY,
    store::Room,
    wire::room::{Recap, Tally},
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
    rooms: Vec<Recap>,
    counts: Counts,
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
    const SPEC: Spec = Spec::named("get_digest").get("/v1/digest").also_bots();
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
                    rooms.push(recap::of(
                        &room,
                        &own,
                        &db.all_seats_if_few(id, Room::CIRCLE.into())?,
                    ));
                }
            }
            rooms.sort_by_key(|room| room.closed_at);
            Ok(Digest {
                digest_version: 1,
                week: start.format("%F"),
                period: Period { start, end: start + DAY * 7 },
                counts: Counts {
                    rooms: rooms.len(),
                    decisions: rooms.iter().map(|room| room.decisions).sum(),
                },
                rooms,
            })
        })
        .await
    }
}
