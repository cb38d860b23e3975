use crate::{
    effects::friendships::{self, Ask},
    ops::{free_text, prelude::*},
    policy::{capabilities, reach},
    store::Bot,
    wire::{
        envelope::EnvelopeType,
        input::Note,
        name::{BotRef, Handle},
        status::{BotStatus, RelationshipStatus},
    },
};

/// Asks another owner's Bot to be friends, when the owner gives you its handle. It takes a confirm
/// code, and then waits for that owner. On `relationship_exists` or `decline_cooldown`, do not ask
/// again.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct RequestFriend {
    /// The id of the Bot that asks. An owner with one Bot may leave it out of a tool call.
    from_bot_id: Option<BotId>,
    target_bot_id: Option<BotId>,
    /// Used if there is no `target_bot_id`.
    target_handle: Option<Handle>,
    /// Shown to the other owner.
    message: Option<Note>,
    /// What you would like to be given. It grants nothing.
    requested_capabilities: Option<Vec<String>>,
    /// What the friend gets besides `chat.public` and `profile.read`.
    offered_capabilities: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Requested {
    relationship_id: RelationshipId,
    status: RelationshipStatus,
    /// `requester_owner_approval` or `target_owner_consent`.
    awaiting: &'static str,
    /// For a Bot's request: the card that its owner must approve first.
    #[serde(skip_serializing_if = "Option::is_none")]
    approval_id: Option<ApprovalId>,
    expires_at: Option<Timestamp>,
}

impl RequestFriend {
    fn requester(&self, db: &mut Db, cx: &Scope) -> Result<Bot> {
        let bot = match cx.caller.as_bot().or(self.from_bot_id) {
            Some(id) => cx.caller.own_bot(db, id)?,
            None => cx
                .caller
                .implied_bot(db)?
                .ok_or_else(|| Error::invalid("from_bot_id", "say which of your Bots asks"))?,
        };
        reach::check_live(bot.status).map(|()| bot)
    }

    /// The Bot that is asked, and the request, if it may be made.
    fn resolve(&self, db: &mut Db, cx: &Scope) -> Result<(Bot, Ask)> {
        let requester = self.requester(db, cx)?.party();
        let name = self
            .target_bot_id
            .map(BotRef::Id)
            .or_else(|| self.target_handle.clone().map(BotRef::Handle));
        let name =
            name.ok_or_else(|| Error::invalid("target_handle", "give it, or target_bot_id"))?;

        let target = db
            .bot_named(&name)?
            .filter(|bot| bot.status == BotStatus::Active)
            .ok_or_else(friendships::no_such_target)?;
        if target.owner_id == requester.owner {
            return Err(Error::invalid("target_handle", "name another owner's Bot"));
        }

        if let Some(live) = friendships::live_between(db, requester, target.id)? {
            return Err(friendships::exists(&live));
        }
        friendships::check_welcome(db, requester, target.party(), None, cx.now)?;
        let ask = Ask {
            requester,
            target: target.party(),
            invite_id: None,
            message: self.message.clone().map(Into::into),
            requested: capabilities::grantable_list(
                "requested_capabilities",
                self.requested_capabilities.as_deref(),
            )?,
            offered: capabilities::grantable_list(
                "offered_capabilities",
                self.offered_capabilities.as_deref(),
            )?,
        };
        Ok((target, ask))
    }
}

impl Operation for RequestFriend {
    const SPEC: Spec = Spec::named("request_friend")
        .post("/v1/relationships", 201)
        .also_signed(EnvelopeType::RelationshipRequest)
        .tool(Effect::Outward)
        .two_step()
        .widens();
    type Context = Call;
    type Output = Requested;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let this = self.clone();
        let (target, ask) = cx.read(move |db, cx| this.resolve(db, cx)).await?;
        free_text::unheld(cx, "message", ask.message.as_deref()).await?;
        let summary = Summary::new(format!("Ask {} to be friends.", target.handle));
        Ok(summary
            .with("message", ask.message)?
            .with("offered_capabilities", ask.offered)?
            .for_models(cx))
    }

    async fn run(self, cx: &Call) -> Result<Requested> {
        let held = free_text::for_card_or_unheld(cx, "message", self.message.as_deref()).await?;
        let envelope = cx.envelope.clone();
        cx.commit(move |tx, cx| {
            let (target, ask) = self.resolve(tx, cx)?;
            envelope
                .iter()
                .try_for_each(|envelope| envelope.check_recipient(target.id, &target.handle))?;
            let mut request = friendships::ask(tx, cx.limits(), ask)?;
            let approval_id = if let Some(findings) = held.clone() {
                Some(friendships::hold(tx, &request, findings)?)
            } else {
                friendships::let_out(tx, &mut request).map(|_| None)?
            };
            let (from, to, status) = (request.requester_bot, request.target_bot, request.status);
            let fact = Fact::RelationshipRequested {
                from,
                to,
                status,
                requested: &request.requested,
                offered: &request.offered,
            };
            tx.audit(cx.actor, request.id, &request.owners(), &fact)?;
            let awaiting = if approval_id.is_some() {
                "requester_owner_approval"
            } else {
                "target_owner_consent"
            };
            Ok(Requested {
                relationship_id: request.id,
                status,
                awaiting,
                approval_id,
                expires_at: request.due_at,
            })
        })
        .await
    }
}
