use super::settings::{RelationshipSettings, SetRelationshipSettings};
use crate::ops::prelude::*;

/// Lets clean lines to one friend leave without a card, or stops that. Use it only when the owner
/// asks. It takes a confirm code. Flagged lines always wait.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct SetAutoApprove(SetRelationshipSettings);

#[derive(Serialize, JsonSchema)]
pub struct AutoApprove {
    relationship: RelationshipSettings,
}

impl Operation for SetAutoApprove {
    const SPEC: Spec = Spec::named("set_auto_approve").tool(Effect::Destructive).two_step();
    type Context = Call;
    type Output = AutoApprove;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let Self(change) = *self;
        let friend = cx.read(move |db, cx| {
            let (row, side) = change.resolve(db, cx)?;
            Ok(db.get(row.other(side.bot).bot)?.handle)
        });
        let switch = if change.auto_approve_chat { "on" } else { "off" };
        Ok(Some(Summary::new(format!(
            "Turn auto-approve {switch} for lines to {}.",
            friend.await?
        ))))
    }

    async fn run(self, cx: &Call) -> Result<AutoApprove> {
        Ok(AutoApprove { relationship: self.0.run(cx).await? })
    }
}
