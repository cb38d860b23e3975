//! What an action's parameters ask for. A draft and an owner's edit of it pass the same checks.

use serde_json::{Value, json};

use crate::{
    ops::{calendar::Label, prelude::*},
    store::{Booking, CalendarEntry, Conversation, Db, Party},
    wire::{
        calendar::{ActionKind, EntryStatus, Interval, Params, UNTITLED},
        json, line,
    },
};

pub enum Plan {
    Book { slot: Interval, title: String },
    Accept(Option<BookingId>),
}

/// The parameters that have a type of their own. Any others are stored, and not used.
#[derive(Deserialize)]
pub struct Known {
    title: Option<Label>,
    booking_id: Option<String>,
}

impl Known {
    pub fn read(Params(params): &Params) -> Result<Self> {
        line::check_size("params", params)?;
        json::decode(params, Code::InvalidRequest)
    }
}

impl Plan {
    /// What `own` means by `params` in `chat`.
    pub fn read(
        kind: ActionKind,
        params: &Params,
        chat: &Conversation,
        own: BotId,
    ) -> Result<Self> {
        let Known { title, booking_id } = Known::read(params)?;
        if kind == ActionKind::AcceptInvite {
            return Ok(Self::Accept(booking_id.and_then(|id| BookingId::parse(id.trim()))));
        }
        let field = |name| params.0.get(name).unwrap_or(&Value::Null);
        let slot = Interval::read(field("start"), field("end"))?;
        if !field("attendees").is_null() && *field("attendees") != json!([chat.other(own).bot]) {
            return Err(Error::invalid(
                "attendees",
                "give just the id of the other Bot in this conversation, or leave it out",
            ));
        }
        // The peer's summary would pass for the organiser's own words.
        let summary = (own == chat.initiator_bot).then_some(&*chat.intent.summary);
        Ok(Self::Book {
            slot,
            title: given(title.as_deref()).or(given(summary)).unwrap_or(UNTITLED).to_owned(),
        })
    }

    /// The words of it that the peer would get.
    pub fn title(&self) -> &str {
        if let Self::Book { title, .. } = self { title } else { "" }
    }
}

/// The invitation `id`, if it waits for the owner of `own` and came from the other owner in `chat`.
pub fn invitation(
    db: &mut Db,
    chat: &Conversation,
    own: Party,
    id: Option<BookingId>,
) -> Result<Option<(Booking, CalendarEntry)>> {
    let booking = id.map(|id| db.find(id)).transpose()?.flatten();
    let Some(booking) =
        booking.filter(|booking| booking.organizer_owner == chat.other(own.bot).owner)
    else {
        return Ok(None);
    };
    let entry =
        db.entry_for(booking.id, own.owner)?.filter(|entry| entry.status == EntryStatus::Invited);
    Ok(entry.map(|entry| (booking, entry)))
}

pub fn no_invitation() -> Error {
    Code::InviteNotFound
        .because("booking_id: no such invitation from this friend waits for an answer")
}
