use crate::{effects::friendships, ops::prelude::*, wire::status::RelationshipStatus};

/// Stops chat and babot/1 with a friend, both ways, and keeps the friendship and its grants.
#[derive(Deserialize, JsonSchema)]
pub struct PauseFriend {
    relationship_id: RelationshipId,
}

/// Lifts the owner's own pause of a friendship. It stays paused if the friend has paused it too.
#[derive(Deserialize, JsonSchema)]
pub struct ResumeFriend {
    relationship_id: RelationshipId,
}

#[derive(Serialize, JsonSchema)]
pub struct Pause {
    relationship_id: RelationshipId,
    status: RelationshipStatus,
    paused: bool,
    paused_by_me: bool,
}

fn set(
    tx: &mut Tx<'_>,
    cx: &Scope,
    relationship_id: RelationshipId,
    paused_by_me: bool,
) -> Result<Pause> {
    let (mut row, own) = super::own(tx, &cx.caller, relationship_id)?;
    if row.status != RelationshipStatus::Active {
        return Err(
            Code::InvalidState.because(format!("the friendship is {}", row.status_for(own.owner)))
        );
    }
    if !paused_by_me && row.is_paused() && !row.is_paused_by(own.bot) {
        return Err(Code::Forbidden.because("only the owner who paused a friendship can resume it"));
    }
    friendships::set_paused(tx, &mut row, own.bot, paused_by_me, cx.actor)?;
    Ok(Pause { relationship_id, status: row.status, paused: row.is_paused(), paused_by_me })
}

impl Operation for PauseFriend {
    const SPEC: Spec = Spec::named("pause_friend")
        .post("/v1/relationships/{relationship_id}/pause", 200)
        .tool(Effect::Outward);
    type Context = Call;
    type Output = Pause;

    async fn run(self, cx: &Call) -> Result<Pause> {
        cx.commit(move |tx, cx| set(tx, cx, self.relationship_id, true)).await
    }
}

impl Operation for ResumeFriend {
    const SPEC: Spec = Spec::named("resume_friend")
        .post("/v1/relationships/{relationship_id}/resume", 200)
        .tool(Effect::Outward)
        .two_step()
        .widens();
    type Context = Call;
    type Output = Pause;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let id = self.relationship_id;
        let friend = cx.read(move |db, cx| {
            let (row, own) = super::own(db, &cx.caller, id)?;
            Ok(db.get(row.other(own.bot).bot)?.handle)
        });
        Ok(Summary::new(format!("Resume the friendship with {}.", friend.await?)).for_models(cx))
    }

    async fn run(self, cx: &Call) -> Result<Pause> {
        cx.commit(move |tx, cx| set(tx, cx, self.relationship_id, false)).await
    }
}
