//! Acting on a decision that delivers no line, and so needs no actor to order it.

use crate::{
    effects::{
        cards::{self, Verdict},
        chats, friendships, grant_requests,
        grants::{self, Extent},
        pip::visitors,
        rooms,
    },
    ops::{invites::view::link, prelude::*},
    policy::capabilities::Offer,
    store::{Card, GrantRequest},
    wire::{
        calendar::ActionStatus,
        card::CardSubject,
        event::DecisionDetail,
        input::Days,
        json::Fields,
        line::Findings,
        pip::tool::CallStatus,
        status::{CancelReason, CardStatus, Decision, InviteStatus, MessageStatus},
        views::Decided,
    },
};

/// The terms on which an owner grants what was asked for.
#[derive(Deserialize)]
pub struct EditedTerms {
    scope: Option<Fields>,
    expires_in_days: Option<Days>,
}

impl EditedTerms {
    /// What is granted for `request`.
    fn offer(edit: Option<&Self>, request: &GrantRequest) -> Result<Offer> {
        let (scope, days) =
            edit.map_or((None, None), |edit| (edit.scope.as_ref(), edit.expires_in_days));
        let offer = Offer::new(request.capability, scope, days)?;
        Ok(if scope.is_some() { offer } else { Offer { scope: request.scope.clone(), ..offer } })
    }
}

pub fn settle(
    tx: &mut Tx<'_>,
    cx: &Scope,
    card: Card,
    verdict: &Verdict,
    terms: Option<&EditedTerms>,
) -> Result<Decided> {
    let (id, subject, approved) = (card.id, card.subject, verdict.decision != Decision::Rejected);
    let mut grant_id = None;
    let status = match subject {
        CardSubject::Message(message) => {
            chats::drop_line(tx, message, MessageStatus::Rejected)?;
            cards::decide(tx, card, verdict, None)?;
            MessageStatus::Rejected.as_str()
        }
        CardSubject::RoomLine(line) => {
            rooms::drop_line(tx, line, MessageStatus::Rejected)?;
            cards::decide(tx, card, verdict, None)?;
            MessageStatus::Rejected.as_str()
        }
        CardSubject::Action(action) => {
            chats::drop_action(tx, action, ActionStatus::Rejected)?;
            cards::decide(tx, card, verdict, None)?;
            ActionStatus::Rejected.as_str()
        }
        CardSubject::Relationship(request) => {
            let mut request = tx.get(request)?;
            if approved {
                friendships::let_out(tx, &mut request)?;
            } else {
                friendships::cancel(tx, &mut request)?;
            }
            cards::decide(tx, card, verdict, None)?;
            request.status.as_str()
        }
        CardSubject::Invite(invite) => {
            let mut invite = tx.get(invite)?;
            if invite.status_at(tx.now()) != InviteStatus::PendingOwner {
                cards::cancel(tx, card, CancelReason::InviteUnavailable, verdict.actor)?;
                return Err(tx.keep(
                    Code::InvalidState.because("the invite has expired; have the Bot make another"),
                ));
            }
            invite.status = if approved { InviteStatus::Active } else { InviteStatus::Rejected };
            tx.update(&invite)?;
            let (_, url) = link(&cx.services, &cx.base_url, &invite)?;
            cards::decide(
                tx,
                card,
                verdict,
                Some(DecisionDetail::Url(approved.then(|| url.expose()))),
            )?;
            invite.status.as_str()
        }
        CardSubject::ToolCall(call) => {
            let status = if approved { CallStatus::Approved } else { CallStatus::Refused };
            visitors::settle_call(tx, call, status)?;
            cards::decide(tx, card, verdict, None)?;
            status.as_str()
        }
        CardSubject::PipOutbound(_) | CardSubject::PipReview(_) => {
            return Err(Error::internal("a letter's card is decided with its letter"));
        }
        CardSubject::GrantRequest(_) if !approved => {
            cards::decide(tx, card, verdict, None)?;
            CardStatus::Rejected.as_str()
        }
        CardSubject::GrantRequest(request) => {
            let request = tx.get(request)?;
            grant_id = approve_request(tx, card, &request, verdict, terms)?;
            grant_id.map_or("pending_peer_owner", |_| "granted")
        }
    };
    let mut decided = Decided::new(id, verdict.decision, subject, status);
    decided.grant_id = grant_id;
    Ok(decided)
}

/// The asker's owner passes the request on, and the friend's owner grants it.
fn approve_request(
    tx: &mut Tx<'_>,
    card: Card,
    request: &GrantRequest,
    verdict: &Verdict,
    terms: Option<&EditedTerms>,
) -> Result<Option<GrantId>> {
    let friendship = tx.get(request.relationship_id)?;
    friendships::check_may_ask(tx, &friendship)?;
    let offer = EditedTerms::offer(terms, request)?;
    if card.bot_id == request.grantee_bot {
        let request = GrantRequest { scope: offer.scope, ..request.clone() };
        let next = grant_requests::card(
            friendship.other(card.bot_id),
            request.id,
            Findings::default(),
            tx.now(),
        );
        tx.update(&request)?;
        cards::pass_on(tx, card, verdict)?;
        return grant_requests::put(tx, &request, next, verdict.actor).map(|_| None);
    }
    let granted =
        grants::give(tx, &friendship, request.grantee_bot, &[offer], Extent::Full, verdict.actor)?
            .pop();
    cards::decide(tx, card, verdict, None).map(|()| granted)
}
