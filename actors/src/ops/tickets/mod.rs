//! Tickets: the links that let whoever has them into a room.

pub mod list;
pub mod mint;
pub mod preview;
pub mod revoke;
pub mod terms;

use serde_json::Value;

use crate::{
    access::Budget,
    ops::prelude::*,
    store::{Room, RoomTicket},
    wire::{
        room::{RoomRef, RoomStatus},
        secret::{self, Secret},
    },
};

/// A ticket or a link to one, as a caller gave it. What is no text is merely no ticket.
#[derive(Clone, JsonSchema)]
#[schemars(inline, with = "String")]
pub struct Presented(Secret);

impl<'de> Deserialize<'de> for Presented {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let given = Option::<Value>::deserialize(from)?.unwrap_or_default();
        let link = given.as_str().unwrap_or_default().trim();
        let path = link.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
        let is_part = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        let ticket = path.rsplit('/').next().unwrap_or_default().trim_matches(|c| !is_part(c));
        Ok(Self(ticket.to_owned().into()))
    }
}

impl Presented {
    /// One that a suspended owner minted is as good as none.
    fn find(&self, db: &mut Db) -> Result<Option<RoomTicket>> {
        let Some(ticket) = db.ticket_with(&secret::fingerprint(self.0.expose()))? else {
            return Ok(None);
        };
        Ok(db.get(ticket.owner_id)?.suspended_at.is_none().then_some(ticket))
    }

    /// The ticket and its room, if it is one to a face room.
    pub fn for_face_room(&self, db: &mut Db) -> Result<Option<(RoomTicket, Room)>> {
        match self.find(db)? {
            Some(ticket @ RoomTicket { room: RoomRef::Face(id), .. }) => {
                Ok(Some((ticket, db.get(id)?)))
            }
            _ => Ok(None),
        }
    }

    /// The ticket, if it is one to a local room.
    pub fn for_local_room(&self, db: &mut Db) -> Result<Option<RoomTicket>> {
        Ok(self.find(db)?.filter(|ticket| matches!(ticket.room, RoomRef::Local(_))))
    }
}

pub fn unknown() -> Error {
    Code::InviteNotFound
        .because("ticket: there is no such ticket; check the link, whose case matters")
}

/// Refuses a ticket that lets nobody into its face room.
pub fn check_admits(ticket: &RoomTicket, room: &Room, now: Timestamp) -> Result<()> {
    if room.status == RoomStatus::Closed {
        return Err(Code::Ended.because("the room has closed"));
    }
    ticket.check_usable(now)
}

/// Passes on the outcome of a preview. A miss is charged to the address, and is not told once that
/// budget is spent. A valid ticket is no guess, and never waits.
pub async fn settle_preview<T>(cx: &Visit, outcome: Result<T>) -> Result<T> {
    if outcome.is_err() {
        let mut turn = cx.platform.room_budgets.turn(None, Some(cx.source), cx.now()).await?;
        turn.check(Budget::Previews)?;
        turn.spend(Budget::Previews);
    }
    outcome
}
