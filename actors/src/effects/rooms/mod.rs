//! The life of a face room, and the claims on local ones.

pub mod claims;
pub mod lead;
pub mod recap;
pub mod seats;

use std::num::NonZeroU32;

use super::cards;
use crate::{
    store::{Db, Room, RoomLine, Seat, Tx},
    wire::{
        error::{Code, Error, Result},
        event::Event,
        fact::Actor,
        id::{OwnerId, RoomId, RoomLineId},
        room::{CloseReason, Notice, RoomStatus, StartReason},
        room_fact::RoomFact,
        status::{CancelReason, MessageStatus},
        time::Timestamp,
    },
};

/// The refusal of a room that is unknown, closed, or not the caller's. They look alike.
pub fn unknown() -> Error {
    Code::FaceRoomNotFound.because("room_id: you are in no such room; see your list of rooms")
}

/// An open room with nobody in it, before it is stored.
pub fn blank(creator: OwnerId, size: NonZeroU32, now: Timestamp) -> Room {
    Room {
        id: RoomId::new(now),
        seq: 0,
        status: RoomStatus::Open,
        code: None,
        creator,
        name: None,
        topic: None,
        note: None,
        max_members: size.get().into(),
        member_count: 0,
        announce_only: false,
        picked_lead: None,
        created_at: now,
        started_at: Some(now),
        closed_at: None,
        close_reason: None,
        prune_from: None,
        due_at: None,
    }
}

/// Opens a candidate and frees its code: on the word of `starter`, or because its time is up.
pub fn open(tx: &mut Tx<'_>, mut room: Room, starter: Option<(&Seat, Actor)>) -> Result<()> {
    let starter = starter.filter(|_| room.due_at > Some(tx.now()));
    (room.status, room.started_at) = (RoomStatus::Open, Some(tx.now()));
    (room.code, room.due_at) = (None, None);
    tx.update(&room)?;

    let (reason, by) = match starter {
        Some((seat, actor)) => (StartReason::Start, (actor, Some(seat.owner_id))),
        None => (StartReason::Expired, (Actor::Platform, None)),
    };
    let event =
        Event::RoomStarted { notice: Notice::new(room.id, "The room has started."), reason };
    tx.emit_in(&room, starter.map(|(seat, _)| seat.bot_id), None, &event)?;
    tx.audit_in(room.id, by, room.id, RoomFact::Started { reason })
}

/// Ends a room for good, with whatever seats and drafts it still has.
pub fn close(tx: &mut Tx<'_>, room: &mut Room, reason: CloseReason, actor: Actor) -> Result<()> {
    for card in tx.pending_cards_for_room(room.id, None)? {
        cards::cancel(tx, card, CancelReason::RoomClosed, actor)?;
    }
    let at = tx.next_seq();
    for seat in tx.roster(room.id, 0, u32::MAX)? {
        tx.vacate(room, &seat, at)?;
    }
    (room.status, room.close_reason) = (RoomStatus::Closed, Some(reason));
    (room.closed_at, room.prune_from) = (Some(tx.now()), Some(tx.now()));
    (room.code, room.due_at, room.member_count) = (None, None, 0);
    tx.update(room)?;
    recap::send(tx, room)
}

/// Refuses a seat that may not write in its room.
pub fn check_may_speak(db: &mut Db, room: &Room, owner: OwnerId) -> Result<()> {
    if room.announce_only && db.lead_of(room)?.is_none_or(|lead| lead.owner_id != owner) {
        return Err(Code::AnnounceOnly.because("only the lead may write in this room"));
    }
    Ok(())
}

/// Ends a draft that will never be delivered.
pub fn drop_line(tx: &mut Tx<'_>, id: RoomLineId, status: MessageStatus) -> Result<()> {
    let line = RoomLine { status, ..tx.get(id)? };
    tx.count_line(line.seat, status)?;
    tx.update(&line)
}
