//! Putting a confirmed proposal in calendars.

use crate::{
    effects::calendar,
    store::{Booking, CalendarEntry, Letter, Party, Tx},
    wire::{
        calendar::{EntryStatus, UNTITLED},
        error::Result,
        id::{BookingId, EntryId},
        pip::payload::{Confirmation, Proposal, Terms},
    },
};

/// Books a delivered confirmation for each side on this server. Free time that auto-share gave out
/// was no offer to meet, so its owner's calendar waits for [`book_acknowledged`].
pub fn book_confirmed(tx: &mut Tx<'_>, letter: &Letter) -> Result<()> {
    book(tx, letter, |side, proposal| side == letter.sender() || !proposal.is_unattended)
}

/// Books a confirmation of auto-shared time, which its recipient's owner has now approved.
pub fn book_acknowledged(tx: &mut Tx<'_>, letter: &Letter) -> Result<()> {
    book(tx, letter, |side, proposal| side == letter.recipient() && proposal.is_unattended)
}

fn book(tx: &mut Tx<'_>, letter: &Letter, is_due: impl Fn(Party, &Letter) -> bool) -> Result<()> {
    let (Terms::Confirmation(Confirmation { slot }), Some(proposal)) =
        (letter.content()?.terms, letter.reply_to)
    else {
        return Ok(());
    };
    let (proposal, now) = (tx.get(proposal)?, tx.now());
    let title = match proposal.content().map(|payload| payload.terms) {
        Ok(Terms::Proposal(Proposal { title: Some(title), .. })) => title.into(),
        _ => UNTITLED.to_owned(),
    };
    for side in [letter.sender(), letter.recipient()] {
        if !is_due(side, &proposal) || tx.is_remote(side.bot)? {
            continue;
        }
        // Each side has a booking of its own, since either may be on another server.
        let booking = Booking {
            id: BookingId::new(now),
            relationship_id: letter.relationship_id,
            conversation_id: None,
            organizer_bot: proposal.sender_bot,
            organizer_owner: proposal.sender_owner,
            invitee_bot: proposal.recipient_bot,
            invitee_owner: proposal.recipient_owner,
        };
        tx.insert(&booking)?;
        let entry = CalendarEntry {
            id: EntryId::new(now),
            owner_id: side.owner,
            starts_at: slot.0.start,
            ends_at: slot.0.end,
            title: Some(title.clone()),
            location: None,
            status: EntryStatus::Confirmed,
            booking_id: Some(booking.id),
            holds_slot: false,
            created_at: now,
        };
        calendar::add(tx, &entry)?;
    }
    Ok(())
}
