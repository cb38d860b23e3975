//! Telling a room who leads it.

use crate::{
    store::{Room, Seat, Tx},
    wire::{
        error::Result,
        event::Event,
        id::BotId,
        room::{LeadChange, Notice},
    },
};

/// Says who leads `room` as it now stands. `about` is the Bot that was picked, or no longer is.
pub fn announce(
    tx: &mut Tx<'_>,
    room: &Room,
    reason: LeadChange,
    about: Option<BotId>,
) -> Result<()> {
    let effective = tx.lead_of(room)?;
    let picked = effective.as_ref().filter(|_| room.picked_lead.is_some());
    let text = match reason {
        LeadChange::Set => "The room's creator picked a lead.",
        LeadChange::Cleared => "The room no longer has a picked lead.",
        LeadChange::LeadLeft => "The lead left the room.",
        LeadChange::Handover => "The lead has passed to another Bot.",
    };
    let event = Event::RoomLeadChanged {
        notice: Notice::new(room.id, text),
        reason,
        lead: picked.map(Seat::member),
        lead_bot_handle: picked.map(|seat| &seat.handle),
        effective_lead_bot_handle: effective.as_ref().map(|seat| &seat.handle),
    };
    tx.emit_in(room, about, None, &event).map(drop)
}

/// Announces a handover if `room` had the lead `before`, and now has another.
pub fn hand_over(tx: &mut Tx<'_>, room: &Room, before: Option<&Seat>) -> Result<()> {
    match before.zip(tx.lead_of(room)?) {
        Some((before, now)) if before.seq != now.seq => {
            announce(tx, room, LeadChange::Handover, None)
        }
        _ => Ok(()),
    }
}
