//! An invite as its owner sees it.

use crate::{
    ops::{bots::card::BotCard, prelude::*},
    services::Services,
    store::Invite,
    wire::{
        capability::Capabilities, seal::Place, secret::Secret, status::InviteStatus,
        untrusted::Audience,
    },
};

#[derive(Serialize, JsonSchema)]
pub struct InviteView {
    invite_id: InviteId,
    code: Secret,
    /// The link to hand to a friend.
    pub url: Secret,
    /// The Bot that it shares.
    bot: BotCard,
    /// Always `bot`: an invite shares one Bot.
    scope: &'static str,
    status: InviteStatus,
    /// What the joiner gets.
    offered_capabilities: Capabilities,
    /// What the joiner is asked to give.
    requested_capabilities: Capabilities,
    message: Option<String>,
    auto_accept: bool,
    uses: i32,
    max_uses: i32,
    expires_at: Timestamp,
    created_at: Timestamp,
}

/// The code of `invite`, and its link.
pub fn link(services: &Services, base_url: &str, invite: &Invite) -> Result<(Secret, Secret)> {
    let code = services.master_key.open(Place::InviteCode(invite.id), &invite.sealed_code)?;
    let code = String::from_utf8(code).map_err(Error::internal)?;
    let url = format!("{base_url}/i/{code}");
    Ok((code.into(), url.into()))
}

impl InviteView {
    pub fn load(db: &mut Db, cx: &Scope, invite: Invite) -> Result<Self> {
        let (code, url) = link(&cx.services, &cx.base_url, &invite)?;
        Ok(Self {
            invite_id: invite.id,
            code,
            url,
            bot: BotCard::load(db, Audience::Program, invite.bot_id)?,
            scope: "bot",
            status: invite.status_at(cx.now),
            offered_capabilities: invite.offered,
            requested_capabilities: invite.requested,
            message: invite.message,
            auto_accept: invite.auto_accept,
            uses: invite.uses,
            max_uses: invite.max_uses,
            expires_at: invite.expires_at,
            created_at: invite.created_at,
        })
    }
}
