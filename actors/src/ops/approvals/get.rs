use super::view::CardView;
use crate::ops::prelude::*;

/// Reads one card, whether it waits or is settled.
#[derive(Deserialize, JsonSchema)]
pub struct GetApproval {
    approval_id: ApprovalId,
}

impl Operation for GetApproval {
    const SPEC: Spec = Spec::named("get_approval").get("/v1/approvals/{approval_id}");
    type Context = Call;
    type Output = CardView;

    async fn run(self, cx: &Call) -> Result<CardView> {
        cx.read(move |db, cx| {
            let card = super::own_card(db, cx, self.approval_id)?;
            CardView::load(db, cx, card)
        })
        .await
    }
}
