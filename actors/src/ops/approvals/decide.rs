use serde_json::Value;

use super::{
    last_look,
    release_to_room::release,
    settle::{EditedTerms, settle},
    view::CardView,
};
use crate::{
    catalogue::owner_must_decide,
    conversation::{Edit, Release},
    effects::cards::{self, Verdict},
    ops::{
        actions::execute::execute,
        free_text,
        pip::{self, decide::Choice},
        prelude::*,
    },
    outbound,
    policy::holds,
    store::Card,
    wire::{
        calendar::Interval,
        card::CardSubject,
        input::{Note, Object},
        json::{self, Fields},
        pip::envelope::Envelope,
        status::{CardKind, DecidedVia, Decision, Decisions, TokenKind},
        views::Decided,
    },
};

/// Passes on the owner's decision on one card, after the owner has seen it whole. It takes a
/// confirm code. On `owner_must_decide`, only the owner can approve, signed in: give them the
/// `approve_url`. `invalid_state` means that the card is already settled.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct DecideApproval {
    approval_id: ApprovalId,
    decision: Decision,
    /// The owner's version of a line, with `approved_with_edits`.
    edited_payload: Option<Object<Edit>>,
    /// With `approved_with_edits`: the parameters of an action or the fields of a letter that the owner changed, or their
    /// `{scope, expires_in_days}` for a request for a capability.
    edited_params: Option<Fields>,
    /// Passed to the Bot that raised the card.
    note_to_bot: Option<Note>,
    /// For a `scheduling.propose`: the slot that the owner takes, or a part of it.
    slot: Option<Object<Interval>>,
    /// For a letter, from a login whose key is on a device: what is to leave, signed.
    #[schemars(with = "Option<Envelope>")]
    envelope: Option<Value>,
}

impl DecideApproval {
    fn edit(&self) -> Option<Edit> {
        self.edited_payload
            .clone()
            .filter(|_| self.decision == Decision::ApprovedWithEdits)
            .map(|Object(edit)| edit)
    }

    fn params(&self) -> Option<&Fields> {
        self.edited_params.as_ref().filter(|_| self.decision == Decision::ApprovedWithEdits)
    }

    /// The card, if it waits and the caller's word is good for this decision.
    fn card(&self, db: &mut Db, cx: &Scope) -> Result<Card> {
        let card = super::own_card(db, cx, self.approval_id)?;
        cards::check_pending(&card, cx.now)?;
        if self.decision != Decision::Rejected && cx.caller.is_plain_connector() {
            let is_edited = self.edited_payload.is_some() || self.edited_params.is_some();
            if is_edited
                || card.subject.kind() == CardKind::ToolCall
                || !holds::is_clean(&card.findings)
                || db.get(card.owner_id)?.decisions == Decisions::Console
            {
                return Err(owner_must_decide(&cx.base_url, Some(card.id)));
            }
        }
        // An edit that did not apply would let out what the owner meant to change.
        let kind = card.subject.kind();
        let is_letter = matches!(kind, CardKind::PipOutbound | CardKind::PipReview);
        if is_letter && self.edited_params.is_some() && self.decision == Decision::Approved {
            return Err(Error::invalid(
                "decision",
                "give approved_with_edits, or no edited_params",
            ));
        }
        let edits = [
            ("edited_payload", self.edit().is_some(), kind.is_line()),
            (
                "edited_params",
                self.params().is_some(),
                is_letter || matches!(kind, CardKind::GrantRequest | CardKind::Action),
            ),
            ("slot", self.slot.is_some(), kind == CardKind::PipReview),
            ("envelope", self.envelope.is_some(), is_letter),
        ];
        match edits.into_iter().find(|(_, is_given, fits)| *is_given && !fits) {
            Some((field, ..)) => Err(Error::invalid(
                field,
                format!("leave it out: it cannot change a card of kind {kind}"),
            )),
            None => Ok(card),
        }
    }

    /// The card, once a note that would reach another owner's Bot has passed the screen.
    async fn checked_card(&self, cx: &Call) -> Result<Card> {
        let this = self.clone();
        let found = cx.read(move |db, cx| {
            let card = this.card(db, cx)?;
            if this.decision != Decision::Rejected {
                let line = json::fields("edited_payload", serde_json::to_value(this.edit())?)?;
                last_look::check(db, cx, &card, this.params().cloned().unwrap_or(line))?;
            }
            let asker = if let CardSubject::GrantRequest(id) = card.subject {
                db.get(id)?.grantee_bot
            } else {
                card.bot_id
            };
            Ok((asker != card.bot_id, card))
        });
        let (is_peers, card) = found.await?;
        free_text::unheld(cx, "note_to_bot", self.note_to_bot.as_deref().filter(|_| is_peers))
            .await
            .map(|()| card)
    }

    fn verdict(&self, cx: &Call) -> Verdict {
        let via = match cx.caller.kind {
            TokenKind::Login => DecidedVia::Login,
            TokenKind::Host => DecidedVia::Host,
            TokenKind::Connector | TokenKind::Bot => DecidedVia::ConfirmCode,
        };
        Verdict {
            decision: self.decision,
            via,
            actor: cx.actor,
            note_to_bot: self.note_to_bot.clone().map(Into::into),
        }
    }
}

impl Operation for DecideApproval {
    const SPEC: Spec = Spec::named("decide_approval")
        .post("/v1/approvals/{approval_id}/decision", 200)
        .tool(Effect::Destructive)
        .two_step()
        .idempotent();
    type Context = Call;
    type Output = Decided;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let card = self.checked_card(cx).await?;
        let card = cx.read(move |db, cx| CardView::load(db, cx, card)).await?;
        let verb = if self.decision == Decision::Rejected { "Reject" } else { "Approve" };
        let summary =
            Summary::new(format!("{verb} this card: {}", card.summary)).with("item", card)?;
        let summary =
            self.slot.iter().try_fold(summary, |summary, slot| summary.with("slot", slot))?;
        match (self.edit(), self.params()) {
            (Some(edit), _) => summary.with("edited_payload", edit).map(Some),
            (_, Some(params)) => summary.with("edited_params", params).map(Some),
            _ => Ok(Some(summary)),
        }
    }

    async fn run(self, cx: &Call) -> Result<Decided> {
        let (card, verdict) = (self.checked_card(cx).await?, self.verdict(cx));
        match (card.subject, card.conversation_id, self.decision != Decision::Rejected) {
            (CardSubject::Message(message), Some(chat), true) => {
                let release = Release {
                    message,
                    verdict,
                    edit: self.edit(),
                    authority: cx.authority(),
                    claim: cx.claim.clone(),
                };
                outbound::until_current(|_| cx.platform.conversations().ask(chat, release.clone()))
                    .await
            }
            (CardSubject::PipOutbound(letter) | CardSubject::PipReview(letter), ..) => {
                let choice = Choice {
                    edits: self.params().cloned(),
                    slot: self.slot.map(|slot| slot.0),
                    envelope: self.envelope,
                };
                pip::decide::decide(cx, card, letter, verdict, choice).await
            }
            (CardSubject::RoomLine(line), _, true) => {
                outbound::until_current(|_| {
                    release(cx, card.id, line, verdict.clone(), self.edit())
                })
                .await
            }
            (CardSubject::Action(action), _, true) => {
                outbound::until_current(|_| {
                    execute(cx, card.id, action, verdict.clone(), self.params().cloned())
                })
                .await
            }
            _ => {
                let terms = self
                    .params()
                    .map(|params| json::decode::<EditedTerms>(params, Code::InvalidRequest))
                    .transpose()?;
                cx.commit(move |tx, cx| {
                    let card = self.card(tx, cx)?;
                    settle(tx, cx, card, &verdict, terms.as_ref())
                })
                .await
            }
        }
    }
}
