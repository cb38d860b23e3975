//! The built-in calendar, and the meetings that join two owners' entries.

use crate::{
    store::{
        Db, Party, Tx,
        driver::prelude::*,
        row::row,
        schema::{bookings, calendar_entries as entries},
    },
    wire::{
        calendar::{EntryStatus, Interval, UNTITLED},
        error::Result,
        id::{BookingId, BotId, ConversationId, EntryId, OwnerId, RelationshipId},
        time::Timestamp,
    },
};

row! {
    /// Something in one owner's calendar.
    pub struct CalendarEntry in entries {
        pub id: EntryId,
        pub owner_id: OwnerId,
        pub starts_at: Timestamp,
        pub ends_at: Timestamp,
        pub title: Option<String>,
        pub location: Option<String>,
        pub status: EntryStatus,
        pub booking_id: Option<BookingId>,
        /// An invitation that keeps its owner busy until it is answered.
        pub holds_slot: bool,
        pub created_at: Timestamp,
    }
}

row! {
    /// A meeting of two owners, each of whom has an entry for it.
    pub struct Booking in bookings {
        pub id: BookingId,
        pub relationship_id: RelationshipId,
        /// `None` for one that was agreed by babot/1.
        pub conversation_id: Option<ConversationId>,
        pub organizer_bot: BotId,
        pub organizer_owner: OwnerId,
        pub invitee_bot: BotId,
        pub invitee_owner: OwnerId,
    }
}

impl CalendarEntry {
    pub fn slot(&self) -> Interval {
        Interval { start: self.starts_at, end: self.ends_at }
    }

    pub fn makes_busy(&self) -> bool {
        self.status == EntryStatus::Confirmed
            || self.status == EntryStatus::Invited && self.holds_slot
    }
}

impl Booking {
    pub fn organizer(&self) -> Party {
        Party { bot: self.organizer_bot, owner: self.organizer_owner }
    }

    pub fn invitee(&self) -> Party {
        Party { bot: self.invitee_bot, owner: self.invitee_owner }
    }

    /// The side that is not `owner`'s.
    pub fn other(&self, owner: OwnerId) -> Party {
        if owner == self.organizer_owner { self.invitee() } else { self.organizer() }
    }
}

impl Db {
    /// An owner's entries that overlap `window`, by their start.
    pub fn entries_in(&mut self, owner: OwnerId, window: Interval) -> Result<Vec<CalendarEntry>> {
        let overlapping = entries::ends_at.gt(window.start).and(entries::starts_at.lt(window.end));
        let query = entries::table.filter(entries::owner_id.eq(owner).and(overlapping));
        Ok(query
            .order((entries::starts_at, entries::id))
            .select(CalendarEntry::as_select())
            .load(&mut self.0)?)
    }

    /// How many entries an owner has added. Meetings are left out, since friends can add those.
    pub fn entry_count(&mut self, owner: OwnerId) -> Result<i64> {
        let added = entries::owner_id.eq(owner).and(entries::booking_id.is_null());
        Ok(entries::table.filter(added).count().get_result(&mut self.0)?)
    }

    /// The titles and locations of all an owner's entries.
    pub fn calendar_details(&mut self, owner: OwnerId) -> Result<Vec<String>> {
        let own = entries::table
            .filter(entries::owner_id.eq(owner))
            .select((entries::title, entries::location));
        let rows: Vec<(Option<String>, Option<String>)> = own.load(&mut self.0)?;
        Ok(rows
            .into_iter()
            .flat_map(<[_; 2]>::from)
            .flatten()
            .filter(|detail| detail != UNTITLED)
            .collect())
    }

    /// An owner's entry for a meeting, unless they have deleted it.
    pub fn entry_for(
        &mut self,
        booking: BookingId,
        owner: OwnerId,
    ) -> Result<Option<CalendarEntry>> {
        let both = entries::table
            .filter(entries::booking_id.eq(booking))
            .select(CalendarEntry::as_select());
        Ok(both
            .load::<CalendarEntry>(&mut self.0)?
            .into_iter()
            .find(|entry| entry.owner_id == owner))
    }

    pub fn bookings_on(&mut self, friendship: RelationshipId) -> Result<Vec<Booking>> {
        Ok(bookings::table
            .filter(bookings::relationship_id.eq(friendship))
            .select(Booking::as_select())
            .load(&mut self.0)?)
    }
}

impl Tx<'_> {
    pub fn delete_entry(&mut self, id: EntryId) -> Result<()> {
        diesel::delete(entries::table.find(id)).execute(self.write())?;
        Ok(())
    }
}
