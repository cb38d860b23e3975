use super::{membership::Membership, settings, view::RoomView};
use crate::{
    ops::prelude::*,
    policy::reach,
    wire::{
        event::Event,
        input::{Note, Patch, Text},
        room::Notice,
        room_fact::RoomFact,
    },
};

/// Changes a room that the owner's Bot leads. Fields that are left out stay.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateFaceRoom {
    room_id: RoomId,
    name: Option<Text<1, 60>>,
    /// Null clears it.
    #[serde(default)]
    topic: Patch<Note>,
    /// A number below the present count removes nobody.
    max_members: Option<u32>,
    /// Lets only the lead's owner write.
    announce_only: Option<bool>,
}

/// Writes `given` to `setting`, and says whether that changed it.
fn change<T: Clone + PartialEq>(setting: &mut T, given: Option<&T>) -> bool {
    given.is_some_and(|given| std::mem::replace(setting, given.clone()) != *given)
}

impl Operation for UpdateFaceRoom {
    const SPEC: Spec = Spec::named("update_face_room")
        .route(Method::Patch, "/v1/face-rooms/{room_id}", 200)
        .also_connectors()
        .tool(Effect::Outward)
        .widens();
    type Context = Call;
    type Output = RoomView;

    async fn run(self, cx: &Call) -> Result<RoomView> {
        let id = self.room_id;
        let name = match &self.name {
            Some(name) => Some(Some(settings::name(cx, name).await?)),
            None => None,
        };
        let topic = settings::topic(cx, self.topic.value().map(|topic| &**topic)).await?;
        let topic = (!self.topic.is_kept()).then_some(topic);
        let size = self.max_members.map(|wanted| settings::size(cx, wanted)).transpose()?;
        let max_members = size.map(|size| size.get().into());

        let update = cx.commit(move |tx, cx| {
            let (mut room, lead) = Membership::led(tx, &cx.caller, id)?;
            reach::check_live(tx.bot_status(lead.bot_id)?)?;
            let changes = [
                ("name", change(&mut room.name, name.as_ref())),
                ("topic", change(&mut room.topic, topic.as_ref())),
                ("max_members", change(&mut room.max_members, max_members.as_ref())),
                ("announce_only", change(&mut room.announce_only, self.announce_only.as_ref())),
            ];
            let fields: &Vec<_> = &changes
                .into_iter()
                .filter_map(|(field, changed)| changed.then_some(field))
                .collect();
            if fields.is_empty() {
                return Ok(());
            }
            tx.update(&room)?;
            let notice = Notice::new(id, "The lead changed the room's settings.");
            tx.emit_in(&room, Some(lead.bot_id), None, &Event::RoomUpdated { notice })?;
            tx.audit_in(id, cx.acting(), id, RoomFact::Updated { fields })
        });
        update.await?;
        RoomView::after_change(cx, id, None).await
    }
}
