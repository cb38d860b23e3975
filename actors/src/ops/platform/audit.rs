use crate::{
    audit::{Excerpt, Integrity},
    ops::prelude::*,
    store::Page,
    wire::{input::Count, record::Chained},
};

/// Lists the newest audit records that concern the caller, and checks the whole server's chain.
#[derive(Deserialize, JsonSchema)]
pub struct ListAuditEvents {
    /// Only records that are about this id, or mention it.
    subject: Option<String>,
    /// 1,000 by default, and at most 10,000.
    #[serde(default)]
    limit: Count,
    /// A `next_before` from an earlier page.
    #[serde(default)]
    before: Count,
}

#[derive(Serialize, JsonSchema)]
pub struct AuditPage {
    /// Oldest first.
    events: Vec<Chained>,
    next_before: Option<Seq>,
    chain: Chain,
}

#[derive(Serialize, JsonSchema)]
struct Chain {
    /// Whether every record on the server follows from the one before, up to the signed end.
    ok: bool,
    /// How many records concern the caller in all.
    count: i64,
    /// The first record that does not follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    broken_at: Option<i64>,
}

impl Operation for ListAuditEvents {
    const SPEC: Spec = Spec::named("list_audit_events").get("/v1/audit-events");
    type Context = Call;
    type Output = AuditPage;

    async fn run(self, cx: &Call) -> Result<AuditPage> {
        let page = Page { before: self.before.as_end(), limit: self.limit.within(1_000, 10_000) };
        let subject = given(self.subject.as_deref()).map(|subject| subject.trim().to_owned());
        let _turn = cx.turn().await?;
        let (Excerpt { page, total, .. }, integrity) =
            cx.platform.audit.query(cx.caller.owner, subject, page).await?;
        let broken_at = if let Integrity::BrokenAt(seq) = integrity { Some(seq) } else { None };
        Ok(AuditPage {
            events: page.rows.into_iter().rev().collect(),
            next_before: page.next_before,
            chain: Chain { ok: broken_at.is_none(), count: total, broken_at },
        })
    }
}
