use super::terms::{self, Terms};
use crate::{
    ops::{prelude::*, rooms::membership::Membership},
    policy::limits::{self, DAY},
    store::RoomTicket,
    wire::{room_fact::RoomFact, secret::Secret},
};

/// Makes a link to a room that the owner's Bot leads. Give the owner the `url` to pass on: anyone
/// who has it can enter. It is shown once, and lasts 7 days in a named room and 10 minutes in others.
#[derive(Deserialize, JsonSchema)]
pub struct CreateRoomInvite {
    room_id: RoomId,
    #[serde(flatten)]
    terms: Terms,
}

#[derive(Serialize, JsonSchema)]
pub struct Minted {
    room_id: RoomId,
    ticket_id: TicketId,
    ticket: Secret,
    url: Secret,
    expires_at: Timestamp,
    max_uses: Option<i64>,
}

impl Operation for CreateRoomInvite {
    const SPEC: Spec = Spec::named("create_room_invite")
        .post("/v1/face-rooms/{room_id}/invites", 201)
        .also_connectors()
        .tool(Effect::Outward)
        .widens();
    type Context = Call;
    type Output = Minted;

    async fn run(self, cx: &Call) -> Result<Minted> {
        let (room_id, secret) = (self.room_id, Secret::random::<32>(""));
        terms::within_budget(cx, move |tx, cx, budget| {
            let (room, lead) = Membership::led(tx, &cx.caller, room_id)?;
            budget?;
            let usual = if room.name.is_some() {
                DAY * 7
            } else {
                limits::seconds(cx.limits().face_room_invite_ttl_seconds)
            };
            let ticket = self.terms.draw(cx, &secret, room_id.into(), lead.bot_id, Some(usual))?;
            let ticket = RoomTicket { seq: tx.next_seq(), ..ticket };
            tx.insert(&ticket)?;

            let expires_at = ticket.expires_at.unwrap_or(Timestamp::NEVER);
            let fact = RoomFact::InviteMinted {
                expires_at,
                ttl_seconds: expires_at.since(cx.now).as_secs(),
            };
            tx.audit_in(room_id, cx.acting(), room_id, fact)?;
            let url = format!("{}/r/{}", cx.base_url, secret.expose()).into();
            Ok(Minted {
                room_id,
                ticket_id: ticket.id,
                ticket: secret.clone(),
                url,
                expires_at,
                max_uses: ticket.max_uses,
            })
        })
        .await
    }
}
