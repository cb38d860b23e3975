use std::time::Duration;

use crate::{
    effects::{friendships, grant_requests},
    ops::{free_text, prelude::*},
    policy::{
        capabilities::{self, Offer},
        limits::{self, DAY},
        reach::Denial,
    },
    store::{GrantRequest, Party, Relationship},
    wire::{envelope::EnvelopeType, input::Note, json::Fields, status::RelationshipStatus},
};

/// Asks a friend's owner for a capability, as after `capability_not_granted`. It takes a confirm
/// code. The answer comes to the inbox as `approval.decided`. On `invalid_state`, one is waiting.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct RequestGrant {
    relationship_id: RelationshipId,
    /// `chat.public`, `profile.read`, `calendar.freebusy.read` or `calendar.book`.
    capability: String,
    /// Only for free/busy. `{"window_days": 14, "hours": "09:00-18:00"}` by default.
    scope: Option<Fields>,
    /// Shown to the friend's owner.
    reason: Option<Note>,
}

#[derive(Serialize, JsonSchema)]
pub struct GrantRequested {
    /// `pending_owner_approval`.
    status: &'static str,
    /// The id under which `approval.decided` will come.
    approval_id: ApprovalId,
}

impl RequestGrant {
    /// The friendship, the side that asks, and what for.
    fn resolve(&self, db: &mut Db, cx: &Scope) -> Result<(Relationship, Party, Offer)> {
        let friendship =
            db.find(self.relationship_id)?.filter(|row| row.status == RelationshipStatus::Active);
        let own = friendship.and_then(|row| Some((cx.caller.side(row.parties())?, row)));
        let (side, friendship) = own.ok_or(Denial::NoRelationship)?;
        let offer = Offer::new(
            capabilities::grantable("capability", &self.capability)?,
            self.scope.as_ref(),
            None,
        )?;
        friendships::check_may_ask(db, &friendship)?;

        let is_same = |request: &GrantRequest| {
            request.grantee_bot == side.bot && request.capability == offer.capability
        };
        if grant_requests::waiting(db, friendship.id, cx.now)?
            .iter()
            .any(|(request, _)| is_same(request))
        {
            return Err(
                Code::InvalidState.because("a request for that capability is waiting already")
            );
        }
        let recent = db.grant_requests_since(friendship.id, cx.now - DAY)?;
        let budget = cx.limits().grant_requests_per_pair_per_day;
        if limits::is_full(
            recent.iter().filter(|request| request.grantee_bot == side.bot).count(),
            budget,
        ) {
            let advice = format!("a Bot may ask one friend for {budget} capabilities a day");
            return Err(Code::RateLimited.because(advice).retry_after(Duration::from_hours(1)));
        }
        Ok((friendship, side, offer))
    }
}

impl Operation for RequestGrant {
    const SPEC: Spec = Spec::named("request_grant")
        .post("/v1/grant-requests", 202)
        .only_signed(EnvelopeType::GrantRequest)
        .tool(Effect::Outward)
        .two_step()
        .widens();
    type Context = Call;
    type Output = GrantRequested;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let this = self.clone();
        let summary = cx.read(move |db, cx| {
            let (friendship, side, offer) = this.resolve(db, cx)?;
            let friend = db.get(friendship.other(side.bot).bot)?.handle;
            Summary::new(format!("Ask {friend} for {}.", offer.capability))
                .with("reason", this.reason)
        });
        let summary = summary.await?;
        free_text::unheld(cx, "reason", self.reason.as_deref())
            .await
            .map(|()| summary.for_models(cx))
    }

    async fn run(self, cx: &Call) -> Result<GrantRequested> {
        let held = free_text::for_card_or_unheld(cx, "reason", self.reason.as_deref()).await?;
        let envelope = cx.envelope.clone();
        cx.commit(move |tx, cx| {
            let (friendship, side, offer) = self.resolve(tx, cx)?;
            let (friend, now) = (tx.get(friendship.other(side.bot).bot)?, tx.now());
            envelope
                .iter()
                .try_for_each(|envelope| envelope.check_recipient(friend.id, &friend.handle))?;
            let (id, asked) =
                (GrantRequestId::new(now), if held.is_some() { side } else { friend.party() });
            let card = grant_requests::card(asked, id, held.clone().unwrap_or_default(), now);
            let request = GrantRequest {
                id,
                relationship_id: friendship.id,
                grantee_bot: side.bot,
                capability: offer.capability,
                scope: offer.scope,
                reason: self.reason.clone().map(Into::into),
                first_card: card.id,
                created_at: now,
            };
            tx.insert(&request)?;
            let approval_id = grant_requests::put(tx, &request, card, cx.actor)?;
            Ok(GrantRequested { status: "pending_owner_approval", approval_id })
        })
        .await
    }
}
