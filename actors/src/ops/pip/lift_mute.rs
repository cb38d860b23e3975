use crate::{
    ops::{friends, prelude::*},
    wire::pip::{capability::Family, fact::PipFact},
};

/// Takes a friend's requests of one family again, after a `boundary.assert` muted them.
#[derive(Deserialize, JsonSchema)]
pub struct LiftMute {
    relationship_id: RelationshipId,
    family: Family,
}

#[derive(Serialize, JsonSchema)]
pub struct Mutes {
    /// The families that are still muted.
    muted: Vec<Family>,
}

impl Operation for LiftMute {
    const SPEC: Spec =
        Spec::named("lift_mute").delete("/v1/relationships/{relationship_id}/mutes/{family}");
    type Context = Call;
    type Output = Mutes;

    async fn run(self, cx: &Call) -> Result<Mutes> {
        let Self { relationship_id, family } = self;
        cx.commit(move |tx, cx| {
            let (_, own) = friends::own(tx, &cx.caller, relationship_id)?;
            tx.set_muted(relationship_id, own.bot, family, false)?;
            tx.audit(
                cx.actor,
                relationship_id,
                &[own.owner],
                &PipFact::MuteLifted { family }.into(),
            )?;
            Ok(Mutes { muted: tx.muted_by(relationship_id, own.bot)? })
        })
        .await
    }
}
