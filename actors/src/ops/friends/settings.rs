use super::view::Settings;
use crate::ops::prelude::*;

/// Turns auto-approve on or off for the caller's side of one friendship. The friend is not told.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct SetRelationshipSettings {
    pub relationship_id: RelationshipId,
    /// Lets lines in which the screen finds nothing leave without a card.
    pub auto_approve_chat: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct RelationshipSettings {
    relationship_id: RelationshipId,
    settings: Settings,
}

impl SetRelationshipSettings {
    pub fn apply(self, tx: &mut Tx<'_>, cx: &Scope) -> Result<RelationshipSettings> {
        let Self { relationship_id, auto_approve_chat } = self;
        let (mut row, side) = super::own_or_unknown(tx, &cx.caller, relationship_id)?;
        let setting = if side == row.requester() {
            &mut row.requester_auto_approve
        } else {
            &mut row.target_auto_approve
        };
        *setting = auto_approve_chat;
        tx.update(&row)?;
        tx.audit(
            cx.actor,
            row.id,
            &[side.owner],
            &Fact::RelationshipSettingsUpdated { auto_approve_chat },
        )?;
        Ok(RelationshipSettings { relationship_id, settings: Settings { auto_approve_chat } })
    }
}

impl Operation for SetRelationshipSettings {
    const SPEC: Spec = Spec::named("set_relationship_settings").route(
        Method::Put,
        "/v1/relationships/{relationship_id}/settings",
        200,
    );
    type Context = Call;
    type Output = RelationshipSettings;

    async fn run(self, cx: &Call) -> Result<RelationshipSettings> {
        cx.commit(move |tx, cx| self.apply(tx, cx)).await
    }
}
