//! The rooms that a search finds.

use std::cmp::Reverse;

use super::{
    membership::Membership,
    view::{MOST_MEMBERS, Outline},
};
use crate::{ops::prelude::*, wire::name::Handle};

#[derive(Serialize, JsonSchema)]
pub struct FoundRoom {
    #[serde(flatten)]
    outline: Outline,
    /// The time of its latest event.
    updated_at: Option<Timestamp>,
    /// The first 200.
    members: Vec<FoundMember>,
}

#[derive(Serialize, JsonSchema)]
struct FoundMember {
    handle: Handle,
    display_name: String,
}

/// The `most` recently active of the caller's rooms whose name, topic or note, or a member's handle
/// or name, `matches`.
pub fn find(
    db: &mut Db,
    cx: &Scope,
    matches: impl Fn(&str) -> bool,
    most: usize,
) -> Result<Vec<FoundRoom>> {
    let mut rooms = Vec::new();
    for membership in Membership::all(db, &cx.caller)? {
        rooms.push((db.last_room_event(membership.room.id)?, membership));
    }
    rooms.sort_unstable_by_key(|(last, _)| Reverse(*last));

    let mut found = Vec::new();
    for (last, membership) in rooms {
        let room = &membership.room;
        let is_titled = [&room.name, &room.topic, &room.note]
            .into_iter()
            .flatten()
            .any(|caption| matches(&caption.text));
        if is_titled
            || db
                .any_member(room.id, |handle, name| matches(&handle.to_string()) || matches(name))?
        {
            let seats = db.roster(room.id, 0, MOST_MEMBERS)?.into_iter();
            found.push(FoundRoom {
                outline: Outline::load(db, cx, &membership)?,
                updated_at: last.map(|(_, at)| at),
                members: seats
                    .map(|seat| FoundMember {
                        handle: seat.handle,
                        display_name: seat.display_name,
                    })
                    .collect(),
            });
        }
        if found.len() == most {
            break;
        }
    }
    Ok(found)
}
