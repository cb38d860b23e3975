//! Who sits, and who sat, in which room.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    store::{Db, Party, Room, Tx, driver::prelude::*, prepared::execute, schema::seats},
    wire::{
        error::Result,
        id::{BotId, OwnerId, RelationshipId, RoomId, Seq},
        name::{BotRef, Handle},
        room::{Caption, Member, Tally},
        status::MessageStatus,
        time::Timestamp,
    },
};

/// One stay of one Bot in one room.
#[derive(Debug, Clone, Queryable, Selectable, Insertable, Serialize, Deserialize)]
#[diesel(table_name = seats, treat_none_as_default_value = false)]
pub struct Seat {
    /// The cursor of its join: the first event that it may read.
    pub seq: Seq,
    /// The first event that it may no longer read, or [`Seat::STAYING`].
    pub left_seq: Seq,
    pub room_id: RoomId,
    pub bot_id: BotId,
    pub owner_id: OwnerId,
    /// For a guest: the owner who brought it.
    pub brought_by: Option<OwnerId>,
    /// For a guest: the friendship on which it was shared with them.
    pub share: Option<RelationshipId>,
    /// Its own owner took it, by a login or a host.
    pub chosen: bool,
    pub handle: Handle,
    pub display_name: String,
    pub owner_name: String,
    pub role: Option<String>,
    /// The room's note when it ended.
    pub last_note: Option<Caption>,
    pub approved: i64,
    pub rejected: i64,
    pub cancelled: i64,
    pub expired: i64,
    pub joined_at: Timestamp,
}

/// A part of a room's log that a reader may see.
#[derive(Debug, Clone)]
pub struct Span {
    pub room: RoomId,
    pub cursors: Range<Seq>,
}

impl Seat {
    /// The `left_seq` of a seat that has not ended.
    pub const STAYING: Seq = Seq::MAX;

    pub fn is_current(&self) -> bool {
        self.left_seq == Self::STAYING
    }

    pub fn party(&self) -> Party {
        Party { bot: self.bot_id, owner: self.owner_id }
    }

    pub fn is_named(&self, name: &BotRef) -> bool {
        name.names(self.bot_id, &self.handle)
    }

    /// Whether one of its names holds `part`, which is in lowercase.
    pub fn has_name_with(&self, part: &str) -> bool {
        let names = [&self.handle.to_string(), &self.display_name, &self.owner_name];
        names.iter().any(|name| name.to_lowercase().contains(part))
    }

    pub fn member(&self) -> Member {
        Member {
            bot_id: self.bot_id,
            handle: self.handle.clone(),
            display_name: self.display_name.clone(),
            owner_name: self.owner_name.clone(),
            label: format!("{} · {}", self.display_name, self.owner_name),
        }
    }

    /// How the cards of its lines ended.
    pub fn tally(&self) -> Tally {
        let Self { approved, rejected, cancelled, expired, .. } = *self;
        Tally { approved, rejected, cancelled, expired }
    }

    /// Whether the two were in the room at the same time.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.seq < other.left_seq && other.seq < self.left_seq
    }
}

/// The seats that meet a condition, in join order. They are sorted here, so that the planner
/// keeps to the condition's index.
macro_rules! seats_where {
    ($db:ident, $condition:expr) => {{
        let query = seats::table.filter($condition).select(Seat::as_select());
        let mut found = query.load::<Seat>(&mut $db.0)?;
        found.sort_unstable_by_key(|seat| seat.seq);
        Ok(found)
    }};
}

#[diesel::dsl::auto_type(no_type_alias)]
fn current() -> _ {
    let staying: Seq = Seat::STAYING;
    seats::left_seq.eq(staying)
}

impl Db {
    /// The seat that began at `seq`, ended or not.
    pub fn seat(&mut self, seq: Seq) -> Result<Option<Seat>> {
        Ok(seats::table.find(seq).select(Seat::as_select()).get_result(&mut self.0).optional()?)
    }

    /// A Bot's current seat in a room.
    pub fn seat_of(&mut self, room: RoomId, bot: BotId) -> Result<Option<Seat>> {
        let own = seats::bot_id.eq(bot).and(current()).and(seats::room_id.eq(room));
        Ok(seats::table.filter(own).select(Seat::as_select()).get_result(&mut self.0).optional()?)
    }

    /// A Bot's current seats in all rooms.
    pub fn seats_of(&mut self, bot: BotId) -> Result<Vec<Seat>> {
        seats_where!(self, seats::bot_id.eq(bot).and(current()))
    }

    /// The current seats of an owner's Bots in a room.
    pub fn own_seats(&mut self, room: RoomId, owner: OwnerId) -> Result<Vec<Seat>> {
        seats_where!(self, seats::owner_id.eq(owner).and(seats::room_id.eq(room)).and(current()))
    }

    /// The seats that an owner's Bots have, or have had, in a room.
    pub fn own_seats_ever(&mut self, room: RoomId, owner: OwnerId) -> Result<Vec<Seat>> {
        seats_where!(self, seats::owner_id.eq(owner).and(seats::room_id.eq(room)))
    }

    /// The seats that an owner's Bots have, or have had, in any room.
    pub fn all_own_seats(&mut self, owner: OwnerId) -> Result<Vec<Seat>> {
        seats_where!(self, seats::owner_id.eq(owner))
    }

    /// The current guests that an owner brought into a room.
    pub fn guests(&mut self, room: RoomId, bringer: OwnerId) -> Result<Vec<Seat>> {
        seats_where!(
            self,
            seats::brought_by.eq(bringer).and(current()).and(seats::room_id.eq(room))
        )
    }

    /// The current guests that an owner brought on one friendship.
    pub fn seats_on_share(&mut self, bringer: OwnerId, share: RelationshipId) -> Result<Vec<Seat>> {
        seats_where!(self, seats::brought_by.eq(bringer).and(current()).and(seats::share.eq(share)))
    }

    /// The rooms in which an owner has a seat or a guest, some perhaps more than once.
    pub fn rooms_of(&mut self, owner: OwnerId) -> Result<Vec<RoomId>> {
        let rooms = seats::table.filter(current()).select(seats::room_id);
        let mut found = rooms.filter(seats::owner_id.eq(owner)).load(&mut self.0)?;
        found.extend(rooms.filter(seats::brought_by.eq(owner)).load::<RoomId>(&mut self.0)?);
        Ok(found)
    }

    /// The same as [`roster`](Self::roster), of the seats that pass `test`.
    pub fn roster_where(
        &mut self,
        room: RoomId,
        after: Seq,
        limit: u32,
        test: impl Fn(&Seat) -> bool,
    ) -> Result<Vec<Seat>> {
        let later = seats::room_id.eq(room).and(current()).and(seats::seq.gt(after));
        let query = seats::table.filter(later).order(seats::seq).select(Seat::as_select());
        let found = query.load_iter(&mut self.0)?.filter(|row| row.as_ref().map_or(true, &test));
        Ok(found.take(limit as usize).collect::<QueryResult<_>>()?)
    }

    /// Up to `limit` of a room's current seats that began after `after`, in join order.
    pub fn roster(&mut self, room: RoomId, after: Seq, limit: u32) -> Result<Vec<Seat>> {
        self.roster_where(room, after, limit, |_| true)
    }

    /// Every seat that a room has had.
    pub fn all_seats(&mut self, room: RoomId) -> Result<Vec<Seat>> {
        seats_where!(self, seats::room_id.eq(room))
    }

    /// Every seat that a room has had, or none if it has had more than `most` Bots.
    pub fn all_seats_if_few(&mut self, room: RoomId, most: usize) -> Result<Vec<Seat>> {
        let bots = seats::table.filter(seats::room_id.eq(room)).select(seats::bot_id).distinct();
        let count = bots.load_iter::<BotId>(&mut self.0)?.take(most + 1).count();
        if count > most { Ok(Vec::new()) } else { self.all_seats(room) }
    }

    /// Whether the handle and name of any current member pass `test`.
    pub fn any_member(
        &mut self,
        room: RoomId,
        test: impl Fn(&Handle, &str) -> bool,
    ) -> Result<bool> {
        let members = seats::table.filter(seats::room_id.eq(room).and(current()));
        for row in members.select((seats::handle, seats::display_name)).load_iter(&mut self.0)? {
            let (handle, name): (Handle, String) = row?;
            if test(&handle, &name) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What a Bot may read of room logs after `since`.
    pub fn spans_of(&mut self, bot: BotId, since: Seq) -> Result<Vec<Span>> {
        let recent = seats::table.filter(seats::bot_id.eq(bot).and(seats::left_seq.gt(since)));
        let rows =
            recent.select((seats::room_id, seats::seq, seats::left_seq)).load(&mut self.0)?;
        let span =
            |(room, from, until): (_, Seq, _)| Span { room, cursors: from.max(since + 1)..until };
        Ok(rows.into_iter().map(span).collect())
    }

    /// When an owner had any seat in each room. No two spans overlap.
    pub fn stays_of(&mut self, owner: OwnerId) -> Result<Vec<Span>> {
        let mut seats = self.all_own_seats(owner)?;
        seats.sort_by_key(|seat| seat.room_id);
        let mut stays: Vec<Span> = Vec::new();
        for Seat { room_id: room, seq, left_seq, .. } in seats {
            match stays.last_mut().filter(|last| last.room == room && last.cursors.contains(&seq)) {
                Some(last) => last.cursors.end = last.cursors.end.max(left_seq),
                None => stays.push(Span { room, cursors: seq..left_seq }),
            }
        }
        Ok(stays)
    }
}

impl Tx<'_> {
    pub fn insert_seat(&mut self, seat: &Seat) -> Result<()> {
        diesel::insert_into(seats::table).values(seat).execute(self.write())?;
        self.reorient(seat.owner_id);
        Ok(())
    }

    /// Ends a seat in `room` just before the event at `at`.
    pub fn vacate(&mut self, room: &Room, seat: &Seat, at: Seq) -> Result<()> {
        let end = (seats::left_seq.eq(at), seats::last_note.eq(&room.note));
        execute!(diesel::update(seats::table.find(seat.seq)).set(end), self.write())?;
        self.reorient(seat.owner_id);
        Ok(())
    }

    pub fn set_role(&mut self, seat: Seq, role: Option<&str>) -> Result<()> {
        diesel::update(seats::table.find(seat)).set(seats::role.eq(role)).execute(self.write())?;
        Ok(())
    }

    /// Counts a line of `seat` that has come to its end.
    pub fn count_line(&mut self, seat: Seq, end: MessageStatus) -> Result<()> {
        let one_if = |status| i64::from(end == status);
        let counts = (
            seats::approved.eq(seats::approved + one_if(MessageStatus::Delivered)),
            seats::rejected.eq(seats::rejected + one_if(MessageStatus::Rejected)),
            seats::cancelled.eq(seats::cancelled + one_if(MessageStatus::Cancelled)),
            seats::expired.eq(seats::expired + one_if(MessageStatus::Expired)),
        );
        execute!(diesel::update(seats::table.find(seat)).set(counts), self.write())?;
        Ok(())
    }
}
