use crate::{
    audit::{Excerpt, Integrity},
    ops::prelude::*,
    store::Page,
    wire::{
        audit::{PageStatement, Signed},
        canonical,
        input::Count,
        record::Chained,
    },
};

/// Gives a page of the caller's audit records, signed by the server. All the pages, one on each
/// line, make a file that `botctl verify-audit` checks with no server.
#[derive(Deserialize, JsonSchema)]
pub struct ExportAuditEvents {
    /// 1,000 by default, and at most 10,000.
    #[serde(default)]
    limit: Count,
    /// The `next_before` in the statement of the last page.
    #[serde(default)]
    before: Count,
}

#[derive(Serialize, JsonSchema)]
pub struct SignedAuditPage {
    /// Oldest first.
    events: Vec<Chained>,
    proof: Signed<PageStatement>,
}

impl Operation for ExportAuditEvents {
    const SPEC: Spec = Spec::named("export_audit_events").get("/v1/audit-events/export");
    type Context = Call;
    type Output = SignedAuditPage;

    async fn run(self, cx: &Call) -> Result<SignedAuditPage> {
        // An empty page would claim that there are no records.
        let (before, limit) = (self.before.as_end(), self.limit.within(1_000, 10_000).max(1));
        let (owner_id, _turn) = (cx.caller.owner, cx.turn().await?);
        let (Excerpt { page, checkpoint, .. }, integrity) =
            cx.platform.audit.query(owner_id, None, Page { before, limit }).await?;
        let events: Vec<_> = page.rows.into_iter().rev().collect();
        let hashes: Vec<_> = events.iter().map(|record| &record.hash).collect();
        let proof = cx.services().platform_key.vouch(PageStatement {
            owner_id,
            before: (before <= checkpoint.seq).then_some(before),
            next_before: page.next_before,
            digest: canonical::digest(&hashes)?,
            chain_ok: integrity == Integrity::Whole,
            checkpoint,
        })?;
        Ok(SignedAuditPage { events, proof })
    }
}
