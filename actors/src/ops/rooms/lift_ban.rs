use super::membership::Membership;
use crate::{
    ops::prelude::*,
    store::Venue,
    wire::{name::BotRef, room_fact::RoomFact, views::Done},
};

/// Lets a banned owner enter a room again. It is for the lead, and gives no seat back.
#[derive(Deserialize, JsonSchema)]
pub struct LiftBan {
    room_id: RoomId,
    /// The id or handle of any Bot of that owner.
    bot: BotRef,
}

/// Lifts the bans, of those that `scope` could have made, on the owner of the Bot `name`.
pub fn lift(
    tx: &mut Tx<'_>,
    venue: Venue<'_>,
    scope: Option<BotId>,
    name: &BotRef,
) -> Result<BotId> {
    match tx.bot_named(name)? {
        Some(bot) if tx.lift_bans(venue, scope, bot.owner_id)? => Ok(bot.id),
        _ => Err(Code::BanNotFound.because("that Bot's owner is not banned from this room")),
    }
}

impl Operation for LiftBan {
    const SPEC: Spec = Spec::named("lift_face_room_ban")
        .delete("/v1/face-rooms/{room_id}/bans/{bot}")
        .also_connectors()
        .widens();
    type Context = Call;
    type Output = Done;

    async fn run(self, cx: &Call) -> Result<Done> {
        cx.commit(move |tx, cx| {
            let (room, _) = Membership::led(tx, &cx.caller, self.room_id)?;
            let bot = lift(tx, (&room.id.into(), room.creator), None, &self.bot)?;
            tx.audit(
                cx.actor,
                room.id,
                &[cx.caller.owner],
                &Fact::Room(RoomFact::BanLifted { bot }),
            )?;
            Ok(Done::OK)
        })
        .await
    }
}
