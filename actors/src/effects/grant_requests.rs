//! Asking a friend for a capability: the asker's own owner agrees first, and then the friend's.

use super::cards;
use crate::{
    policy::limits::DAY,
    store::{Card, Db, GrantRequest, Party, Tx},
    wire::{
        card::CardSubject,
        error::Result,
        fact::{Actor, Fact},
        id::{ApprovalId, GrantRequestId, RelationshipId},
        line::Findings,
        time::Timestamp,
    },
};

/// The card that puts a request to the owner of `party`.
pub fn card(party: Party, request: GrantRequestId, findings: Findings, now: Timestamp) -> Card {
    cards::draw(party, CardSubject::GrantRequest(request), None, findings, DAY, now)
}

/// Raises `card` for `request`. Only owners who have been asked can read of it.
pub fn put(
    tx: &mut Tx<'_>,
    request: &GrantRequest,
    card: Card,
    actor: Actor,
) -> Result<ApprovalId> {
    let readers = [tx.get(request.grantee_bot)?.owner_id, card.owner_id];
    let fact = Fact::GrantRequested {
        capability: request.capability,
        scope: &request.scope,
        approval_id: card.id,
    };
    tx.audit(actor, request.relationship_id, &readers, &fact)?;
    cards::raise(tx, card)
}

/// The requests on a friendship that wait, each with its card.
pub fn waiting(
    db: &mut Db,
    friendship: RelationshipId,
    now: Timestamp,
) -> Result<Vec<(GrantRequest, Card)>> {
    let mut waiting = Vec::new();
    // Each of its two cards waits a day at most.
    for request in db.grant_requests_since(friendship, now - 2 * DAY)? {
        waiting.extend(
            db.pending_card_for(CardSubject::GrantRequest(request.id))?.map(|card| (request, card)),
        );
    }
    Ok(waiting)
}
