use super::{
    choice::Choice,
    entry::{self, Attempt, Key},
    view::{RoomView, Roster},
};
use crate::{
    ops::{
        prelude::*,
        tickets::{self, Presented},
    },
    store::RoomTicket,
};

/// Enters a room by a link (`…/r/…`) that the owner was given. `already_member` means that there is
/// nothing to do. On `expired`, `revoked` or `ended`, ask for a new link.
#[derive(Deserialize, JsonSchema)]
pub struct JoinRoomInvite {
    /// The link, or the ticket at its end.
    ticket: Presented,
    #[serde(flatten)]
    choice: Choice,
    /// `none` leaves the roster out of the answer.
    members: Option<Roster>,
}

fn key(db: &mut Db, cx: &Scope, presented: &Presented) -> Result<Key> {
    let Some((ticket, room)) = presented.for_face_room(db)? else { return Ok(Key::Guess) };
    if tickets::check_admits(&ticket, &room, cx.now).is_ok() {
        return Ok(Key::Ticket);
    }
    Ok(if db.own_seats_ever(room.id, cx.caller.owner)?.is_empty() {
        Key::Guess
    } else {
        Key::Keepsake
    })
}

impl JoinRoomInvite {
    fn enter(&self, tx: &mut Tx<'_>, cx: &Scope) -> Result<RoomId> {
        let entrants = self.choice.entrants(tx, &cx.caller)?;
        let (ticket, mut room) = self.ticket.for_face_room(tx)?.ok_or_else(tickets::unknown)?;
        tickets::check_admits(&ticket, &room, tx.now())?;
        let newcomers = entry::newcomers(tx, cx, &room, entrants, tickets::unknown)?;
        if newcomers.is_empty() {
            return Err(Code::AlreadyMember.because("these Bots are in that room already"));
        }
        tx.update(&RoomTicket { uses: ticket.uses + 1, ..ticket })?;
        entry::seat(tx, cx, &mut room, &newcomers, true).map(|()| room.id)
    }
}

impl Operation for JoinRoomInvite {
    const SPEC: Spec = Spec::named("join_room_invite")
        .post("/v1/face-rooms/join-invite", 200)
        .for_any_token()
        .tool(Effect::Outward)
        .widens();
    type Context = Call;
    type Output = RoomView;

    async fn run(self, cx: &Call) -> Result<RoomView> {
        self.choice.check(cx).await?;
        let (presented, roster) = (self.ticket.clone(), self.members);
        let key = cx.read(move |db, cx| key(db, cx, &presented)).await?;
        let attempt = Attempt::begin(cx, key).await?;
        let outcome = cx.commit(move |tx, cx| self.enter(tx, cx)).await;
        let room = attempt.settle(cx, outcome).await?;
        RoomView::after_change(cx, room, roster).await
    }
}
