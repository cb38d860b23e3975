use super::Ended;
use crate::{
    effects::grants,
    ops::prelude::*,
    wire::{name::BotRef, status::GrantStatus},
};

/// Ends all that one friend's Bot may do with one of the owner's Bots. The friendship stays.
/// `invalid_state` means that it has ended already.
#[derive(Deserialize, JsonSchema)]
pub struct RevokeBotGrant {
    /// From `list_bot_grants`.
    grant_id: GrantId,
    /// The id or handle of the owner's Bot, as a cross-check.
    bot_id: Option<BotRef>,
}

impl Operation for RevokeBotGrant {
    const SPEC: Spec = Spec::named("revoke_bot_grant")
        .delete("/v1/bots/{bot_id}/grants/{grant_id}")
        .also_connectors()
        .tool(Effect::Destructive);
    type Context = Call;
    type Output = Ended;

    async fn run(self, cx: &Call) -> Result<Ended> {
        cx.commit(move |tx, cx| {
            if self.grant_id.places().is_some() {
                return super::in_room::end(
                    tx,
                    cx,
                    self.grant_id,
                    self.bot_id.as_ref(),
                    GrantStatus::Revoked,
                );
            }
            let named = super::given(tx, cx, self.grant_id)?;
            let bot =
                self.bot_id.as_ref().map(|name| cx.caller.own_bot_named(tx, name)).transpose()?;
            if bot.is_some_and(|bot| bot.id != named.granted_bot) {
                return Err(super::unknown());
            }
            super::check_active(&named)?;
            let bundle = grants::held_by(tx, named.relationship_id, named.grantee_bot)?;
            Ended::withdraw(tx, cx, &named, bundle, GrantStatus::Revoked)
        })
        .await
    }
}
