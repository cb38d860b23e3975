//! babot/1: typed requests between friends, the keys that sign them, and friends on other servers.

pub mod decide;
pub mod get_exchange;
pub mod get_keys;
pub mod join_remote;
pub mod lift_mute;
pub mod list_exchanges;
pub mod move_custody;
pub mod rotate_key;
pub mod send;
pub mod take_join;
pub mod take_report;
pub mod view;

use serde_json::Value;

use super::prelude::*;
use crate::{
    effects::pip::{letters, rules},
    pip::post::{self, Decider, Proof},
    policy::reach::Denial,
    services::Services,
    store::{Letter, Relationship},
    wire::{
        json::Fields,
        name::BotRef,
        pip::{
            envelope::Body,
            payload::{self, Payload},
        },
    },
};

/// The friendship of `own` with the Bot `name`, here or on another server. A Bot that does not exist
/// is refused just as a stranger is.
fn friendship_with(db: &mut Db, own: BotId, name: &BotRef) -> Result<Relationship> {
    let friend = db.any_bot_named(name)?;
    Ok(friend
        .map(|friend| db.friendship(own, friend.id))
        .transpose()?
        .flatten()
        .ok_or(Denial::NoRelationship)?)
}

/// What a sender says, and to which request of the friend's, by that one's envelope or exchange.
struct Saying<'a> {
    capability: &'a str,
    payload: &'a Fields,
    in_reply_to: Option<&'a str>,
}

impl Saying<'_> {
    fn letter(
        &self,
        db: &mut Db,
        friendship: &Relationship,
        sender: BotId,
        now: Timestamp,
    ) -> Result<Letter> {
        let capability = payload::capability(self.capability)?;
        let payload = Payload::read(capability, self.payload)?;
        let request = self
            .in_reply_to
            .map(|name| request_named(db, friendship, sender, name.trim()))
            .transpose()?;
        letters::draw((friendship, sender), (capability, &payload), request.as_ref(), now)
    }
}

fn request_named(
    db: &mut Db,
    friendship: &Relationship,
    recipient: BotId,
    name: &str,
) -> Result<Letter> {
    let mut candidates = Vec::from_iter(db.letter_named(friendship.other(recipient).bot, name)?);
    candidates.extend(
        LetterId::parse(name).map(|id| db.letters_in(id)).transpose()?.into_iter().flatten(),
    );
    let is_meant = |letter: &Letter| {
        letter.is_open
            && (letter.relationship_id, letter.recipient_bot) == (friendship.id, recipient)
    };
    candidates.into_iter().find(is_meant).ok_or_else(rules::no_open_request)
}

/// The letter that a signed `body` is, from `sender`. It must name both Bots and its request exactly.
fn letter_in(
    db: &mut Db,
    services: &Services,
    (friendship, sender): (&Relationship, BotId),
    body: &Body,
) -> Result<Letter> {
    let saying = Saying {
        capability: &body.capability,
        payload: &body.payload,
        in_reply_to: body.in_reply_to.as_deref(),
    };
    let letter = Letter {
        envelope_id: body.id.clone(),
        ..saying.letter(db, friendship, sender, services.clock.now())?
    };
    let meant = post::content(db, services, &letter)?;
    if (&meant.from, &meant.to) != (&body.from, &body.to) {
        return Err(Code::MalformedEnvelope
            .because(format!("from and to: expected {} and {}", meant.from, meant.to)));
    }
    if meant.capability != body.capability {
        return Err(Code::UnknownCapability
            .because(format!("capability: write it as {}", meant.capability)));
    }
    if meant.in_reply_to == body.in_reply_to { Ok(letter) } else { Err(rules::no_open_request()) }
}

/// Checks an envelope that the caller's device signed. Any failure is audited.
async fn prove(cx: &Call, envelope: Value) -> Result<Proof> {
    if !cx.caller.is_login() {
        return Err(
            Code::OwnerOnly.because("envelope: only a login may hand in what a device signed")
        );
    }
    match cx.read(move |db, cx| Proof::check(db, cx.caller.owner, envelope, cx.now)).await {
        Err(refusal) => {
            Err(post::record_refusal(cx.services(), cx.actor, cx.caller.owner, refusal).await)
        }
        proof => proof,
    }
}

fn decider(cx: &Call) -> Decider {
    Decider { actor: cx.actor, authority: Some(cx.authority()), claim: cx.claim.clone() }
}
