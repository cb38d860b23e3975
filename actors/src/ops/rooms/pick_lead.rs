use super::{membership::Membership, view::RoomView};
use crate::{
    effects::rooms::lead,
    ops::prelude::*,
    wire::{input::Deferred, name::BotRef, room::LeadChange, room_fact::RoomFact},
};

/// Picks the lead of a room that the owner created, or takes the pick back.
#[derive(Deserialize, JsonSchema)]
pub struct PickLead {
    room_id: RoomId,
    /// The id or handle of any seated Bot. With none, the creator's earliest Bot leads.
    #[serde(default)]
    bot: Deferred<Option<String>>,
    #[serde(default)]
    #[schemars(skip)]
    bot_handle: Deferred<Option<String>>,
    #[serde(default)]
    #[schemars(skip)]
    handle: Deferred<Option<String>>,
    #[serde(default)]
    #[schemars(skip)]
    bot_id: Deferred<Option<String>>,
}

impl PickLead {
    fn pick(&self, db: &mut Db) -> Result<Option<BotId>> {
        let (bot, bot_handle) = (self.bot.read("bot")?, self.bot_handle.read("bot_handle")?);
        let named =
            bot.or(bot_handle).or(self.handle.read("handle")?).or(self.bot_id.read("bot_id")?);
        let name = given(named.as_deref()).map(BotRef::from);
        name.map(|name| Ok(super::membership::seat_named(db, self.room_id, &name)?.bot_id))
            .transpose()
    }
}

impl Operation for PickLead {
    const SPEC: Spec = Spec::named("pick_face_room_lead")
        .post("/v1/face-rooms/{room_id}/lead", 200)
        .for_any_token()
        .widens();
    type Context = Call;
    type Output = RoomView;

    async fn run(self, cx: &Call) -> Result<RoomView> {
        let id = self.room_id;
        let pick = cx.commit(move |tx, cx| {
            let mut room = Membership::of(tx, &cx.caller, id)?.room;
            if cx.caller.as_bot().is_some() {
                return Err(
                    Code::Forbidden.because("a Bot cannot pick the lead; ask the Bot's owner")
                );
            }
            if room.creator != cx.caller.owner {
                return Err(
                    Code::NotRoomCreator.because("only the room's creator can pick its lead")
                );
            }
            // A token for one Bot must not take the lead from its sibling.
            if tx.own_seats(id, room.creator)?.iter().any(|seat| !cx.caller.covers(seat.party())) {
                cx.caller.check_whole_account()?;
            }
            let lead_bot = self.pick(tx)?;
            let earlier = std::mem::replace(&mut room.picked_lead, lead_bot);
            if earlier == lead_bot {
                return Ok(());
            }
            tx.update(&room)?;
            let reason = if lead_bot.is_some() { LeadChange::Set } else { LeadChange::Cleared };
            lead::announce(tx, &room, reason, lead_bot.or(earlier))?;
            tx.audit_in(id, cx.acting(), id, RoomFact::LeadChanged { lead_bot })
        });
        pick.await?;
        RoomView::after_change(cx, id, None).await
    }
}
