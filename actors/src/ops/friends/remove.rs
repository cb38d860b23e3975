use crate::{effects::friendships, ops::prelude::*, wire::status::RelationshipStatus};

/// Ends a friendship or withdraws a request, on the owner's word. Its grants end, its
/// conversations close and its drafts are dropped. It takes a confirm code.
#[derive(Deserialize, JsonSchema)]
pub struct RemoveFriend {
    relationship_id: RelationshipId,
}

#[derive(Serialize, JsonSchema)]
pub struct Removed {
    relationship_id: RelationshipId,
    status: RelationshipStatus,
}

impl Operation for RemoveFriend {
    const SPEC: Spec = Spec::named("remove_friend")
        .delete("/v1/relationships/{relationship_id}")
        .tool(Effect::Destructive)
        .two_step();
    type Context = Call;
    type Output = Removed;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let id = self.relationship_id;
        let friend = cx.read(move |db, cx| {
            let (row, side) = super::own(db, &cx.caller, id)?;
            Ok(db.get(row.other(side.bot).bot)?.handle)
        });
        Ok(Some(Summary::new(format!("End the friendship with {}.", friend.await?))))
    }

    async fn run(self, cx: &Call) -> Result<Removed> {
        cx.commit(move |tx, cx| {
            let (mut row, side) = super::own(tx, &cx.caller, self.relationship_id)?;
            // One that is over stays as it ended, or a requester could erase a decline.
            if row.status.is_live() {
                friendships::revoke(tx, &mut row, side.owner, cx.actor)?;
            }
            Ok(Removed { relationship_id: row.id, status: RelationshipStatus::Revoked })
        })
        .await
    }
}
