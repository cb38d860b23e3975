//! The owner's cards, and their decisions.

use super::{pip, prelude::*, transcripts::own_words};
use crate::{
    client::{Decision, PipBody, PipContent, PipEnvelope},
    ctl::device,
};

const STATUSES: [&str; 6] = ["pending", "approved", "rejected", "expired", "cancelled", "all"];

#[derive(Debug, Subcommand)]
pub enum Command {
    /// (owner) List cards, each with its whole text and what the screen found.
    Approvals {
        #[arg(long, default_value = "pending", value_parser = STATUSES, ignore_case = true)]
        status: String,
        #[command(flatten)]
        page: Earlier,
    },
    /// (owner) Let out what a card holds.
    Approve {
        #[command(flatten)]
        verdict: Verdict,
        /// Send this in place of the draft's text.
        #[arg(long, allow_hyphen_values = true, value_parser = values::words)]
        text: Option<String>,
        /// For proposed times: the start of the one that is taken.
        #[arg(long, value_name = "TIME", requires = "end")]
        start: Option<String>,
        /// Its end.
        #[arg(long, value_name = "TIME", requires = "start")]
        end: Option<String>,
    },
    /// (owner) Refuse what a card holds.
    Reject(Verdict),
}

#[derive(Debug, Args)]
pub struct Verdict {
    #[arg(value_parser = values::card)]
    apr_id: ApprovalId,
    /// For the Bot.
    #[arg(long)]
    note: Option<String>,
}

impl Command {
    pub async fn run(self, cx: &Session) -> Result<()> {
        match self {
            Self::Approvals { status, page: Earlier { before } } => {
                let answer =
                    cx.as_owner(&api::ListApprovals { status: Some(status), before }).await?;
                let zone = cx.zone().await;
                let mut text =
                    Text::list(&answer.approvals, "There are no such cards.", |text, card| {
                        describe(text, &zone, card);
                    });
                cx.output.answer(&answer, text.older(answer.next_before))
            }
            Self::Approve { verdict, text, start, end } => {
                let slot = match Span::of(start, end) {
                    Some(span) => Some(span.read(&cx.zone().await)?),
                    None => None,
                };
                let decision =
                    if text.is_some() { Decision::ApprovedWithEdits } else { Decision::Approved };
                give(
                    cx,
                    api::Decide {
                        edited_payload: text.map(|text| api::Edit { text }),
                        slot,
                        ..verdict.call(decision)
                    },
                )
                .await
            }
            Self::Reject(verdict) => {
                let envelope = signed_refusal(cx, verdict.apr_id).await?;
                give(cx, api::Decide { envelope, ..verdict.call(Decision::Rejected) }).await
            }
        }
    }
}

impl Verdict {
    fn call(self, decision: Decision) -> api::Decide {
        api::Decide { decision, note_to_bot: self.note, ..api::Decide::approve(self.apr_id) }
    }
}

/// The no to a friend's request, if this machine holds the owner's key and the request takes one.
async fn signed_refusal(cx: &Session, approval_id: ApprovalId) -> Result<Option<PipEnvelope>> {
    let Some(owner) = cx.device().await?.and(cx.owner()?) else { return Ok(None) };
    let card = owner.call(&api::GetApproval { approval_id }).await?.into_inner();
    let request = card.pip.filter(|_| card.kind == "pip_review").map(|held| held.letter);
    let Some((capability, envelope)) =
        request.and_then(|request| request.capability.refusal().zip(request.envelope))
    else {
        return Ok(None);
    };
    let PipBody { id, from, to, .. } = envelope.read()?;
    let (capability, payload) = (capability.to_string(), Fields::new());
    let content = PipContent {
        id: approval_id.to_string(),
        capability,
        from: to,
        to: from,
        in_reply_to: Some(id),
        payload,
    };
    cx.sign(content).await.map(Some)
}

async fn give(cx: &Session, call: api::Decide) -> Result<()> {
    let (decision, outcome) = (call.decision, cx.as_owner(&call).await);
    let decided = match outcome.as_ref().err().and_then(device::unsigned) {
        Some(content) => {
            cx.as_owner(&api::Decide { envelope: Some(cx.sign(content).await?), ..call }).await?
        }
        None => outcome?,
    };
    if let Some(reason) = &decided.reason {
        let card = if reason == "calendar_conflict" { "is still pending" } else { "is settled" };
        bail!(
            Failure::new(format!("the action failed with {reason}, and the card {card}"))
                .detail(decided.fenced()?)
        );
    }
    let what = if decision == Decision::Rejected { "Rejected" } else { "Approved" };
    cx.output.answer(&decided, &Text::done(what))
}

fn describe(text: &mut Text, zone: &Zone, card: &api::Card) {
    let api::Card { approval_id, kind, status, sender, .. } = card;
    text.heading(format_args!("{approval_id}  {kind}  {status}"))
        .field("From", Some(&sender.handle))
        .field("Until", (status == "pending").then(|| zone.show(card.expires_at)));
    if let Some(api::HeldLine { to, payload, shares_intent }) = &card.message {
        text.field(
            "To",
            to.as_ref().map(|to| format!("{}, of {}", to.handle, to.owner_display_name)),
        )
        .field("To all in the room", card.room_id);
        own_words(text, payload);
        if let Some(api::CardChat { intent }) =
            card.conversation.as_ref().filter(|_| *shares_intent)
        {
            text.field("With it goes the chat's summary", intent.summary.as_ref())
                .field("And its parameters", intent.params.as_ref())
                .field("And its goal", intent.success_criteria.as_ref());
        }
    } else {
        text.field("What", Some(&card.summary));
    }
    for terms in card.relationship.iter().chain(&card.invite) {
        text.field("Gives", Some(terms.offered_capabilities.join(", ")))
            .field("Asks for", Some(terms.requested_capabilities.join(", ")))
            .quote(terms.message.as_deref().unwrap_or_default());
    }
    if let Some(api::HeldAction { params, justification }) = &card.action {
        text.field("Details", Some(params)).quote(justification.as_deref().unwrap_or_default());
    }
    if let Some(api::HeldGrant { scope, reason, untrusted_content }) = &card.grant_request {
        text.field("Scope", Some(scope))
            .quote(reason.as_deref().unwrap_or_default())
            .untrusted(Some(&sender.handle), untrusted_content);
    }
    if let Some(api::HeldLetter { from, letter, draft }) = &card.pip {
        pip::words(text, &from.handle, letter);
        text.field("Drafted answer", draft.as_ref().map(|draft| draft.capability));
        pip::own_payload(text, draft.as_ref().map(|draft| &draft.payload));
    }
    if let Some(call) = &card.tool_call {
        text.untrusted(None, &call.untrusted_content);
    }
    for api::Flag { category, label } in &card.risk_flags {
        text.warning(format_args!("{label} ({category})"));
    }
    if card.hold_reason.as_deref() == Some("policy") {
        text.warning("It seems to give instructions to the Bot that reads it.");
    }
}
