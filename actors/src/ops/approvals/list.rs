use super::view::CardView;
use crate::{
    ops::prelude::*,
    store::Page,
    wire::{input::Count, status::CardStatus},
};

/// Lists the cards that wait for the owner, oldest first. Show the owner each card's whole text,
/// recipient and `risk_flags` before asking for a decision.
#[derive(Deserialize, JsonSchema)]
pub struct ListApprovals {
    /// `pending` (the default), `approved`, `rejected`, `expired`, `cancelled`, or `all`, which
    /// lists the newest first.
    status: Option<String>,
    /// 100 by default, and at most 500. Pending cards always come whole.
    #[serde(default)]
    limit: Count,
    /// A `next_before` from an earlier page.
    #[serde(default)]
    before: Count,
}

#[derive(Serialize, JsonSchema)]
pub struct Approvals {
    approvals: Vec<CardView>,
    next_before: Option<Seq>,
}

impl Operation for ListApprovals {
    const SPEC: Spec = Spec::named("list_approvals").get("/v1/approvals").tool(Effect::Reads);
    type Context = Call;
    type Output = Approvals;

    async fn run(self, cx: &Call) -> Result<Approvals> {
        let wanted = given(self.status.as_deref()).unwrap_or("pending").trim().to_ascii_lowercase();
        let is_all = wanted == "all";
        let statuses: Vec<_> = CardStatus::ALL
            .iter()
            .copied()
            .filter(|status| is_all || status.as_str() == wanted)
            .collect();
        let page = if statuses == [CardStatus::Pending] {
            Page::WHOLE
        } else {
            Page::new(self.limit, self.before)
        };
        cx.read(move |db, cx| {
            let mut page = db.cards_of(cx.caller.owner, cx.caller.scope, &statuses, page)?;
            if !is_all {
                page.rows.reverse();
            }
            let approvals = page
                .rows
                .into_iter()
                .map(|card| CardView::load(db, cx, card))
                .collect::<Result<_>>()?;
            Ok(Approvals { approvals, next_before: page.next_before })
        })
        .await
    }
}
