//! When an owner is free, as far as anyone may be told without a grant.

use std::sync::Arc;

use super::post::{Decider, Post};
use crate::{
    calendar::all_busy,
    effects::{cards::Verdict, pip::letters},
    policy::{capabilities::Offer, schedule::Opening},
    services::Services,
    store::Letter,
    wire::{
        calendar::Interval,
        capability::Capability,
        card::CardSubject,
        error::Result,
        id::OwnerId,
        input::Object,
        pip::{
            capability::PipCapability,
            payload::{MOST_SLOTS, Payload, Proposal, Read, Terms},
        },
        time::zone,
    },
};

/// The free stretches of `window` that lie in the default scope of a free/busy grant.
pub async fn free(
    services: &Arc<Services>,
    owner: OwnerId,
    window: Interval,
    asker: OwnerId,
) -> Result<Vec<Interval>> {
    let owners_zone = zone(&services.store.read(move |db| db.get(owner)).await?.timezone)?;
    let opening = Opening::new(
        &Offer::usual(Capability::FreeBusy).scope,
        owners_zone,
        window,
        services.clock.now(),
    );
    let mut free = opening.free(&all_busy(services, owner, opening.window, asker).await?);
    free.truncate(MOST_SLOTS);
    Ok(free)
}

/// The proposal that answers `request`, if that asks when its recipient is free.
pub async fn proposal(
    services: &Arc<Services>,
    request: &Letter,
    asker: OwnerId,
) -> Result<Option<Payload>> {
    let Terms::Read(Read { window }) = request.content()?.terms else { return Ok(None) };
    let slots = free(services, request.recipient_owner, window.0, asker)
        .await?
        .into_iter()
        .map(Object)
        .collect();
    Ok(Some(Payload::of(Terms::Proposal(Proposal { slots, title: None }))))
}

/// Answers a delivered `request` at once, if it asks for free time and its recipient shares that.
/// Whatever stands in the way leaves its card for the owner.
pub async fn auto_share(services: &Arc<Services>, request: &Letter) {
    if request.capability == PipCapability::SchedulingRead && request.delivered_at.is_some() {
        let _ = Box::pin(share(services, request)).await;
    }
}

async fn share(services: &Arc<Services>, request: &Letter) -> Result<()> {
    let Letter { id, recipient_owner, relationship_id, .. } = *request;
    let waiting = services.store.read(move |db| {
        let is_shared = db.get(recipient_owner)?.auto_share_availability;
        Ok((
            db.pending_card_for(CardSubject::PipReview(id))?.filter(|_| is_shared),
            db.get(relationship_id)?,
        ))
    });
    let (Some(card), friendship) = waiting.await? else { return Ok(()) };
    let Some(payload) = proposal(services, request, request.sender_owner).await? else {
        return Ok(());
    };
    let said = (PipCapability::SchedulingPropose, &payload);
    let letter = letters::draw(
        (&friendship, request.recipient_bot),
        said,
        Some(request),
        services.clock.now(),
    )?;
    let post = Post {
        letter: Letter { is_unattended: true, ..letter },
        proof: None,
        card: Some((card.id, Verdict::AUTOMATIC)),
        decider: Decider::POLICY,
    };
    post.send(services, |_| ()).await.map(drop)
}
