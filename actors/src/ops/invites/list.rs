use super::view::InviteView;
use crate::{ops::prelude::*, store::Page, wire::input::Count};

/// Lists the owner's invites in every status, newest first. A Bot sees only those that it made.
#[derive(Deserialize, JsonSchema)]
pub struct ListInvites {
    /// 100 by default, and at most 500.
    #[serde(default)]
    limit: Count,
    /// A `next_before` from an earlier page.
    #[serde(default)]
    before: Count,
}

#[derive(Serialize, JsonSchema)]
pub struct Invites {
    invites: Vec<InviteView>,
    next_before: Option<Seq>,
}

impl Operation for ListInvites {
    const SPEC: Spec =
        Spec::named("list_invites").get("/v1/invites").also_bots().tool(Effect::Reads);
    type Context = Call;
    type Output = Invites;

    async fn run(self, cx: &Call) -> Result<Invites> {
        let page = Page::new(self.limit, self.before);
        cx.read(move |db, cx| {
            let page = db.invites_of(
                cx.caller.owner,
                cx.caller.scope,
                cx.caller.as_bot().is_some(),
                page,
            )?;
            let invites = page.rows.into_iter().map(|invite| InviteView::load(db, cx, invite));
            Ok(Invites { invites: invites.collect::<Result<_>>()?, next_before: page.next_before })
        })
        .await
    }
}
