//! Telling an owner's notify Bot of their cards, outside their quiet hours.

use crate::{
    store::{Card, Owner, Party, Tx},
    wire::{error::Result, event::Event, status::CancelReason, time::Timestamp},
};

/// How many cards a digest names.
const NAMED_IN_DIGEST: usize = 5;

fn outlet(owner: &Owner) -> Option<Party> {
    owner.notify_bot_id.map(|bot| Party { bot, owner: owner.id })
}

fn quiet_until(owner: &Owner, now: Timestamp) -> Option<Timestamp> {
    owner.quiet_hours?.until(&owner.timezone, now)
}

/// Announces a card that is about to be stored. Returns whether it is held back instead.
pub fn announce(tx: &mut Tx<'_>, card: &Card) -> Result<bool> {
    let owner = tx.get(card.owner_id)?;
    let Some(outlet) = outlet(&owner) else {
        return Ok(false);
    };
    if let due_at @ Some(_) = quiet_until(&owner, tx.now()) {
        return tx.update(&Owner { due_at, ..owner }).map(|()| true);
    }
    let (approval_id, kind, expires_at) = (card.id, card.subject.kind(), card.expires_at);
    let pending_count = tx.pending_card_count(owner.id)? + 1;
    tx.emit(outlet, &Event::ApprovalCreated { approval_id, kind, pending_count, expires_at })
        .map(|()| false)
}

/// Sends one digest of the cards that were held back and still wait, once it is no longer quiet.
pub fn catch_up(tx: &mut Tx<'_>, mut owner: Owner) -> Result<()> {
    owner.due_at = quiet_until(&owner, tx.now());
    tx.update(&owner)?;
    let Some(outlet) = outlet(&owner).filter(|_| owner.due_at.is_none()) else {
        return Ok(());
    };
    let pending = tx.pending_cards_of(owner.id, None)?;
    let (pending_count, mut held) = (pending.len(), Vec::new());
    for card in pending.into_iter().filter(|card| card.held_back) {
        held.push(card.id);
        tx.update(&Card { held_back: false, ..card })?;
    }
    if held.is_empty() {
        return Ok(());
    }
    let approval_ids = &held[..held.len().min(NAMED_IN_DIGEST)];
    tx.emit(outlet, &Event::ApprovalDigest { count: held.len(), approval_ids, pending_count })
}

/// Reports a card that has ended undecided before it could be announced.
pub fn report_unseen(tx: &mut Tx<'_>, card: &Card, reason: Option<CancelReason>) -> Result<()> {
    let owner = card.held_back.then(|| tx.get(card.owner_id)).transpose()?;
    // The Bot that raised it has been told in full.
    let Some(outlet) = owner.as_ref().and_then(outlet).filter(|outlet| *outlet != card.party())
    else {
        return Ok(());
    };
    let (approval_id, kind, decision) = (card.id, card.subject.kind(), card.status.as_str());
    let (subject, note, detail, peers_note) = Default::default();
    tx.emit(
        outlet,
        &Event::ApprovalDecided {
            approval_id,
            kind,
            decision,
            reason,
            subject,
            note,
            detail,
            peers_note,
        },
    )
}
