use super::update_settings::NewSettings;
use crate::{catalogue::owner_must_decide, ops::prelude::*, wire::status::Decisions};

/// With `console`, stops assistants from approving, accepting or granting anything: from then on
/// the owner does that signed in. Use it when the owner asks. Only they can set it back to `chat`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SetDecisions {
    decisions: Decisions,
}

impl Operation for SetDecisions {
    const SPEC: Spec = Spec::named("set_decisions").tool(Effect::Destructive).account_wide();
    type Context = Call;
    type Output = Self;

    async fn run(self, cx: &Call) -> Result<Self> {
        if self.decisions == Decisions::Chat && !cx.caller.is_login() {
            return Err(owner_must_decide(&cx.base_url, None));
        }
        let settings = NewSettings { decisions: Some(self.decisions), ..NewSettings::default() };
        cx.commit(move |tx, cx| settings.write(tx, cx)).await.map(|()| self)
    }
}
