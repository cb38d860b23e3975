//! Face rooms.

use crate::{
    store::{Db, Seat, driver::prelude::*, row::row, schema::rooms},
    wire::{
        error::Result,
        id::{BotId, OwnerId, RoomId, Seq},
        room::{Caption, CloseReason, RoomStatus},
        time::Timestamp,
    },
};

row! {
    /// A group that this server hosts.
    pub struct Room in rooms, due due_at {
        pub id: RoomId,
        pub seq: Seq,
        pub status: RoomStatus,
        /// Its six digits, while it is a candidate.
        pub code: Option<String>,
        pub creator: OwnerId,
        pub name: Option<Caption>,
        pub topic: Option<Caption>,
        pub note: Option<Caption>,
        pub max_members: i64,
        pub member_count: i64,
        /// Only the lead's owner may write.
        pub announce_only: bool,
        pub picked_lead: Option<BotId>,
        pub created_at: Timestamp,
        pub started_at: Option<Timestamp>,
        pub closed_at: Option<Timestamp>,
        pub close_reason: Option<CloseReason>,
        /// When it closed, until its log has been deleted.
        pub prune_from: Option<Timestamp>,
        /// When a candidate opens by itself.
        pub due_at: Option<Timestamp>,
    }
}

impl Room {
    /// The most seats at which everyone still hears of everyone.
    pub const CIRCLE: u16 = 64;

    pub fn is_crowd(&self) -> bool {
        self.member_count > Self::CIRCLE.into()
    }
}

impl Db {
    pub fn room_with_code(&mut self, code: &str) -> Result<Option<Room>> {
        let query = rooms::table.filter(rooms::code.eq(code)).select(Room::as_select());
        Ok(query.get_result(&mut self.0).optional()?)
    }

    /// The picked Bot's seat, else the earliest of the creator's, else the earliest of all.
    pub fn lead_of(&mut self, room: &Room) -> Result<Option<Seat>> {
        if let Some(picked) = room.picked_lead {
            return self.seat_of(room.id, picked);
        }
        match self.own_seats(room.id, room.creator)?.into_iter().next() {
            None => Ok(self.roster(room.id, 0, 1)?.pop()),
            creators => Ok(creators),
        }
    }

    /// The room that has been closed longest, if it closed before `cutoff` and still has its log.
    pub fn room_to_prune(&mut self, cutoff: Timestamp) -> Result<Option<Room>> {
        let query = rooms::table.filter(rooms::prune_from.lt(cutoff)).order(rooms::prune_from);
        Ok(query.select(Room::as_select()).get_result(&mut self.0).optional()?)
    }
}
