use serde_json::Value;

use super::{membership::Membership, view::RoomView};
use crate::{
    ops::{free_text, prelude::*},
    policy::reach,
    store::{Room, Seat},
    wire::{
        event::Event,
        input::Deferred,
        json::Fields,
        name,
        room::Notice,
        room_fact::{Role, RoomFact},
    },
};

const LONGEST: usize = 80;

/// Seats, each with its new role.
type Roles = Vec<(Seat, Option<String>)>;

/// Labels what the caller's own Bots do in a room. If any entry is bad, none is written.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct SetRoles {
    room_id: RoomId,
    /// A role for each Bot's id or handle. It is cut to 80 characters, and null clears it.
    roles: Deferred<Fields>,
}

impl SetRoles {
    fn resolve(&self, db: &mut Db, cx: &Scope) -> Result<(Room, Roles)> {
        let Membership { room, own, .. } = Membership::of(db, &cx.caller, self.room_id)?;
        let entries = self.roles.read("roles")?;
        let most = own.len().max(cx.limits().face_room_max_members.get() as usize);
        if !(1..=most).contains(&entries.len()) {
            return Err(Error::invalid(
                "roles",
                format!("give 1 to {most} Bots, each with its role"),
            ));
        }
        let mut roles = Roles::new();
        for (name, value) in &entries {
            let seat = own.iter().find(|seat| seat.is_named(&name.as_str().into()));
            let seat = seat.ok_or_else(|| {
                Code::BotNotFound.because("roles: name only your own Bots in this room")
            })?;
            let role = match value {
                Value::String(text) => name::one_line(text, LONGEST),
                Value::Null => None,
                _ => return Err(Error::invalid("roles", "give each role as a text, or null")),
            };
            roles.retain(|(earlier, _)| earlier.seq != seat.seq);
            roles.push((seat.clone(), role));
        }
        roles.iter().try_for_each(|(seat, _)| reach::check_live(db.bot_status(seat.bot_id)?))?;
        Ok((room, roles))
    }
}

impl Operation for SetRoles {
    const SPEC: Spec = Spec::named("set_face_room_roles")
        .route(Method::Put, "/v1/face-rooms/{room_id}/roles", 200)
        .also_connectors()
        .widens();
    type Context = Call;
    type Output = RoomView;

    async fn run(self, cx: &Call) -> Result<RoomView> {
        let (id, this) = (self.room_id, self.clone());
        for (_, role) in cx.read(move |db, cx| this.resolve(db, cx)).await?.1 {
            free_text::unheld(cx, "roles", role.as_deref()).await?;
        }
        let write = cx.commit(move |tx, cx| {
            let (room, roles) = self.resolve(tx, cx)?;
            roles.iter().try_for_each(|(seat, role)| tx.set_role(seat.seq, role.as_deref()))?;
            if let Some((first, _)) = roles.iter().find(|(seat, role)| seat.role != *role) {
                let notice = Notice::new(id, "A member's role changed.");
                tx.emit_in(&room, Some(first.bot_id), None, &Event::RoomRoleChanged { notice })?;
            }
            let bots: &Vec<_> =
                &roles.into_iter().map(|(seat, role)| Role { bot: seat.bot_id, role }).collect();
            tx.audit_in(id, cx.acting(), id, RoomFact::RoleChanged { bots })
        });
        write.await?;
        RoomView::after_change(cx, id, None).await
    }
}
