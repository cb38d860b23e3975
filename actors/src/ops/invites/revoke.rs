use crate::{
    effects::cards,
    ops::prelude::*,
    wire::{
        card::CardSubject,
        status::{CancelReason, InviteStatus},
    },
};

/// Withdraws an invite link. Friendships that came from it stay.
#[derive(Deserialize, JsonSchema)]
pub struct RevokeInvite {
    /// Its id or its code.
    invite: String,
}

#[derive(Serialize, JsonSchema)]
pub struct RevokedInvite {
    invite_id: InviteId,
    status: InviteStatus,
}

impl Operation for RevokeInvite {
    const SPEC: Spec =
        Spec::named("revoke_invite").delete("/v1/invites/{invite}").tool(Effect::Destructive);
    type Context = Call;
    type Output = RevokedInvite;

    async fn run(self, cx: &Call) -> Result<RevokedInvite> {
        cx.commit(move |tx, cx| {
            let found = match InviteId::parse(self.invite.trim()) {
                Some(id) => tx.find(id)?,
                None => super::by_code(tx, &self.invite)?,
            };
            let mut invite = found
                .filter(|invite| cx.caller.covers(invite.inviter()))
                .ok_or_else(super::unknown)?;
            if invite.status != InviteStatus::Revoked {
                invite.status = InviteStatus::Revoked;
                tx.update(&invite)?;
                cards::cancel_for(
                    tx,
                    CardSubject::Invite(invite.id),
                    CancelReason::InviteRevoked,
                    cx.actor,
                )?;
                tx.audit(cx.actor, invite.id, &[invite.owner_id], &Fact::InviteRevoked {})?;
            }
            Ok(RevokedInvite { invite_id: invite.id, status: invite.status })
        })
        .await
    }
}
