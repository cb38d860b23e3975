use crate::{
    ops::prelude::*,
    wire::{pip::fact::PipFact, views::Done},
};

/// Deletes a memory for good. Lines are then no longer screened for it. Only the owner can forget one
/// of L0 or L3.
#[derive(Deserialize, JsonSchema)]
pub struct Forget {
    memory_id: MemoryId,
}

impl Operation for Forget {
    const SPEC: Spec = Spec::named("forget")
        .delete("/v1/memories/{memory_id}")
        .tool(Effect::Destructive)
        .account_wide()
        .widens();
    type Context = Call;
    type Output = Done;

    async fn run(self, cx: &Call) -> Result<Done> {
        cx.commit(move |tx, cx| {
            let memory = super::own(tx, cx, self.memory_id)?;
            super::check_may_change(cx, &memory)?;
            tx.remove_memory(&memory)?;
            let fact = PipFact::MemoryForgotten { tier: memory.effective_tier() };
            tx.audit(cx.actor, memory.id, &[memory.owner_id], &fact.into()).map(|()| Done::OK)
        })
        .await
    }
}
