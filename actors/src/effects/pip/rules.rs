//! Whether a letter may go. It is asked when one is drafted, and again in the transaction that sends it.

use crate::{
    policy::reach::{self, Denial},
    store::{Db, Letter, Relationship},
    wire::{
        error::{Code, Error, Result},
        pip::{
            capability::PipCapability,
            payload::{Boundary, Confirmation, Proposal, Terms},
        },
        status::{BotStatus, RelationshipStatus},
        time::Timestamp,
    },
};

pub fn no_open_request() -> Error {
    Code::InvalidState.because(
        "in_reply_to: name an open request of that friend to this Bot, \
        which this capability answers",
    )
}

/// The friendship of `letter`, if it is active and not paused, and neither Bot is stopped.
pub fn check_reach(db: &mut Db, letter: &Letter) -> Result<Relationship> {
    let friendship = db.get(letter.relationship_id)?;
    if friendship.status != RelationshipStatus::Active {
        return Err(Denial::NoRelationship.into());
    }
    if friendship.is_paused() {
        return Err(Denial::Paused.into());
    }
    for bot in [letter.sender_bot, letter.recipient_bot] {
        // The other server speaks for its own.
        match db.bot_status(bot)? {
            BotStatus::Remote => {}
            status => reach::check_live(status)?,
        }
    }
    Ok(friendship)
}

/// The same, if the letter also opens an exchange that is welcome, or answers an open request.
pub fn check(db: &mut Db, letter: &Letter, now: Timestamp) -> Result<Relationship> {
    let friendship = check_reach(db, letter)?;
    let request = letter.reply_to.map(|id| db.get(id)).transpose()?;
    match &request {
        Some(request) if request.is_open && letter.capability.answers(request.capability) => {}
        None if letter.capability.is_request() => {
            let family = letter.capability.family();
            // Muting a friend's boundaries must not keep that friend from muting in turn.
            let mutes = matches!(letter.content()?.terms, Terms::Boundary(Boundary { mute, .. }) if !mute.is_empty());
            if !mutes && db.muted_by(friendship.id, letter.recipient_bot)?.contains(&family) {
                return Err(Code::BoundaryAsserted
                    .because(format!("that friend takes no {family} requests from you")));
            }
        }
        _ => return Err(no_open_request()),
    }
    check_terms(letter, request.as_ref(), now)?;
    check_still_free(db, letter).map(|()| friendship)
}

/// Refuses to confirm a time that its proposer has since given to another meeting.
fn check_still_free(db: &mut Db, letter: &Letter) -> Result<()> {
    let Terms::Confirmation(Confirmation { slot }) = letter.content()?.terms else { return Ok(()) };
    let entries = db.entries_in(letter.recipient_owner, slot.0)?;
    if entries.iter().any(|entry| entry.booking_id.is_some() && entry.makes_busy()) {
        return Err(Code::CalendarConflict
            .because("slot: the friend has since booked that time; choose another"));
    }
    Ok(())
}

fn check_terms(letter: &Letter, request: Option<&Letter>, now: Timestamp) -> Result<()> {
    let answers_read =
        request.is_some_and(|request| request.capability == PipCapability::SchedulingRead);
    match (
        letter.content()?.terms,
        request.map(Letter::content).transpose()?.map(|asked| asked.terms),
    ) {
        (Terms::Proposal(Proposal { slots, .. }), _) if slots.is_empty() && !answers_read => {
            Err(Error::invalid("slots", "give at least one"))
        }
        (
            Terms::Confirmation(Confirmation { slot }),
            Some(Terms::Proposal(Proposal { slots, .. })),
        ) => {
            if !slots.iter().any(|offered| offered.0.contains(slot.0)) {
                Err(Error::invalid("slot", "give one of the proposed slots, or a part of one"))
            } else if slot.0.start <= now {
                Err(Error::invalid("slot", "give one that has not begun"))
            } else {
                Ok(())
            }
        }
        _ => Ok(()),
    }
}
