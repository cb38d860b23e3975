use std::sync::Arc;

use serde_json::Value;

use crate::{
    effects::{
        friendships,
        pip::{letters, remote, rules},
    },
    federation::{Heard, Peer, courier::REPORTS, residents},
    ops::prelude::*,
    outbound::until_current,
    pip::{
        availability,
        post::{self, Proof},
    },
    policy::{reach::Denial, screen::Screen},
    services::Services,
    store::{Letter, Party, Relationship},
    wire::{
        fact::Actor,
        pip::{
            envelope::Envelope,
            federation::{Purpose, Report, Signed},
        },
        status::{CancelReason, RelationshipStatus as Status},
        views::Nothing,
    },
};

/// For a listed server: says how a friendship stands on its side, and may hand over a letter, which is
/// applied once. `docs/pip.md` gives the message.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct TakeReport(Signed);

impl Operation for TakeReport {
    const SPEC: Spec = Spec::named("federation_report").post(REPORTS, 200);
    type Context = Visit;
    type Output = Signed;

    async fn run(self, cx: &Visit) -> Result<Signed> {
        let services = &cx.platform.services;
        let heard = Heard::<Report>::open(services, &self.0, Purpose::Report)?;
        let apply =
            until_current(|_| take_standing(services, heard.peer.clone(), heard.contents.clone()));
        let (friendship, sender) = apply.await?;
        if let Some(envelope) = heard.contents.envelope.clone() {
            let recipient = friendship.other(sender.bot).owner;
            match take_letter(services, friendship, sender, envelope).await {
                Ok(Some(letter)) => availability::auto_share(services, &letter).await,
                Ok(None) => {}
                Err(refusal) if refusal.code() == Code::RateLimited => return Err(refusal),
                Err(refusal) => {
                    return Err(post::record_refusal(
                        services,
                        Actor::Bot(sender.bot),
                        recipient,
                        refusal,
                    )
                    .await);
                }
            }
        }
        heard.answer(services, Purpose::Taken, &Nothing {})
    }
}

/// Applies the friend's names, keys and standing. Returns the friendship and the friend's side of it.
async fn take_standing(
    services: &Services,
    peer: Peer,
    report: Report,
) -> Result<(Relationship, Party)> {
    let Report { relationship_id, seq, status, paused, bot, .. } = report;
    let friend = services.store.read(move |db| {
        let row = db.find(relationship_id)?.filter(|row| row.server.as_ref() == Some(&peer.origin));
        let (row, friend) =
            (row.ok_or(Denial::NoRelationship)?, residents::believe(db, &peer, bot)?);
        let known = db.stand_in_named(&friend.handle)?.map(|bot| bot.party());
        let side = known.filter(|known| [row.requester(), row.target()].contains(known));
        Ok((side.ok_or(Denial::NoRelationship)?, friend))
    });
    let (side, friend) = friend.await?;
    let apply = services.store.commit(move |tx| {
        let (mut row, actor) = (tx.get(relationship_id)?, Actor::Bot(side.bot));
        if seq <= row.remote_seq {
            return Ok((row, side));
        }
        remote::stand_in(tx, &friend)?;
        row.remote_seq = seq;
        tx.update(&row)?;
        // Only the side that was asked can say yes or no.
        let answers = row.status == Status::PendingTarget && side == row.target();
        match status {
            Status::Active if answers => drop(friendships::activate(tx, &mut row, &[], actor)?),
            Status::Declined if answers => friendships::decline(tx, &mut row, actor)?,
            ended if !ended.is_live() && row.status.is_live() => {
                friendships::revoke(tx, &mut row, side.owner, CancelReason::Revoked, actor)?;
            }
            _ => {}
        }
        if row.status == Status::Active {
            friendships::set_paused(tx, &mut row, side.bot, paused, actor)?;
        }
        Ok((row, side))
    });
    apply.await
}

/// Delivers the letter in `envelope`, unless it has been delivered before.
async fn take_letter(
    services: &Arc<Services>,
    friendship: Relationship,
    sender: Party,
    envelope: Value,
) -> Result<Option<Letter>> {
    let reader = services.clone();
    let read = services.store.read(move |db| {
        if db.letter_named(sender.bot, &Envelope::open(envelope.clone())?.1.id)?.is_some() {
            return Ok(None);
        }
        let proof = Proof::check(db, sender.owner, envelope, reader.clock.now())?;
        let letter = super::letter_in(db, &reader, (&friendship, sender.bot), &proof.body)?;
        // What may not leave was for the sender's server to stop, and may hide an order.
        let injection =
            Screen::default().data(&letter.payload.0).map_or(true, |found| found.injection);
        Ok(Some((Letter { injection, envelope: Some(proof.envelope.clone()), ..letter }, proof)))
    });
    let Some((letter, proof)) = read.await? else { return Ok(None) };
    let writer = services.clone();
    let deliver = services.store.commit(move |tx| {
        let (mut letter, now) = (letter.clone(), tx.now());
        if tx.letter_named(sender.bot, &letter.envelope_id)?.is_some() {
            return Ok(None);
        }
        let friendship = rules::check(tx, &letter, now)?;
        post::check_budget(tx, &writer, &letter)?;
        proof.spend(tx, &letter)?;
        letters::send(tx, &mut letter, &friendship, Actor::Bot(sender.bot)).map(|()| Some(letter))
    });
    deliver.await
}
