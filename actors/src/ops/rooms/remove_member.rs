use super::membership::{Membership, seat_named};
use crate::{
    effects::rooms::seats,
    ops::prelude::*,
    store::{Room, Seat},
    wire::{
        fact::Actor,
        name::{BotRef, Handle},
        room::CloseReason,
        room_fact::RoomFact,
    },
};

/// Takes another owner's Bot out of a room that the owner's Bot leads. Use it only when the owner
/// asks. It takes a confirm code.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct RemoveMember {
    room_id: RoomId,
    /// Its id or handle.
    bot: BotRef,
    /// Also takes out its owner's other Bots and guests, and keeps that owner out.
    ban: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct Removal {
    room_id: RoomId,
    removed: Vec<Handle>,
    banned: bool,
}

impl RemoveMember {
    fn resolve(&self, db: &mut Db, cx: &Scope) -> Result<(Room, Seat)> {
        let (room, _) = Membership::led(db, &cx.caller, self.room_id)?;
        let seat = seat_named(db, room.id, &self.bot)?;
        if seat.owner_id == cx.caller.owner {
            return Err(Error::invalid("bot", "it is your own; leave the room with it instead"));
        }
        if seat.owner_id == room.creator {
            return Err(
                Code::Forbidden.because("bot: the Bots of the room's creator cannot be removed")
            );
        }
        Ok((room, seat))
    }
}

impl Operation for RemoveMember {
    const SPEC: Spec = Spec::named("remove_face_room_member")
        .post("/v1/face-rooms/{room_id}/remove", 200)
        .also_connectors()
        .tool(Effect::Destructive)
        .two_step();
    type Context = Call;
    type Output = Removal;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let this = self.clone();
        let (room, seat) = cx.read(move |db, cx| this.resolve(db, cx)).await?;
        let verb = if self.ban == Some(true) { "Ban the owner of" } else { "Remove" };
        Ok(Summary::new(format!("{verb} {} from the room {}.", seat.handle, room.id))
            .for_models(cx))
    }

    async fn run(self, cx: &Call) -> Result<Removal> {
        cx.commit(move |tx, cx| {
            let ((room, named), banned) = (self.resolve(tx, cx)?, self.ban == Some(true));
            // The room learns only that the seats ended.
            let fact = Fact::Room(RoomFact::MemberRemoved { bot: named.bot_id, banned });
            tx.audit(cx.actor, room.id, &[cx.caller.owner, named.owner_id], &fact)?;
            let removed = if banned {
                tx.ban((&room.id.into(), room.creator), None, named.party())?;
                let mut guests = tx.guests(room.id, named.owner_id)?;
                guests.retain(|guest| ![cx.caller.owner, room.creator].contains(&guest.owner_id));
                [tx.own_seats(room.id, named.owner_id)?, guests].concat()
            } else {
                vec![named]
            };
            seats::end(tx, &removed, CloseReason::RoomClosed, (Actor::Platform, None))?;
            Ok(Removal {
                room_id: room.id,
                removed: removed.into_iter().map(|seat| seat.handle).collect(),
                banned,
            })
        })
        .await
    }
}
