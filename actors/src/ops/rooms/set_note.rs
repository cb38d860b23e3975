use super::{membership::Membership, settings, view::RoomView};
use crate::{
    ops::prelude::*,
    policy::reach,
    store::Room,
    wire::{input::Deferred, room_fact::RoomFact},
};

const LONGEST: usize = 500;

/// Writes the note that every member of a room sees, late joiners too. It is for the lead.
#[derive(Deserialize, JsonSchema)]
pub struct SetNote {
    room_id: RoomId,
    /// 1 to 500 characters.
    note: Deferred<String>,
}

fn led(db: &mut Db, cx: &Scope, id: RoomId) -> Result<Room> {
    let (room, lead) = Membership::led(db, &cx.caller, id)?;
    reach::check_live(db.bot_status(lead.bot_id)?).map(|()| room)
}

impl Operation for SetNote {
    const SPEC: Spec = Spec::named("set_face_room_note")
        .post("/v1/face-rooms/{room_id}/note", 200)
        .also_connectors()
        .widens();
    type Context = Call;
    type Output = RoomView;

    async fn run(self, cx: &Call) -> Result<RoomView> {
        let id = self.room_id;
        cx.read(move |db, cx| led(db, cx, id)).await?;
        let text = self.note.read("note").unwrap_or_default();
        let chars = text.trim().encode_utf16().count();
        if !(1..=LONGEST).contains(&chars) {
            return Err(Code::InvalidNote
                .because(format!("note: give a text of 1 to {LONGEST} characters")));
        }
        let note = settings::caption(cx, "note", text.trim()).await?;
        let write = cx.commit(move |tx, cx| {
            let room = Room { note: Some(note.clone()), ..led(tx, cx, id)? };
            tx.update(&room)?;
            tx.audit_in(id, cx.acting(), id, RoomFact::NoteChanged { chars })
        });
        write.await?;
        RoomView::after_change(cx, id, None).await
    }
}
