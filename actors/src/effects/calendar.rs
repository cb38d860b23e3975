//! Changing calendars. Titles and locations are screened for, so each change outdates the screen.

use crate::{
    store::{Booking, CalendarEntry, Db, Relationship, Tx},
    wire::{
        calendar::{EntryStatus, Interval},
        error::Result,
        event::Event,
        fact::{Actor, Fact},
        id::OwnerId,
        service_fact::ServiceFact,
        status::RelationshipStatus,
        untrusted::Trust,
    },
};

/// When the built-in calendar has `owner` busy, in or across `window`.
pub fn busy(db: &mut Db, owner: OwnerId, window: Interval) -> Result<Vec<Interval>> {
    Ok(db
        .entries_in(owner, window)?
        .iter()
        .filter(|entry| entry.makes_busy())
        .map(CalendarEntry::slot)
        .collect())
}

pub fn add(tx: &mut Tx<'_>, entry: &CalendarEntry) -> Result<()> {
    tx.insert(entry)?;
    changed(tx, entry, None)
}

pub fn update(tx: &mut Tx<'_>, entry: &CalendarEntry) -> Result<()> {
    let earlier = tx.get(entry.id)?.status;
    tx.update(entry)?;
    changed(tx, entry, Some(earlier))
}

/// A meeting is in its owner's `CalDAV` calendar for as long as it is confirmed.
fn changed(tx: &mut Tx<'_>, entry: &CalendarEntry, earlier: Option<EntryStatus>) -> Result<()> {
    if entry.booking_id.is_some()
        && [Some(entry.status), earlier].contains(&Some(EntryStatus::Confirmed))
    {
        tx.queue_caldav_write(entry.owner_id, entry.id)?;
    }
    tx.raise_version(entry.owner_id)
}

/// Deletes an entry. If it is for a meeting that is still to end, its organiser thereby calls that
/// off, and its invitee declines.
pub fn remove(tx: &mut Tx<'_>, entry: &CalendarEntry, actor: Actor) -> Result<()> {
    tx.delete_entry(entry.id)?;
    changed(tx, entry, None)?;
    let stands = entry.status != EntryStatus::Cancelled && entry.ends_at > tx.now();
    let Some(booking) = entry.booking_id.filter(|_| stands).map(|id| tx.get(id)).transpose()?
    else {
        return Ok(());
    };
    // Someone who is no longer a friend is told nothing, and their calendar is their own.
    if tx.get(booking.relationship_id)?.status != RelationshipStatus::Active {
        return Ok(());
    }

    // babot/1 has no word for calling a meeting off.
    let Booking { id: booking_id, conversation_id: Some(conversation_id), .. } = booking else {
        return Ok(());
    };
    let (other, trust, slot) = (booking.other(entry.owner_id), Trust::Platform, entry.slot());
    let (event, fact) = if entry.owner_id == booking.organizer_owner {
        cancel(tx, &booking, |_| true)?;
        (
            Event::MeetingCancelled { conversation_id, booking_id, slot, trust },
            ServiceFact::MeetingCancelled { booking_id },
        )
    } else {
        (
            Event::InviteDeclined { conversation_id, booking_id, slot, trust },
            ServiceFact::InviteDeclined { booking_id },
        )
    };
    tx.audit(actor, conversation_id, &[entry.owner_id, other.owner], &Fact::Service(fact))?;
    tx.emit(other, &event)
}

/// Ends the invitations of a friendship that is ending. Accepted meetings stay.
pub fn cancel_invitations(tx: &mut Tx<'_>, friendship: &Relationship) -> Result<()> {
    tx.bookings_on(friendship.id)?
        .iter()
        .try_for_each(|booking| cancel(tx, booking, |status| status == EntryStatus::Invited))
}

fn cancel(tx: &mut Tx<'_>, booking: &Booking, is_due: impl Fn(EntryStatus) -> bool) -> Result<()> {
    let entry =
        tx.entry_for(booking.id, booking.invitee_owner)?.filter(|entry| is_due(entry.status));
    entry.map_or(Ok(()), |entry| {
        update(tx, &CalendarEntry { status: EntryStatus::Cancelled, ..entry })
    })
}
