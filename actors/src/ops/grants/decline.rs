use super::Ended;
use crate::{
    effects::grants,
    ops::prelude::*,
    wire::{name::BotRef, status::GrantStatus},
};

/// Gives back a Bot that a friend shared with the owner. The friendship stays. `grant_not_found`
/// means that there is nothing left to give back.
#[derive(Deserialize, JsonSchema)]
pub struct DeclineBotGrant {
    /// From `list_remote_bots`.
    grant_id: GrantId,
    /// The id or handle of the friend's Bot, as a cross-check.
    bot_id: Option<BotRef>,
}

impl Operation for DeclineBotGrant {
    const SPEC: Spec = Spec::named("decline_bot_grant")
        .delete("/v1/remote-bots/{grant_id}")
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
                    GrantStatus::Declined,
                );
            }
            let named = tx.find(self.grant_id)?.ok_or_else(super::unknown)?;
            if !cx.caller.covers(tx.get(named.grantee_bot)?.party()) {
                return Err(Code::Forbidden
                    .because("grant_id: only the owner who was given a grant can give it back"));
            }
            // Grants to reply stay, so that the Bot can still answer.
            let mut bundle = grants::held_by(tx, named.relationship_id, named.grantee_bot)?;
            bundle.retain(|grant| !grant.reply_only);
            let remote = tx.get(named.granted_bot)?;
            let is_meant = self.bot_id.as_ref().is_none_or(|name| remote.is_named(name));
            if named.status != GrantStatus::Active || !is_meant || bundle.is_empty() {
                return Err(super::unknown());
            }
            Ended::withdraw(tx, cx, &named, bundle, GrantStatus::Declined)
        })
        .await
    }
}
