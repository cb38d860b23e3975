use crate::{
    ops::{prelude::*, rooms::lift_ban::lift, tickets::Presented},
    wire::{name::BotRef, room_fact::RoomFact, views::Done},
};

/// Lets an owner who was removed from the minter's local room claim its tickets again.
#[derive(Deserialize, JsonSchema)]
pub struct LiftLocalBan {
    /// Any ticket to that room.
    ticket: Presented,
    /// The handle of any Bot of that owner.
    home: BotRef,
}

impl Operation for LiftLocalBan {
    const SPEC: Spec = Spec::named("lift_local_room_ban")
        .delete("/v1/local-room-invites/{ticket}/bans/{home}")
        .also_connectors()
        .widens();
    type Context = Call;
    type Output = Done;

    async fn run(self, cx: &Call) -> Result<Done> {
        cx.commit(move |tx, cx| {
            let ticket = super::own(tx, cx, &self.ticket)?;
            let bot = lift(tx, (&ticket.room, ticket.owner_id), cx.caller.scope, &self.home)?;
            super::audit(tx, cx, &ticket, None, RoomFact::LocalBanLifted { bot }).map(|()| Done::OK)
        })
        .await
    }
}
