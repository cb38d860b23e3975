use super::NewStatus;
use crate::{
    effects::friendships,
    ops::prelude::*,
    store::{Party, Relationship},
    wire::status::{CancelReason, RelationshipStatus},
};

/// Ends a friendship or withdraws a request, on the owner's word. Its grants end, its
/// conversations close and its drafts are dropped. It takes a confirm code.
#[derive(Deserialize, JsonSchema)]
pub struct RemoveFriend {
    relationship_id: RelationshipId,
}

fn removable(db: &mut Db, cx: &Scope, id: RelationshipId) -> Result<(Relationship, Party)> {
    let (row, side) = super::own(db, &cx.caller, id)?;
    if row.is_blocked_by(side.owner) {
        return Err(
            Code::InvalidState.because("you have blocked that owner; undo the block instead")
        );
    }
    Ok((row, side))
}

impl Operation for RemoveFriend {
    const SPEC: Spec = Spec::named("remove_friend")
        .delete("/v1/relationships/{relationship_id}")
        .tool(Effect::Destructive)
        .two_step();
    type Context = Call;
    type Output = NewStatus;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let id = self.relationship_id;
        let friend = cx.read(move |db, cx| {
            let (row, side) = removable(db, cx, id)?;
            Ok(db.get(row.other(side.bot).bot)?.handle)
        });
        Ok(Some(Summary::new(format!("End the friendship with {}.", friend.await?))))
    }

    async fn run(self, cx: &Call) -> Result<NewStatus> {
        cx.commit(move |tx, cx| {
            let (mut row, side) = removable(tx, cx, self.relationship_id)?;
            // One that is over stays as it ended, or a requester could erase a decline.
            if row.status.is_live() {
                friendships::revoke(tx, &mut row, side.owner, CancelReason::Revoked, cx.actor)?;
            }
            Ok(NewStatus { relationship_id: row.id, status: RelationshipStatus::Revoked })
        })
        .await
    }
}
