use crate::{
    ops::{prelude::*, tickets::Presented},
    wire::{name::BotRef, room_fact::RoomFact, views::Nothing},
};

/// Removes one owner from the minter's local room, and bars them from all its tickets.
#[derive(Deserialize, JsonSchema)]
pub struct EndLocalClaim {
    ticket: Presented,
    /// The handle of any Bot of that owner.
    home: BotRef,
}

impl Operation for EndLocalClaim {
    const SPEC: Spec = Spec::named("end_local_room_claim")
        .delete("/v1/local-room-invites/{ticket}/claims/{home}")
        .for_any_token();
    type Context = Call;
    type Output = Nothing;

    async fn run(self, cx: &Call) -> Result<Nothing> {
        cx.commit(move |tx, cx| {
            let ticket = super::own(tx, cx, &self.ticket)?;
            let unknown =
                || Code::ClaimNotFound.because("home: that owner has no live claim on this ticket");
            let named = tx.bot_named(&self.home)?.ok_or_else(unknown)?.party();
            if tx.own_claimants_on(ticket.id, named.owner)?.is_empty() {
                return Err(unknown());
            }
            for sibling in super::siblings(tx, cx, &ticket)? {
                let claimants = tx.own_claimants_on(sibling.id, named.owner)?;
                tx.end_claimants(&claimants)?;
            }
            tx.ban((&ticket.room, ticket.owner_id), cx.caller.scope, named)?;
            super::audit(tx, cx, &ticket, Some(named.owner), RoomFact::LocalClaimEnded {})?;
            Ok(Nothing {})
        })
        .await
    }
}
