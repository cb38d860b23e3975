use super::view;
use crate::{
    ops::{bots::card::BotCard, prelude::*},
    policy::reach,
    wire::{capability::Capabilities, secret::Secret, status::InviteStatus, untrusted::Audience},
};

/// Shows whose invite a code is, and what joining it means. It changes nothing.
#[derive(Deserialize, JsonSchema)]
pub struct PreviewInvite {
    invite: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Preview {
    code: Secret,
    url: Secret,
    status: InviteStatus,
    /// Null unless the invite is active or used.
    inviter: Option<BotCard>,
    offered_capabilities: Capabilities,
    requested_capabilities: Capabilities,
    /// Null unless the invite is active or used.
    message: Option<String>,
    expires_at: Timestamp,
    server: String,
}

impl Operation for PreviewInvite {
    const SPEC: Spec = Spec::named("preview_invite").get("/v1/invites/{invite}");
    type Context = Visit;
    type Output = Preview;

    async fn run(self, cx: &Visit) -> Result<Preview> {
        let attempt = cx.platform.attempts.invite(cx.source, cx.now()).await?;
        let found = cx.services().store.read(move |db| {
            let invite = super::by_code(db, &self.invite)?.ok_or_else(super::unknown)?;
            Ok((
                BotCard::load(db, Audience::Program, invite.bot_id)?,
                db.bot_status(invite.bot_id)?,
                invite,
            ))
        });
        let (inviter, bot_status, invite) = found.await.inspect_err(|_| attempt.charge())?;
        let status = invite.status_at(cx.now());
        if status == InviteStatus::Active {
            reach::check_live(bot_status)?;
        }
        let is_shown = matches!(status, InviteStatus::Active | InviteStatus::Used);
        let (code, url) = view::link(cx.services(), &cx.base_url, &invite)?;
        Ok(Preview {
            code,
            url,
            status,
            inviter: is_shown.then_some(inviter),
            offered_capabilities: invite.offered,
            requested_capabilities: invite.requested,
            message: invite.message.filter(|_| is_shown),
            expires_at: invite.expires_at,
            server: cx.base_url.to_string(),
        })
    }
}
