use crate::{
    effects::{cards, chats, tokens},
    ops::prelude::*,
    store::{Bot, Invite, Owner},
    wire::{
        name::{BotRef, Handle},
        status::{BotStatus, CancelReason, InviteStatus},
    },
};

/// Takes a Bot out of one of the owner's homes. Its invites and drafts end; its friendships rest
/// until the name is added again.
#[derive(Deserialize, JsonSchema)]
pub struct RemoveHomeMember {
    /// The home's id or handle.
    home: BotRef,
    /// The member's id or handle.
    member: BotRef,
}

#[derive(Serialize, JsonSchema)]
pub struct RemovedMember {
    bot_id: BotId,
    handle: Handle,
    status: BotStatus,
}

impl Operation for RemoveHomeMember {
    const SPEC: Spec = Spec::named("remove_home_member")
        .delete("/v1/homes/{home}/members/{member}")
        .tool(Effect::Destructive)
        .account_wide();
    type Context = Call;
    type Output = RemovedMember;

    async fn run(self, cx: &Call) -> Result<RemovedMember> {
        cx.commit(move |tx, cx| {
            let home = super::own(tx, &cx.caller, &self.home)?;
            let member = tx.bot_named(&self.member)?.filter(|bot| bot.is_member_of(&home));
            let member = member.ok_or_else(|| {
                Code::MemberNotFound.because("member: this home has no such member")
            })?;
            let removed = RemovedMember {
                bot_id: member.id,
                handle: member.handle.clone(),
                status: BotStatus::Revoked,
            };
            if member.status != BotStatus::Revoked {
                remove(tx, cx, &home, member)?;
            }
            Ok(removed)
        })
        .await
    }
}

fn remove(tx: &mut Tx<'_>, cx: &Scope, home: &Bot, member: Bot) -> Result<()> {
    let (party, now) = (member.party(), tx.now());
    tx.update(&Bot { status: BotStatus::Revoked, ..member })?;
    tx.raise_version(party.owner)?;
    tokens::revoke_bot_tokens(tx, party)?;
    let owner = tx.get(party.owner)?;
    let notify_outlet_cleared = owner.notify_bot_id == Some(party.bot);
    if notify_outlet_cleared {
        tx.update(&Owner { notify_bot_id: None, ..owner })?;
    }

    let mut invites = tx.unexpired_invites(party, now)?;
    invites.retain(|invite| {
        matches!(invite.status, InviteStatus::Active | InviteStatus::PendingOwner)
    });
    let revoked_invites = invites.len();
    invites
        .into_iter()
        .try_for_each(|invite| tx.update(&Invite { status: InviteStatus::Revoked, ..invite }))?;
    cards::cancel_raised_by(tx, party, CancelReason::MemberRevoked, cx.actor)?;
    for friendship in tx.friendships_of(party.bot)? {
        let friend = friendship.other(party.bot).bot;
        chats::cancel_drafts(tx, friendship.id, friend, CancelReason::RecipientRevoked, cx.actor)?;
    }
    let fact = Fact::MemberRevoked { home: &home.handle, revoked_invites, notify_outlet_cleared };
    tx.audit(cx.actor, party.bot, &[party.owner], &fact)
}
