//! Carrying out an action that its owner has approved.

use super::plan::{self, Plan};
use crate::{
    calendar::remote_busy,
    effects::{
        calendar,
        cards::{self, Verdict},
        chats, grants,
    },
    ops::prelude::*,
    policy::{
        reach::{self, Denial, Tie},
        screen::Screen,
    },
    store::{Booking, BotAction, CalendarEntry, Card, Conversation},
    wire::{
        calendar::{
            ActionKind, ActionResult, ActionStatus, EntryStatus, Hosts, Interval, Meeting, Missed,
            Obstacle, Title, Titled,
        },
        capability::Capability,
        event::Event,
        fact::Actor,
        json::Fields,
        service_fact::ServiceFact,
        status::ChatStatus,
        untrusted::Trust,
        views::Decided,
    },
};

/// An approved action, as things now stand.
struct Case {
    card: Card,
    action: BotAction,
    chat: Conversation,
    work: Work,
}

enum Work {
    /// With `holds`, the invitee has let this Bot book their time.
    Book {
        slot: Interval,
        title: String,
        holds: bool,
    },
    Accept(Box<(Booking, CalendarEntry)>),
    Fail(Obstacle, Missed),
}

/// `edit` is merged over the drafted parameters.
pub async fn execute(
    cx: &Call,
    card: ApprovalId,
    action: ActionId,
    verdict: Verdict,
    edit: Option<Fields>,
) -> Result<Decided> {
    let edited = edit.clone();
    let case = cx.read(move |db, cx| Case::load(db, card, action, edited.as_ref(), cx.now)).await?;
    if let Work::Book { title, .. } = &case.work {
        // The owner has seen these words, so only what may never leave is refused.
        Screen::default().text(title).map_err(|blocked| blocked.refusal("edited_params.title"))?;
    }
    let (wanted, mut is_taken) = (case.wanted(), false);
    for &(owner, slot) in &wanted {
        is_taken |=
            !remote_busy(&cx.platform.services, owner, slot, cx.caller.owner).await?.is_empty();
    }
    cx.commit(move |tx, _| {
        let now = tx.now();
        let case = Case::load(tx, card, action, edit.as_ref(), now)?;
        if case.wanted() != wanted {
            return Err(Error::stale());
        }
        case.settle(tx, &verdict, is_taken)
    })
    .await
}

impl Case {
    fn load(
        db: &mut Db,
        card: ApprovalId,
        action: ActionId,
        edit: Option<&Fields>,
        now: Timestamp,
    ) -> Result<Self> {
        let (card, action) = (db.get(card)?, db.get(action)?);
        let (chat, own) = (db.get(action.conversation_id)?, card.party());
        cards::check_pending(&card, now)?;
        let link = db.link_in(&chat, own.bot)?;
        link.tie.filter(|tie| *tie == Tie::Friendship).ok_or(Denial::NoRelationship)?;
        if link.paused {
            return Err(Denial::Paused.into());
        }
        reach::check_live(link.sender)?;
        reach::check_not_removed(link.recipient)?;
        if action.kind == ActionKind::Book || chat.status_at(now) != ChatStatus::Closed {
            reach::check_open(chat.status_at(now))?;
        }

        let mut params = action.params.clone();
        params.0.extend(edit.cloned().unwrap_or_default());
        let work = match Plan::read(action.kind, &params, &chat, own.bot)? {
            Plan::Book { slot, .. } if slot.start <= now => {
                if edit.is_some_and(|edit| edit.contains_key("start")) {
                    return Err(Error::invalid("edited_params.start", "give a time in the future"));
                }
                Work::Fail(
                    Obstacle::MeetingInPast,
                    Missed { start: Some(slot.start), booking_id: None },
                )
            }
            Plan::Book { slot, title } => {
                reach::check_live(link.recipient)?;
                link.covers(true, now)?;
                let holds = grants::held_by(db, chat.relationship_id, own.bot)?
                    .iter()
                    .any(|grant| grant.capability == Capability::Book);
                Work::Book { slot, title, holds }
            }
            Plan::Accept(id) => match plan::invitation(db, &chat, own, id)? {
                None if edit.is_some_and(|edit| edit.contains_key("booking_id")) => {
                    return Err(plan::no_invitation());
                }
                None => Work::Fail(Obstacle::InviteNotFound, Missed::default()),
                Some((_, entry)) if entry.starts_at <= now => {
                    Work::Fail(Obstacle::InviteExpired, Missed { start: None, booking_id: id })
                }
                Some(invitation) => Work::Accept(invitation.into()),
            },
        };
        Ok(Self { card, action, chat, work })
    }

    /// Who must be free, and when.
    fn wanted(&self) -> Vec<(OwnerId, Interval)> {
        let (own, peer) = (self.card.owner_id, self.chat.other(self.card.bot_id).owner);
        match &self.work {
            Work::Book { slot, holds: true, .. } => vec![(own, *slot), (peer, *slot)],
            Work::Book { slot, .. } => vec![(own, *slot)],
            Work::Accept(invitation) => vec![(own, invitation.1.slot())],
            Work::Fail(..) => Vec::new(),
        }
    }

    /// Whether a built-in calendar has any of that time taken. An invitation does not block itself.
    fn clashes(&self, db: &mut Db) -> Result<bool> {
        let own_entry =
            if let Work::Accept(invitation) = &self.work { Some(invitation.1.id) } else { None };
        for (owner, slot) in self.wanted() {
            if db
                .entries_in(owner, slot)?
                .iter()
                .any(|entry| entry.makes_busy() && Some(entry.id) != own_entry)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `is_taken` says that a `CalDAV` calendar has some of the time taken.
    fn settle(mut self, tx: &mut Tx<'_>, verdict: &Verdict, is_taken: bool) -> Result<Decided> {
        if is_taken || self.clashes(tx)? {
            self.work = Work::Fail(Obstacle::CalendarConflict, Missed::default());
        }
        // After a conflict the card still waits, for another time.
        if !matches!(self.work, Work::Fail(Obstacle::CalendarConflict, _)) {
            cards::pass_on(tx, self.card.clone(), verdict)?;
        }
        let result = match &self.work {
            Work::Book { slot, title, holds } => self.book(tx, *slot, title, *holds),
            Work::Accept(invitation) => self.accept(tx, &invitation.0, &invitation.1),
            Work::Fail(obstacle, about) => self.fail(tx, *obstacle, *about),
        }?;

        let Self { card, action, chat, .. } = self;
        let status = if matches!(result, ActionResult::Failed { .. }) {
            ActionStatus::Failed
        } else {
            ActionStatus::Executed
        };
        if status == ActionStatus::Executed {
            let fact = ServiceFact::ActionExecuted {
                conversation_id: chat.id,
                action_type: action.kind,
                result: &result,
            };
            tx.audit(
                Actor::Platform,
                action.id,
                &[chat.initiator_owner, chat.peer_owner],
                &Fact::Service(fact),
            )?;
        }
        tx.update(&BotAction { status, result: Some(result.clone()), ..action })?;
        Ok(Decided::new(card.id, verdict.decision, card.subject, status).with_result(result))
    }

    fn book(
        &self,
        tx: &mut Tx<'_>,
        slot: Interval,
        title: &str,
        holds: bool,
    ) -> Result<ActionResult> {
        let (organizer, invitee, now) =
            (self.card.party(), self.chat.other(self.card.bot_id), tx.now());
        let booking = Booking {
            id: BookingId::new(now),
            relationship_id: self.chat.relationship_id,
            conversation_id: Some(self.chat.id),
            organizer_bot: organizer.bot,
            organizer_owner: organizer.owner,
            invitee_bot: invitee.bot,
            invitee_owner: invitee.owner,
        };
        tx.insert(&booking)?;
        chats::reveal(tx, self.chat.clone())?;

        let meeting =
            Meeting { booking_id: booking.id, slot, invitee_status: "invited".to_owned() };
        let hosts = Hosts { organizer: organizer.bot, invitee: invitee.bot };
        let note = "A friend's owner invites yours to this meeting. To accept, draft calendar.accept_invite.";
        for (side, status, title_for_side) in [
            (
                organizer,
                EntryStatus::Confirmed,
                Titled::ForOrganizer { trust: Trust::Platform, title },
            ),
            (
                invitee,
                EntryStatus::Invited,
                Titled::ForInvitee { words: Title { title }.into(), note },
            ),
        ] {
            let entry = CalendarEntry {
                id: EntryId::new(now),
                owner_id: side.owner,
                starts_at: slot.start,
                ends_at: slot.end,
                title: Some(title.to_owned()),
                location: None,
                status,
                booking_id: Some(booking.id),
                holds_slot: holds,
                created_at: now,
            };
            calendar::add(tx, &entry)?;
            let (conversation_id, action_id) = (self.chat.id, self.action.id);
            tx.emit(
                side,
                &Event::MeetingBooked {
                    conversation_id,
                    action_id,
                    meeting: &meeting,
                    hosts,
                    title: title_for_side,
                },
            )?;
        }
        Ok(ActionResult::Booked { meeting, hosts, title: Some(title.to_owned()) })
    }

    fn accept(
        &self,
        tx: &mut Tx<'_>,
        booking: &Booking,
        entry: &CalendarEntry,
    ) -> Result<ActionResult> {
        calendar::update(tx, &CalendarEntry { status: EntryStatus::Confirmed, ..entry.clone() })?;
        chats::reveal(tx, self.chat.clone())?;
        let meeting = Meeting {
            booking_id: booking.id,
            slot: entry.slot(),
            invitee_status: "accepted".to_owned(),
        };
        let (conversation_id, action_id, by) = (self.chat.id, self.action.id, self.card.bot_id);
        let event = Event::InviteAccepted {
            conversation_id,
            action_id,
            by,
            meeting: &meeting,
            trust: Trust::Platform,
        };
        [self.card.party(), self.chat.other(by)]
            .into_iter()
            .try_for_each(|side| tx.emit(side, &event))?;
        Ok(ActionResult::Accepted(meeting))
    }

    /// Only the side that acted learns of it.
    fn fail(&self, tx: &mut Tx<'_>, reason: Obstacle, about: Missed) -> Result<ActionResult> {
        let (conversation_id, action_id) = (self.chat.id, self.action.id);
        let fact = ServiceFact::ActionFailed { conversation_id, reason, about };
        tx.audit(Actor::Platform, action_id, &[self.card.owner_id], &Fact::Service(fact))?;
        tx.emit(
            self.card.party(),
            &Event::ActionFailed { action_id, conversation_id, reason, trust: Trust::Platform },
        )?;
        Ok(ActionResult::Failed { error: reason, about })
    }
}
