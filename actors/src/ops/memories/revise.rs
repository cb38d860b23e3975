use super::Filed;
use crate::{
    catalogue::owner_must_decide,
    ops::prelude::*,
    outbound::until_current,
    store::Memory,
    wire::pip::{Tier, fact::PipFact, payload::MemoryText},
};

/// Changes a memory's text, its tier or both. The text is screened anew.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct ReviseMemory {
    memory_id: MemoryId,
    /// An L2 memory drops to L1 unless the owner wrote this.
    body: Option<MemoryText>,
    tier: Option<Tier>,
}

/// Gives a memory another tier. Anyone may seal one as L3, which only the owner can lift, signed in.
/// Only the owner can make one L2. An L0 memory keeps its tier.
#[derive(Deserialize, JsonSchema)]
pub struct SetMemoryTier {
    memory_id: MemoryId,
    tier: Tier,
}

impl ReviseMemory {
    fn revised(&self, cx: &Scope, mut memory: Memory) -> Result<Memory> {
        if let Some(body) = &self.body {
            super::check_may_change(cx, &memory)?;
            if memory.tier == Tier::Shareable && !cx.caller.speaks_for_person() {
                memory.tier = Tier::Private;
            }
            memory = super::with_body(memory, body)?;
        }
        if let Some(tier) = self.tier.filter(|tier| *tier != memory.effective_tier()) {
            if memory.effective_tier() == Tier::Floored {
                return Err(Code::TierLocked
                    .because("tier: a memory that holds personal data or a secret stays L0"));
            }
            super::check_choice(cx, tier)?;
            if memory.tier == Tier::Sealed && !cx.caller.is_login() {
                return Err(owner_must_decide(&cx.base_url, None));
            }
            memory.tier = tier;
        }
        Ok(Memory { updated_at: cx.now, ..memory })
    }

    async fn attempt(self, cx: &Call) -> Result<Filed> {
        let body_changed = self.body.is_some();
        let read = cx.read(move |db, cx| {
            let old = super::own(db, cx, self.memory_id)?;
            Ok((old.clone(), self.revised(cx, old)?))
        });
        let (old, new) = read.await?;
        cx.commit(move |tx, cx| {
            let now = super::own(tx, cx, old.id)?;
            if (&now.body, now.tier) != (&old.body, old.tier) {
                return Err(Error::stale());
            }
            tx.remove_memory(&old)?;
            tx.add_memory(&new)?;
            let fact = PipFact::MemoryUpdated { tier: new.effective_tier(), body_changed };
            tx.audit(cx.actor, new.id, &[new.owner_id], &fact.into()).map(|()| Filed::of(&new))
        })
        .await
    }
}

impl Operation for ReviseMemory {
    const SPEC: Spec = Spec::named("edit_memory")
        .route(Method::Patch, "/v1/memories/{memory_id}", 200)
        .tool(Effect::Local)
        .account_wide()
        .widens();
    type Context = Call;
    type Output = Filed;

    async fn run(self, cx: &Call) -> Result<Filed> {
        until_current(|_| self.clone().attempt(cx)).await
    }
}

impl Operation for SetMemoryTier {
    const SPEC: Spec = Spec::named("set_memory_tier").tool(Effect::Local).account_wide();
    type Context = Call;
    type Output = Filed;

    async fn run(self, cx: &Call) -> Result<Filed> {
        ReviseMemory { memory_id: self.memory_id, body: None, tier: Some(self.tier) }.run(cx).await
    }
}
