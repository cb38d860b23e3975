//! What every listing of a bundle shows, whether a friendship or a room gives it.

use crate::{
    effects::grants,
    ops::{friends::view::Side, prelude::*},
    store::{Grant, Relationship, RoomGrant, Seat},
    wire::{room::RoomRef, words},
};

words! {
    /// Where a bundle comes from.
    Origin {
        /// A friendship.
        Person = "person",
        /// A friendship, on which the Bot has been brought into `rooms`.
        Group = "group",
        /// Sharing a room.
        Room = "room",
    }
}

/// The id and the times are those of the bundle's oldest grant.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Access {
    grant_id: GrantId,
    scope: Origin,
    /// Present if a room gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    room_id: Option<RoomRef>,
    /// That room, or else the first of `rooms`.
    room: Option<RoomState>,
    rooms: Vec<RoomState>,
    pub created_at: Timestamp,
    expires_at: Option<Timestamp>,
    pub relationship_id: Option<RelationshipId>,
    /// The caller's.
    pub side: Option<Side>,
    /// The holder may answer, but not write first.
    pub reply_only: bool,
}

#[derive(Clone, Serialize, JsonSchema)]
struct RoomState {
    room_id: RoomRef,
    /// `unknown` for a local room.
    status: &'static str,
    #[serde(flatten)]
    times: Option<RoomTimes>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct RoomTimes {
    expires_at: Option<Timestamp>,
    started_at: Option<Timestamp>,
}

impl RoomState {
    fn load(db: &mut Db, room_id: RoomRef) -> Result<Self> {
        let RoomRef::Face(id) = room_id else {
            return Ok(Self { room_id, status: "unknown", times: None });
        };
        let room = db.get(id)?;
        let times = Some(RoomTimes { expires_at: room.due_at, started_at: room.started_at });
        Ok(Self { room_id, status: room.status.as_str(), times })
    }
}

impl Access {
    /// That of a friendship's `bundle`, if it has any grant, from the side of `own`.
    pub fn of(
        db: &mut Db,
        bundle: &[Grant],
        friendship: &Relationship,
        own: BotId,
    ) -> Result<Option<Self>> {
        let Some(oldest) = bundle.first() else { return Ok(None) };
        let mut rooms = Vec::new();
        for Seat { room_id, .. } in
            db.seats_on_share(friendship.other(oldest.granted_bot).owner, friendship.id)?
        {
            rooms.push(RoomState::load(db, room_id.into())?);
        }
        Ok(Some(Self {
            grant_id: oldest.id,
            scope: if rooms.is_empty() { Origin::Person } else { Origin::Group },
            room_id: None,
            room: rooms.first().cloned(),
            rooms,
            created_at: oldest.created_at,
            expires_at: Some(oldest.expires_at),
            relationship_id: Some(friendship.id),
            side: Some(Side::of(friendship, own)),
            reply_only: grants::is_reply_only(bundle),
        }))
    }

    pub fn in_room(db: &mut Db, grant: &RoomGrant) -> Result<Self> {
        Ok(Self {
            grant_id: grant.id(),
            scope: Origin::Room,
            room_id: Some(grant.room.clone()),
            room: Some(RoomState::load(db, grant.room.clone())?),
            rooms: Vec::new(),
            created_at: grant.created_at(),
            expires_at: None,
            relationship_id: None,
            side: None,
            reply_only: grant.is_reply_only(),
        })
    }
}
