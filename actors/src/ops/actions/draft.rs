use serde_json::json;

use super::plan::{self, Known, Plan};
use crate::{
    effects::{
        cards,
        denials::{Attempted, ruling},
    },
    ops::{conversations, prelude::*},
    outbound::{self, screen_of},
    policy::{
        self, holds,
        limits::{self, HOUR},
        reach::{self, Denial, Tie},
        screen::Verdict,
    },
    store::{BotAction, Conversation, Party},
    wire::{
        calendar::{ActionKind, ActionStatus, Params},
        capability::Capability,
        card::CardSubject,
        envelope::{EnvelopeType, Header},
        fact::Particulars,
        input::{Text, present},
        service_fact::ServiceFact,
        status::ChatStatus,
        views::{Action, Ruling},
    },
};

/// Asks the owner to book a meeting with the friend in a `schedule_meeting` conversation, or to accept
/// the friend's invitation. Nothing happens until they approve its card with `decide_approval`.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct DraftAction {
    conversation_id: ConversationId,
    /// `calendar.book` or `calendar.accept_invite`.
    #[schemars(required)]
    action_type: Option<String>,
    /// To book: `{title, start, end}`, each time with its offset. To accept: `{booking_id}`.
    #[serde(default, deserialize_with = "present")]
    params: Option<Params>,
    /// Why, for the owner. The friend never sees it.
    justification: Option<Text<0, 1000>>,
}

#[derive(Serialize, JsonSchema)]
pub struct ActionDrafted {
    action_id: ActionId,
    status: ActionStatus,
    approval_id: ApprovalId,
    /// Always `high`.
    sensitivity: &'static str,
    policy: ActionPolicy,
}

#[derive(Serialize, JsonSchema)]
struct ActionPolicy {
    decision: Ruling,
    reasons: Vec<String>,
    policy_version: &'static str,
}

/// What the screen made of a draft, and under which version of its owner.
type Screened = (Verdict, i64);

impl DraftAction {
    fn kind(&self) -> Option<ActionKind> {
        self.action_type.as_deref()?.trim().parse().ok()
    }

    /// Screens what can be made out. The transaction says what cannot.
    fn screen(&self, db: &mut Db, cx: &Scope) -> Result<Screened> {
        let (chat, own) = conversations::own(db, &cx.caller, self.conversation_id)?;
        let plan = self
            .kind()
            .and_then(|kind| Plan::read(kind, self.params.as_ref()?, &chat, own.bot).ok());
        let text = [plan.as_ref().map(Plan::title), self.justification.as_deref()]
            .map(Option::unwrap_or_default)
            .join("\n");
        let owner = db.get(own.owner)?;
        Ok((screen_of(db, &cx.services.gates, &owner)?.text(&text), owner.version))
    }

    /// The kind of action and its parameters, if `own` may ask for it in `chat`.
    fn check(
        &self,
        tx: &mut Tx<'_>,
        attempted: &Attempted,
        chat: &Conversation,
    ) -> Result<(ActionKind, Params)> {
        let (own, now, mut params) =
            (attempted.sender, tx.now(), self.params.clone().unwrap_or_default());
        let link = tx.link_in(chat, own.bot)?;
        if link.tie != Some(Tie::Friendship) {
            return attempted.deny(tx, Denial::NoRelationship);
        }
        reach::check_live(link.sender)?;
        reach::check_not_removed(link.recipient)?;
        Known::read(&params)?;
        if self.kind() == Some(ActionKind::AcceptInvite) {
            return check_acceptance(tx, chat, own, &params)
                .map(|()| (ActionKind::AcceptInvite, params));
        }

        reach::check_open(chat.status_at(now))?;
        reach::check_live(link.recipient)?;
        let Some(kind) =
            self.kind().filter(|_| chat.intent.allowed_capabilities.contains(Capability::Book))
        else {
            attempted.record(
                tx,
                "intent_scope_violation",
                Particulars::Action { action_id: None, action_type: self.kind() },
            )?;
            let advice = "action_type: expected calendar.accept_invite or, in a schedule_meeting conversation, calendar.book";
            return Err(tx.keep(Code::IntentScopeViolation.because(advice)));
        };
        if let Err(denial) = link.covers(chat.invites(own.bot), now) {
            return attempted.deny(tx, denial);
        }
        if matches!(Plan::read(kind, &params, chat, own.bot)?, Plan::Book { slot, .. } if slot.start <= now)
        {
            return Err(Error::invalid("start", "give a time in the future"));
        }
        params.0.insert("attendees".to_owned(), json!([attempted.recipient]));
        Ok((kind, params))
    }

    fn write(
        &self,
        tx: &mut Tx<'_>,
        cx: &Scope,
        (verdict, version): &Screened,
        envelope: Option<&Header>,
    ) -> Result<ActionDrafted> {
        let ((chat, own), now) =
            (conversations::own(tx, &cx.caller, self.conversation_id)?, tx.now());
        let actor = cx.caller.acting_as(tx, own.bot)?;
        let recipient = tx.get(chat.other(own.bot).bot)?;
        envelope
            .iter()
            .try_for_each(|envelope| envelope.check_recipient(recipient.id, &recipient.handle))?;
        if tx.owner_version(own.owner)? != *version {
            return Err(Error::stale());
        }
        let attempted = Attempted {
            action: Action::CalendarDraft,
            actor,
            sender: own,
            recipient: recipient.id,
            chat: Some(chat.id),
        };
        let (kind, params) = self.check(tx, &attempted, &chat)?;
        let findings = match verdict {
            Ok(findings) => findings.clone(),
            Err(blocked) => return attempted.block(tx, "params.title or justification", blocked),
        };
        let most = cx.limits().actions_per_bot_per_hour;
        if limits::is_full(tx.actions_since(own.bot, now - HOUR)?, most) {
            return Err(Code::RateLimited
                .because(format!("a Bot may draft {most} actions an hour"))
                .retry_after(HOUR));
        }

        let action = BotAction {
            id: ActionId::new(now),
            seq: tx.next_seq(),
            conversation_id: chat.id,
            actor_bot: own.bot,
            kind,
            params,
            justification: self.justification.clone().map(Into::into),
            status: ActionStatus::PendingApproval,
            result: None,
            created_at: now,
        };
        tx.insert(&action)?;
        let card = cards::draw(
            own,
            CardSubject::Action(action.id),
            Some(chat.id),
            findings,
            HOUR * 4,
            now,
        );
        let (approval_id, reasons) = (cards::raise(tx, card)?, holds::action_reasons(kind));
        let particulars =
            Particulars::Action { action_id: Some(action.id), action_type: Some(kind) };
        tx.audit(
            actor,
            chat.id,
            &[own.owner],
            &ruling(Action::CalendarDraft, Ruling::RequireApproval, &reasons, particulars),
        )?;
        let fact = ServiceFact::ActionDrafted {
            conversation_id: chat.id,
            action_type: kind,
            params: &action.params,
            envelope_id: envelope.map(|envelope| &*envelope.id),
            sig: envelope.and_then(Header::signature),
            approval_id,
        };
        tx.audit(actor, action.id, &[own.owner], &Fact::Service(fact))?;
        let policy = ActionPolicy {
            decision: Ruling::RequireApproval,
            reasons,
            policy_version: policy::VERSION,
        };
        Ok(ActionDrafted {
            action_id: action.id,
            status: action.status,
            approval_id,
            sensitivity: "high",
            policy,
        })
    }
}

/// An invitation outlives its chat, so a closed one does not stop its answer.
fn check_acceptance(
    tx: &mut Tx<'_>,
    chat: &Conversation,
    own: Party,
    params: &Params,
) -> Result<()> {
    let Plan::Accept(id) = Plan::read(ActionKind::AcceptInvite, params, chat, own.bot)? else {
        return Ok(());
    };
    let (_, entry) = plan::invitation(tx, chat, own, id)?.ok_or_else(plan::no_invitation)?;
    if entry.starts_at <= tx.now() {
        return Err(Code::InviteExpired.because("the meeting has already started"));
    }
    match chat.status_at(tx.now()) {
        ChatStatus::Closed => Ok(()),
        status => reach::check_open(status),
    }
}

impl Operation for DraftAction {
    const SPEC: Spec = Spec::named("draft_action")
        .post("/v1/conversations/{conversation_id}/actions", 202)
        .only_signed(EnvelopeType::ActionDraft)
        .tool(Effect::Outward);
    type Context = Call;
    type Output = ActionDrafted;

    async fn run(self, cx: &Call) -> Result<ActionDrafted> {
        let attempt = async |this: Self| {
            let (draft, envelope) = (this.clone(), cx.envelope.clone());
            let screened = cx.read(move |db, cx| draft.screen(db, cx)).await?;
            cx.commit(move |tx, cx| this.write(tx, cx, &screened, envelope.as_ref())).await
        };
        outbound::until_current(|_| attempt(self.clone())).await
    }
}
