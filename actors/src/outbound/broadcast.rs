//! Handing a line to a room.

use crate::{
    custody::PlatformKey,
    effects::rooms,
    store::{Db, Room, RoomLine, Seat, Tx},
    wire::{
        error::{Error, Result},
        event::Event,
        fact::Actor,
        id::{RoomId, Seq},
        line::{Findings, Marks, Security},
        name::{BotRef, Handle},
        room::{Spoken, Words},
        room_fact::RoomFact,
        status::MessageStatus,
    },
};

/// A countersigned line for a room. It is made before the transaction, so that the writer signs
/// nothing.
#[derive(Debug)]
pub struct Broadcast {
    line: Spoken,
    countersig: String,
}

/// The words that leave, which are the owner's if they edited the draft.
pub struct Wording {
    pub text: String,
    pub marks: Marks,
    pub injection_suspected: bool,
    pub edited_by_owner: bool,
}

impl Wording {
    /// That of a draft which leaves as it is.
    pub fn of(draft: &RoomLine, findings: &Findings) -> Self {
        Self {
            text: draft.text.clone(),
            marks: draft.marks.clone(),
            injection_suspected: findings.injection,
            edited_by_owner: false,
        }
    }
}

impl Broadcast {
    pub fn prepare(
        key: &PlatformKey,
        seat: &Seat,
        draft: &RoomLine,
        wording: Wording,
    ) -> Result<Self> {
        let Wording { text, marks, injection_suspected, edited_by_owner } = wording;
        let line = Spoken {
            room_id: seat.room_id,
            message_id: draft.id,
            from: seat.member(),
            words: Words { text }.into(),
            security: Security { injection_suspected },
            edited_by_owner,
            marks,
            platform_kid: key.kid().to_owned(),
        };
        Ok(Self { countersig: key.sign(&line)?, line })
    }

    /// Appends it to the log, and marks `draft` as delivered. The caller saves the draft.
    pub fn write(
        &self,
        tx: &mut Tx<'_>,
        room: &Room,
        seat: &Seat,
        draft: &mut RoomLine,
    ) -> Result<Seq> {
        let Self { line, countersig: platform_countersig } = self;
        let event = Event::RoomMessage { line, platform_countersig };
        let event_seq = tx.emit_in(room, Some(seat.bot_id), Some(seat.owner_id), &event)?;
        (draft.status, draft.event_seq) = (MessageStatus::Delivered, Some(event_seq));
        tx.count_line(seat.seq, draft.status)?;
        let (room_id, edited) = (room.id, line.edited_by_owner);
        let fact = RoomFact::MessageDelivered { room_id, event_seq, edited, platform_countersig };
        tx.audit_in(room_id, (Actor::Platform, Some(seat.owner_id)), draft.id, fact)?;
        Ok(event_seq)
    }
}

/// Those of `mentions` who now sit in `room`.
pub fn seated(db: &mut Db, room: RoomId, mentions: &[Handle]) -> Result<Vec<Handle>> {
    let mut seated = Vec::new();
    for handle in mentions {
        if let Some(bot) = db.bot_named(&BotRef::Handle(handle.clone()))? {
            seated.extend(db.seat_of(room, bot.id)?.map(|seat| seat.handle));
        }
    }
    Ok(seated)
}

/// The room of `seat`, if all that a line from there was judged by still holds.
pub fn confirm_seat(db: &mut Db, seat: &Seat, mentions: &[Handle]) -> Result<Room> {
    let is_seated = db.seat(seat.seq)?.is_some_and(|now| now.is_current());
    if !is_seated || seated(db, seat.room_id, mentions)? != mentions {
        return Err(Error::stale());
    }
    let room = db.get(seat.room_id)?;
    rooms::check_may_speak(db, &room, seat.owner_id).map(|()| room)
}
