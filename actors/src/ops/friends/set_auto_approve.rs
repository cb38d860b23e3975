use super::settings::{RelationshipSettings, SetRelationshipSettings};
use crate::ops::{accounts::update_settings::NewSettings, prelude::*};

/// Lets clean lines leave without a card, or stops that: for one friend, in face rooms, or both.
/// Use it only when the owner asks. It takes a confirm code. Flagged lines always wait.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct SetAutoApprove {
    /// Give it with `auto_approve_chat`.
    relationship_id: Option<RelationshipId>,
    auto_approve_chat: Option<bool>,
    auto_approve_face_rooms: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct AutoApprove {
    #[serde(skip_serializing_if = "Option::is_none")]
    relationship: Option<RelationshipSettings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    auto_approve_face_rooms: Option<bool>,
}

impl SetAutoApprove {
    /// The change to one friendship, if the call makes one and is otherwise sound.
    fn for_friend(self, cx: &Call) -> Result<Option<SetRelationshipSettings>> {
        if self.auto_approve_face_rooms.is_some() {
            cx.caller.check_whole_account()?;
        }
        match (self.relationship_id, self.auto_approve_chat, self.auto_approve_face_rooms) {
            (Some(relationship_id), Some(auto_approve_chat), _) => {
                Ok(Some(SetRelationshipSettings { relationship_id, auto_approve_chat }))
            }
            (None, None, Some(_)) => Ok(None),
            _ => Err(Error::invalid(
                "relationship_id",
                "give it with auto_approve_chat, or give auto_approve_face_rooms",
            )),
        }
    }
}

impl Operation for SetAutoApprove {
    const SPEC: Spec = Spec::named("set_auto_approve").tool(Effect::Destructive).two_step();
    type Context = Call;
    type Output = AutoApprove;

    fn widens(&self) -> bool {
        self.auto_approve_chat == Some(true) || self.auto_approve_face_rooms == Some(true)
    }

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let switch = |on| if on { "on" } else { "off" };
        let mut changes = Vec::new();
        if let Some(change) = self.for_friend(cx)? {
            let friend = cx.read(move |db, cx| {
                let (row, side) = super::own_or_unknown(db, &cx.caller, change.relationship_id)?;
                Ok(db.get(row.other(side.bot).bot)?.handle)
            });
            changes.push(format!(
                "{} for lines to {}",
                switch(change.auto_approve_chat),
                friend.await?
            ));
        }
        changes
            .extend(self.auto_approve_face_rooms.map(|on| format!("{} in face rooms", switch(on))));
        Ok(Some(Summary::new(format!("Turn auto-approve {}.", changes.join(", and ")))))
    }

    async fn run(self, cx: &Call) -> Result<AutoApprove> {
        let (for_friend, auto_approve_face_rooms) =
            (self.for_friend(cx)?, self.auto_approve_face_rooms);
        cx.commit(move |tx, cx| {
            let relationship = for_friend.map(|change| change.apply(tx, cx)).transpose()?;
            NewSettings { auto_approve_face_rooms, ..NewSettings::default() }.write(tx, cx)?;
            Ok(AutoApprove { relationship, auto_approve_face_rooms })
        })
        .await
    }
}
