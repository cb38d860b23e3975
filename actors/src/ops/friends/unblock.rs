use super::NewStatus;
use crate::{effects::blocks, ops::prelude::*, wire::status::RelationshipStatus};

/// Lifts the caller's block of another owner. No friendship or grant comes back.
#[derive(Deserialize, JsonSchema)]
pub struct Unblock {
    relationship_id: RelationshipId,
}

impl Operation for Unblock {
    const SPEC: Spec = Spec::named("unblock").post("/v1/blocks/{relationship_id}/undo", 200);
    type Context = Call;
    type Output = NewStatus;

    async fn run(self, cx: &Call) -> Result<NewStatus> {
        cx.commit(move |tx, cx| {
            let (row, side) = super::own_or_unknown(tx, &cx.caller, self.relationship_id)?;
            if !row.is_blocked_by(side.owner) {
                return Err(Code::InvalidState.because("you have not blocked that owner"));
            }
            blocks::lift(tx, &row, side.owner, cx.actor)?;
            Ok(NewStatus { relationship_id: row.id, status: RelationshipStatus::Revoked })
        })
        .await
    }
}
