//! The owner's cards, and their decisions.

use super::{prelude::*, transcripts::own_words};
use crate::client::Decision;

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
            Self::Approve { verdict, text: None } => {
                verdict.give(cx, Decision::Approved, None).await
            }
            Self::Approve { verdict, text: Some(text) } => {
                verdict.give(cx, Decision::ApprovedWithEdits, Some(api::Edit { text })).await
            }
            Self::Reject(verdict) => verdict.give(cx, Decision::Rejected, None).await,
        }
    }
}

impl Verdict {
    async fn give(
        self,
        cx: &Session,
        decision: Decision,
        edited_payload: Option<api::Edit>,
    ) -> Result<()> {
        let Self { apr_id: approval_id, note: note_to_bot } = self;
        let decided = cx
            .as_owner(&api::Decide { approval_id, decision, edited_payload, note_to_bot })
            .await?;
        if let Some(reason) = &decided.reason {
            let card =
                if reason == "calendar_conflict" { "is still pending" } else { "is settled" };
            bail!(
                Failure::new(format!("the action failed with {reason}, and the card {card}"))
                    .detail(decided.fenced()?)
            );
        }
        let what = if decision == Decision::Rejected { "Rejected" } else { "Approved" };
        cx.output.answer(&decided, &Text::done(what))
    }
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
    for api::Flag { category, label } in &card.risk_flags {
        text.warning(format_args!("{label} ({category})"));
    }
    if card.hold_reason.as_deref() == Some("policy") {
        text.warning("It seems to give instructions to the Bot that reads it.");
    }
}
