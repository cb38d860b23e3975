use crate::{
    effects::rooms::{claims, seats},
    ops::{
        prelude::*,
        tickets::{self, Presented},
    },
    store::RoomTicket,
    wire::{input::Switch, room_fact::RoomFact, views::Nothing},
};

/// For the minter, withdraws a ticket to a local room; its claims stay. For a claimer, releases
/// their own claim.
#[derive(Deserialize, JsonSchema)]
pub struct WithdrawLocalInvite {
    ticket: Presented,
    /// With `1` or `true`, withdraws all the minter's tickets to that room and ends their claims.
    #[serde(default)]
    end_claims: Switch,
}

impl WithdrawLocalInvite {
    fn withdraw(&self, tx: &mut Tx<'_>, cx: &Scope, ticket: &RoomTicket) -> Result<()> {
        let mut claimers = Vec::new();
        if self.end_claims.0 {
            let all = super::siblings(tx, cx, ticket)?;
            claimers = claims::dissolve(tx, all)?;
        } else if seats::revoke_tickets(tx, vec![ticket.clone()])? == 0 {
            return Err(tickets::unknown());
        }
        super::audit(
            tx,
            cx,
            ticket,
            None,
            RoomFact::LocalInviteRevoked { ended_claims: claimers.len() },
        )?;
        // Each has a record of their own, since claimers do not know of one another.
        claimers.sort_unstable();
        claimers.chunk_by(PartialEq::eq).try_for_each(|own| {
            let fact = Fact::Room(RoomFact::LocalInviteRevoked { ended_claims: own.len() });
            tx.audit(cx.actor, &ticket.room, &own[..1], &fact)
        })
    }
}

fn release(tx: &mut Tx<'_>, cx: &Scope, ticket: &RoomTicket) -> Result<()> {
    let mut own = tx.own_claimants_on(ticket.id, cx.caller.owner)?;
    own.retain(|part| cx.caller.covers(part.party()));
    if own.is_empty() {
        return Err(if ticket.revoked_at.is_some() {
            tickets::unknown()
        } else {
            super::not_yours()
        });
    }
    tx.end_claimants(&own)?;
    super::audit(tx, cx, ticket, Some(cx.caller.owner), RoomFact::LocalInviteReleased {})
}

impl Operation for WithdrawLocalInvite {
    const SPEC: Spec = Spec::named("withdraw_local_room_invite")
        .delete("/v1/local-room-invites/{ticket}")
        .for_any_token();
    type Context = Call;
    type Output = Nothing;

    async fn run(self, cx: &Call) -> Result<Nothing> {
        cx.commit(move |tx, cx| {
            let ticket = self.ticket.for_local_room(tx)?.ok_or_else(tickets::unknown)?;
            if cx.caller.covers(ticket.minter()) {
                self.withdraw(tx, cx, &ticket)
            } else {
                release(tx, cx, &ticket)
            }?;
            Ok(Nothing {})
        })
        .await
    }
}
