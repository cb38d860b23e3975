use crate::{
    effects::{
        friendships::{self, Ask},
        grants::{self, Extent},
    },
    federation::Peer,
    ops::{free_text, pip::join_remote, prelude::*},
    policy::{capabilities, reach},
    store::{Bot, Invite, Relationship},
    wire::{
        capability::Capabilities,
        envelope::EnvelopeType,
        fact::Actor,
        input::Note,
        name::BotRef,
        status::{InviteStatus, RelationshipStatus},
        views::{GrantsReady, NamedBot, PublicBot},
    },
};

/// Makes friends through an invite link that the owner was given. Your Bot can then write to the
/// inviter's, which may only reply. `relationship_exists` means that they are friends already.
/// On `invite_unavailable`, ask for a new link.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct JoinInvite {
    /// The invite's link, or its code. The link may be of a server that this one's operator has listed.
    code: Option<String>,
    /// The code in the path, for which `code` stands in.
    #[schemars(skip)]
    invite: Option<String>,
    /// The id or handle of the Bot that joins.
    from_bot_id: Option<BotRef>,
    /// Another way to name it.
    bot_handle: Option<BotRef>,
    /// Shown to the inviter.
    message: Option<Note>,
    /// What the inviter gets besides `chat.public` and `profile.read`.
    offered_capabilities: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Joined {
    relationship_id: RelationshipId,
    status: RelationshipStatus,
    /// `your_owner_approval`, `inviter_owner_consent`, or null if they are now friends.
    awaiting: Option<&'static str>,
    inviter: PublicBot,
    joined_as: NamedBot,
    #[serde(flatten)]
    outcome: Option<Outcome>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Outcome {
    Friends(GrantsReady),
    /// The card that the joining Bot's owner must approve first.
    Held {
        approval_id: ApprovalId,
    },
    /// They were friends already, and the inviter's Bot is now shared again.
    Regranted {
        regranted: bool,
    },
}

impl Joined {
    fn new(row: &Relationship, inviter: PublicBot, bot: &Bot, outcome: Option<Outcome>) -> Self {
        let awaiting = match row.status {
            RelationshipStatus::PendingRequesterOwner => Some("your_owner_approval"),
            RelationshipStatus::PendingTarget => Some("inviter_owner_consent"),
            _ => None,
        };
        Self {
            relationship_id: row.id,
            status: row.status,
            awaiting,
            inviter,
            joined_as: bot.named(),
            outcome,
        }
    }
}

impl JoinInvite {
    fn offered(&self) -> Result<Capabilities> {
        capabilities::grantable_list("offered_capabilities", self.offered_capabilities.as_deref())
    }

    /// The listed server whose link this is, if it is another's.
    fn peer<'a>(&self, cx: &'a Call) -> Option<&'a Peer> {
        cx.services().federation.peer_of_link(self.code.as_ref().or(self.invite.as_ref())?)
    }

    async fn join_remotely(self, cx: &Call, peer: &Peer) -> Result<Joined> {
        let code =
            super::code_in(self.code.as_deref().or(self.invite.as_deref()).unwrap_or_default())
                .to_owned();
        let names = [self.from_bot_id, self.bot_handle];
        let bot = cx
            .read(move |db, cx| {
                super::choose_bot(db, &cx.caller, names.each_ref().map(Option::as_ref))
            })
            .await?;
        let row = join_remote::join(cx, &bot, (peer, code.into()), self.message).await?;
        let inviter = cx.read(move |db, _| db.public_bot(row.target_bot)).await?;
        Ok(Joined::new(&row, inviter, &bot, None))
    }

    /// The joining Bot, and an invite that it may use.
    fn resolve(&self, db: &mut Db, cx: &Scope) -> Result<(Bot, Invite)> {
        let bot = super::choose_bot(
            db,
            &cx.caller,
            [self.from_bot_id.as_ref(), self.bot_handle.as_ref()],
        )?;
        let code = self.code.as_ref().or(self.invite.as_ref());
        let code = code.ok_or_else(|| Error::invalid("code", "give the invite's link or code"))?;
        let invite = super::by_code(db, code)?.ok_or_else(super::unknown)?;
        match invite.status_at(cx.now) {
            InviteStatus::Active => reach::check_live(db.bot_status(invite.bot_id)?)?,
            status => return Err(friendships::unavailable(status)),
        }
        if invite.owner_id == bot.owner_id {
            return Err(Error::invalid(
                "code",
                "you cannot join your own invite; give it to a friend",
            ));
        }
        friendships::check_welcome(db, bot.party(), invite.inviter(), Some(&invite), cx.now)?;
        Ok((bot, invite))
    }
}

impl Operation for JoinInvite {
    const SPEC: Spec = Spec::named("join_invite")
        .post("/v1/invites/{invite}/join", 201)
        .also_signed(EnvelopeType::InviteJoin)
        .tool(Effect::Destructive)
        .two_step()
        .widens();
    type Context = Call;
    type Output = Joined;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let (offered, this) = (self.offered()?, self.clone());
        if !super::needs_confirming(cx, &offered) || self.peer(cx).is_some() {
            return Ok(None);
        }
        let inviter = cx.read(move |db, cx| {
            let (_, invite) = this.resolve(db, cx)?;
            Ok(db.get(invite.bot_id)?.handle)
        });
        let action = format!(
            "Join the invite of {}, giving them more than chat and profile.",
            inviter.await?
        );
        Summary::new(action).with("offered_capabilities", offered).map(Some)
    }

    async fn run(self, cx: &Call) -> Result<Joined> {
        let (offered, envelope) = (self.offered()?, cx.envelope.clone());
        let held = free_text::for_card_or_unheld(cx, "message", self.message.as_deref()).await?;
        if let Some(peer) = self.peer(cx) {
            return self.join_remotely(cx, peer).await;
        }
        cx.commit(move |tx, cx| {
            let (bot, invite) = self.resolve(tx, cx)?;
            let inviter = tx.public_bot(invite.bot_id)?;
            envelope.iter().try_for_each(|envelope| {
                envelope.check_recipient(inviter.bot_id, &inviter.handle)
            })?;
            let existing = friendships::live_between(tx, bot.party(), invite.bot_id)?;
            let regrant = existing.is_some();

            let (row, outcome) = if let Some(friendship) = existing {
                if held.is_some() || !can_share_again(tx, &invite, &friendship, bot.id)? {
                    return Err(friendships::exists(&friendship));
                }
                spend_use(tx, &invite)?;
                share_again(tx, &invite, &friendship, &offered, cx.actor)?;
                (friendship, Some(Outcome::Regranted { regranted: true }))
            } else {
                let ask = Ask {
                    requester: bot.party(),
                    target: invite.inviter(),
                    invite_id: Some(invite.id),
                    message: Some(
                        self.message
                            .clone()
                            .map_or_else(|| "Joined by invite link.".into(), Into::into),
                    ),
                    requested: invite.offered.clone(),
                    offered: offered.clone(),
                };
                let mut request = friendships::ask(tx, cx.limits(), ask)?;
                spend_use(tx, &invite)?;
                let outcome = if let Some(findings) = held.clone() {
                    Some(Outcome::Held { approval_id: friendships::hold(tx, &request, findings)? })
                } else {
                    friendships::let_out(tx, &mut request)?.map(Outcome::Friends)
                };
                (request, outcome)
            };
            let fact = Fact::InviteJoined { relationship_id: row.id, offered: &offered, regrant };
            tx.audit(cx.actor, invite.id, &row.owners(), &fact)?;
            Ok(Joined::new(&row, inviter, &bot, outcome))
        })
        .await
    }
}

fn spend_use(tx: &mut Tx<'_>, invite: &Invite) -> Result<()> {
    tx.update(&Invite { uses: invite.uses + 1, ..invite.clone() })
}

/// Whether the two are friends, and the joiner's access to the inviter is gone or reply-only.
fn can_share_again(
    db: &mut Db,
    invite: &Invite,
    row: &Relationship,
    joiner: BotId,
) -> Result<bool> {
    let is_shared = grants::is_shared(&grants::held_by(db, row.id, joiner)?);
    Ok(invite.auto_accept && row.status == RelationshipStatus::Active && !is_shared)
}

fn share_again(
    tx: &mut Tx<'_>,
    invite: &Invite,
    friendship: &Relationship,
    offered: &Capabilities,
    actor: Actor,
) -> Result<()> {
    let (granted_bot, grantee_bot) = (invite.bot_id, friendship.other(invite.bot_id).bot);
    let consent = Actor::Invite(invite.owner_id, invite.id);
    let offers = capabilities::usual_offers(&capabilities::defaults_and(&invite.offered));
    grants::give(tx, friendship, grantee_bot, &offers, Extent::Full, consent)?;
    grants::give_missing(tx, friendship, granted_bot, &capabilities::defaults_and(offered), actor)?;
    grants::announce_share(tx, friendship, granted_bot)
}
