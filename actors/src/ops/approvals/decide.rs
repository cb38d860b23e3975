use super::view::CardView;
use crate::{
    conversation::{Edit, Release},
    effects::{
        cards::{self, Detail, Verdict},
        chats, friendships,
    },
    ops::{invites::view::link, prelude::*},
    outbound,
    policy::holds,
    store::Card,
    wire::{
        event::CardSubject,
        input::{Note, Object},
        status::{DecidedVia, Decision, InviteStatus, MessageStatus, TokenKind},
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
    /// Passed to the Bot that raised the card, never to the peer.
    note_to_bot: Option<Note>,
}

impl DecideApproval {
    fn edit(&self) -> Option<Edit> {
        self.edited_payload
            .clone()
            .filter(|_| self.decision == Decision::ApprovedWithEdits)
            .map(|Object(edit)| edit)
    }

    /// The card, if it waits and the caller's word is good for this decision.
    fn card(&self, db: &mut Db, cx: &Scope) -> Result<Card> {
        let card = db.find(self.approval_id)?;
        let card = card
            .ok_or_else(|| Code::ApprovalNotFound.because("approval_id: there is no such card"))?;
        if !cx.caller.covers(card.party()) {
            return Err(Code::Forbidden.because("approval_id: that card is not yours to decide"));
        }
        cards::check_pending(&card, cx.now)?;
        let needs_person = self.edited_payload.is_some() || !holds::is_clean(&card.findings);
        if needs_person && self.decision != Decision::Rejected && !cx.caller.speaks_for_person() {
            let refusal = Code::OwnerMustDecide
                .because("only the owner, signed in, can approve a flagged or edited text");
            return Err(
                refusal.with("approve_url", format!("{}/ui#/approvals/{}", cx.base_url, card.id))
            );
        }
        Ok(card)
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
        let this = self.clone();
        let card = cx.read(move |db, cx| {
            let card = this.card(db, cx)?;
            CardView::load(db, cx, card)
        });
        let card = card.await?;
        let verb = if self.decision == Decision::Rejected { "Reject" } else { "Approve" };
        let summary =
            Summary::new(format!("{verb} this card: {}", card.summary)).with("item", card)?;
        match self.edit() {
            Some(edit) => summary.with("edited_payload", edit).map(Some),
            None => Ok(Some(summary)),
        }
    }

    async fn run(self, cx: &Call) -> Result<Decided> {
        let (this, verdict) = (self.clone(), self.verdict(cx));
        let card = cx.read(move |db, cx| this.card(db, cx)).await?;
        let (CardSubject::Message(message), Some(chat), false) =
            (card.subject, card.conversation_id, self.decision == Decision::Rejected)
        else {
            return cx
                .commit(move |tx, cx| {
                    let card = self.card(tx, cx)?;
                    settle(tx, cx, card, &verdict)
                })
                .await;
        };
        let release = Release {
            message,
            verdict,
            edit: self.edit(),
            authority: cx.authority(),
            claim: cx.claim.clone(),
        };
        outbound::until_current(|_| cx.platform.conversations().ask(chat, release.clone())).await
    }
}

/// Acts on a decision that delivers no line, and so needs no actor to order it.
fn settle(tx: &mut Tx<'_>, cx: &Scope, card: Card, verdict: &Verdict) -> Result<Decided> {
    let (id, subject, approved) = (card.id, card.subject, verdict.decision != Decision::Rejected);
    let status = match subject {
        CardSubject::Message(message) => {
            chats::drop_line(tx, message, MessageStatus::Rejected)?;
            cards::decide(tx, card, verdict, Detail::Nothing)?;
            MessageStatus::Rejected.as_str()
        }
        CardSubject::Relationship(request) => {
            let mut request = tx.get(request)?;
            if approved {
                friendships::let_out(tx, &mut request)?;
            } else {
                friendships::cancel(tx, &mut request)?;
            }
            cards::decide(tx, card, verdict, Detail::Nothing)?;
            request.status.as_str()
        }
        CardSubject::Invite(invite) => {
            let mut invite = tx.get(invite)?;
            invite.status = if approved { InviteStatus::Active } else { InviteStatus::Rejected };
            tx.update(&invite)?;
            let (_, url) = link(&cx.services, &cx.base_url, &invite)?;
            cards::decide(tx, card, verdict, Detail::InviteUrl(approved.then(|| url.expose())))?;
            invite.status.as_str()
        }
    };
    Ok(Decided::new(id, verdict.decision, subject, status))
}
