use crate::{
    ops::{prelude::*, rooms::membership::Membership},
    store::{Page, RoomTicket},
    wire::input::Count,
};

/// Lists the tickets of a room that the caller leads, newest first, whoever minted them. Use it to
/// find the id of one to revoke. The links themselves are never shown again.
#[derive(Deserialize, JsonSchema)]
pub struct ListRoomInvites {
    room_id: RoomId,
    /// 100 by default, and at most 500.
    #[serde(default)]
    limit: Count,
    /// A `next_before` from an earlier page.
    #[serde(default)]
    before: Count,
}

#[derive(Serialize, JsonSchema)]
pub struct Tickets {
    invites: Vec<TicketRow>,
    next_before: Option<Seq>,
}

#[derive(Serialize, JsonSchema)]
struct TicketRow {
    ticket_id: TicketId,
    /// Whether it still lets anyone in.
    live: bool,
    /// The Bot that led the room at the time.
    minted_by: BotId,
    uses: i64,
    max_uses: Option<i64>,
    created_at: Timestamp,
    expires_at: Option<Timestamp>,
    revoked_at: Option<Timestamp>,
}

impl Operation for ListRoomInvites {
    const SPEC: Spec = Spec::named("list_room_invites")
        .get("/v1/face-rooms/{room_id}/invites")
        .for_any_token()
        .tool(Effect::Reads);
    type Context = Call;
    type Output = Tickets;

    async fn run(self, cx: &Call) -> Result<Tickets> {
        cx.read(move |db, cx| {
            let (room, _) = Membership::led(db, &cx.caller, self.room_id)?;
            let page = db.tickets_for(&room.id.into(), Page::new(self.limit, self.before))?;
            let row = |ticket: RoomTicket| {
                let RoomTicket {
                    id: ticket_id,
                    bot_id: minted_by,
                    uses,
                    max_uses,
                    created_at,
                    expires_at,
                    revoked_at,
                    ..
                } = ticket;
                let live = ticket.check_usable(cx.now).is_ok();
                TicketRow {
                    ticket_id,
                    live,
                    minted_by,
                    uses,
                    max_uses,
                    created_at,
                    expires_at,
                    revoked_at,
                }
            };
            Ok(Tickets {
                invites: page.rows.into_iter().map(row).collect(),
                next_before: page.next_before,
            })
        })
        .await
    }
}
