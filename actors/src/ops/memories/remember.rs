use super::Filed;
use crate::{
    ops::prelude::*,
    policy::limits,
    store::Memory,
    wire::{
        line::Findings,
        pip::{Tier, fact::PipFact, payload::MemoryText},
    },
};

/// Keeps something for the owner. It is L1, private, unless it holds personal data or a secret, which
/// makes it L0. A line that repeats an L0 or L3 memory is refused, and one that repeats an L1 is held.
#[derive(Deserialize, JsonSchema)]
pub struct Remember {
    body: MemoryText,
    /// `L3` seals it, even from you. Only the owner can choose `L2`, which may be shared.
    tier: Option<Tier>,
}

impl Operation for Remember {
    const SPEC: Spec =
        Spec::named("remember").post("/v1/memories", 201).tool(Effect::Local).account_wide();
    type Context = Call;
    type Output = Filed;

    async fn run(self, cx: &Call) -> Result<Filed> {
        let (tier, now) = (self.tier.unwrap_or(Tier::Private), cx.now());
        let blank = Memory {
            id: MemoryId::new(now),
            seq: 0,
            owner_id: cx.caller.owner,
            body: String::new(),
            tier,
            findings: Findings::default(),
            created_at: now,
            updated_at: now,
        };
        let memory = super::with_body(blank, &self.body)?;
        cx.commit(move |tx, cx| {
            super::check_choice(cx, tier)?;
            let most = cx.limits().memories_per_owner;
            if limits::is_full(tx.memory_count(memory.owner_id)?, most) {
                return Err(Error::quota(most, "memories for each owner"));
            }
            let seq = tx.next_seq();
            tx.add_memory(&Memory { seq, ..memory.clone() })?;
            let fact = PipFact::MemoryCreated { tier: memory.effective_tier() };
            tx.audit(cx.actor, memory.id, &[memory.owner_id], &fact.into())
                .map(|()| Filed::of(&memory))
        })
        .await
    }
}
