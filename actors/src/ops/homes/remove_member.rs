use crate::{
    effects::{
        cards,
        pip::{letters, visitors},
        rooms::{claims, seats},
        tokens, webhooks,
    },
    ops::prelude::*,
    store::{Bot, Invite, Owner},
    wire::{
        name::{BotRef, Handle},
        room::{CloseReason, RoomRef},
        status::{BotStatus, CancelReason, InviteStatus},
    },
};

/// Takes a Bot out of one of the owner's homes. Its invites, drafts and seats end; its friendships
/// rest until the name is added again.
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
    webhooks::clear(tx, &cx.services.master_key, party, cx.actor)?;
    tx.update(&Bot { status: BotStatus::Revoked, ..member })?;
    tx.raise_version(party.owner)?;
    tokens::revoke_bot_tokens(tx, party)?;
    for token in
        tx.access_tokens_of(party.owner)?.into_iter().filter(|token| token.bot_id == party.bot)
    {
        visitors::revoke(tx, token, cx.actor)?;
    }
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
    for friendship in tx.relationships_of(party.bot)? {
        letters::cancel_all(tx, &friendship, CancelReason::RecipientRevoked, cx.actor)?;
    }
    for chat in tx.unclosed_conversations_of(party.bot)? {
        for card in tx.pending_cards_in(chat.id)? {
            cards::cancel(tx, card, CancelReason::RecipientRevoked, cx.actor)?;
        }
    }
    let mut tickets = tx.all_tickets_by(party.bot)?;
    tickets.retain(|ticket| matches!(ticket.room, RoomRef::Face(_)));
    let revoked_face_invites = seats::revoke_tickets(tx, tickets)?;
    let rooms_left =
        seats::end_where(tx, party.bot, |_| true, CloseReason::RoomClosed, cx.actor)?.len();
    claims::withdraw_bot(tx, party.bot)?;

    let fact = Fact::MemberRevoked {
        home: &home.handle,
        revoked_invites,
        revoked_face_invites,
        rooms_left,
        notify_outlet_cleared,
    };
    tx.audit(cx.actor, party.bot, &[party.owner], &fact)
}
