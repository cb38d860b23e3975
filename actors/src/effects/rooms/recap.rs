//! What is left of a closed room. Nobody learns from it what they could not see while seated.

use std::collections::{BTreeMap, HashSet};

use crate::{
    store::{Room, Seat, Tx},
    wire::{
        error::Result,
        event::Event,
        room::{Attendee, Recap},
    },
};

/// The recap of `room` for the reader who had the seats `own`. `all` is every seat that it had,
/// or none if that is too many to list.
pub fn of(room: &Room, own: &[&Seat], all: &[Seat]) -> Recap {
    let mut listed = HashSet::new();
    let met = all
        .iter()
        .filter(|seat| own.iter().any(|own| own.overlaps(seat)) && listed.insert(seat.bot_id));
    let last = own.iter().max_by_key(|seat| seat.left_seq);
    Recap {
        room_id: room.id,
        reason: room.close_reason,
        note: last.and_then(|seat| seat.last_note.clone()).map(|note| note.text),
        started_at: room.started_at,
        closed_at: room.closed_at,
        members: met
            .map(|seat| Attendee {
                handle: seat.handle.clone(),
                owner_name: seat.owner_name.clone(),
            })
            .collect(),
        decisions: own.iter().map(|seat| seat.tally()).sum(),
    }
}

/// Sends each Bot that ever sat in `room` its recap.
pub(super) fn send(tx: &mut Tx<'_>, room: &Room) -> Result<()> {
    let all = tx.all_seats(room.id)?;
    let mut by_bot = BTreeMap::<_, Vec<_>>::new();
    for seat in &all {
        by_bot.entry(seat.bot_id).or_default().push(seat);
    }
    let listed = if by_bot.len() > Room::CIRCLE.into() { &[] } else { &all[..] };
    for own in by_bot.values() {
        tx.emit(
            own[0].party(),
            &Event::RoomRecap { recap_version: 1, recap: &of(room, own, listed) },
        )?;
    }
    Ok(())
}
