use super::Presented;
use crate::{
    ops::{prelude::*, rooms::membership::Membership},
    store::RoomTicket,
    wire::room_fact::RoomFact,
};

/// Withdraws a link to a room that the caller leads. Those who came in by it stay.
#[derive(Deserialize, JsonSchema)]
pub struct RevokeRoomInvite {
    room_id: RoomId,
    /// The ticket, its link, or its `ticket_id`.
    ticket: Presented,
}

#[derive(Serialize, JsonSchema)]
pub struct RevokedTicket {
    room_id: RoomId,
    revoked: bool,
    revoked_at: Timestamp,
}

impl Operation for RevokeRoomInvite {
    const SPEC: Spec = Spec::named("revoke_room_invite")
        .delete("/v1/face-rooms/{room_id}/invites/{ticket}")
        .for_any_token()
        .tool(Effect::Destructive);
    type Context = Call;
    type Output = RevokedTicket;

    async fn run(self, cx: &Call) -> Result<RevokedTicket> {
        let room_id = self.room_id;
        cx.commit(move |tx, cx| {
            Membership::led(tx, &cx.caller, room_id)?;
            let found = match TicketId::parse(self.ticket.0.expose()) {
                Some(id) => tx.find(id)?,
                None => self.ticket.find(tx)?,
            };
            let ticket =
                found.filter(|ticket| ticket.room == room_id.into()).ok_or_else(super::unknown)?;
            let revoked_at = ticket.revoked_at.unwrap_or(tx.now());
            if ticket.revoked_at.is_none() {
                tx.update(&RoomTicket { revoked_at: Some(revoked_at), ..ticket })?;
                tx.audit_in(room_id, cx.acting(), room_id, RoomFact::InviteRevoked {})?;
            }
            Ok(RevokedTicket { room_id, revoked: true, revoked_at })
        })
        .await
    }
}
