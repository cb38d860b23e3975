//! Memories, and the tiers that say whether each may leave.

pub mod forget;
pub mod recall;
pub mod remember;
pub mod revise;

use super::prelude::*;
use crate::{
    catalogue::owner_must_decide,
    policy::screen,
    store::Memory,
    wire::{line::Category, pip::Tier},
};

/// The tier that a memory has been given.
#[derive(Serialize, JsonSchema)]
pub struct Filed {
    memory_id: MemoryId,
    tier: Tier,
    /// What was found in it, if that made it L0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    floored_by: Vec<Category>,
}

impl Filed {
    fn of(memory: &Memory) -> Self {
        Self {
            memory_id: memory.id,
            tier: memory.effective_tier(),
            floored_by: memory.findings.flagged.clone(),
        }
    }
}

/// Refuses a tier that the caller may not choose.
fn check_choice(cx: &Scope, tier: Tier) -> Result<()> {
    match tier {
        Tier::Floored => Err(Error::invalid(
            "tier",
            "give L1, L2 or L3; only what is found in a memory makes it L0",
        )),
        Tier::Shareable if !cx.caller.speaks_for_person() => {
            Err(owner_must_decide(&cx.base_url, None))
        }
        _ => Ok(()),
    }
}

/// `memory` with `body`. One that is floored does not stay shareable for when it no longer is.
fn with_body(mut memory: Memory, body: &str) -> Result<Memory> {
    let body =
        given(Some(body)).ok_or_else(|| Error::invalid("body", "give a text that is not blank"))?;
    (memory.body, memory.findings) = (body.to_owned(), screen::memory(body));
    if memory.tier == Tier::Shareable && !memory.findings.flagged.is_empty() {
        memory.tier = Tier::Private;
    }
    Ok(memory)
}

fn own(db: &mut Db, cx: &Scope, id: MemoryId) -> Result<Memory> {
    let memory = db.find(id)?.filter(|memory| memory.owner_id == cx.caller.owner);
    memory.ok_or_else(|| Code::MemoryNotFound.because("memory_id: you have no such memory"))
}

/// A memory that never leaves is only for the person to edit or forget, since either lets it out.
fn check_may_change(cx: &Scope, memory: &Memory) -> Result<()> {
    if matches!(memory.effective_tier(), Tier::Floored | Tier::Sealed)
        && !cx.caller.speaks_for_person()
    {
        return Err(owner_must_decide(&cx.base_url, None));
    }
    Ok(())
}
