//! A new line for a room: it is refused, held on a card, or delivered at once.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::RoomActor;
use crate::{
    access::{Authority, Claim},
    custody::PlatformKey,
    effects::cards::{self, Verdict},
    outbound::{self, Author, Broadcast, Wording},
    policy::{holds, limits::DAY, limits::Limits, loops::Trace, pace, voice::Voice},
    runtime::directory::{Answer, Request},
    store::{Card, RoomLine, Seat, Tx},
    wire::{
        card::CardSubject,
        error::{Code, Error, Result},
        fact::{Actor, Fact},
        id::{ApprovalId, RoomLineId, Seq},
        line::{Findings, HoldReason, Marks},
        room::Member,
        room_fact::RoomFact,
        status::MessageStatus,
        time::Timestamp,
    },
};

/// Asks a room to take a line that has passed the screen.
#[derive(Debug, Serialize, Deserialize)]
pub struct Post {
    pub author: Arc<Author>,
    pub authority: Authority,
    pub claim: Option<Claim>,
    pub seat: Seat,
    pub text: String,
    pub marks: Marks,
    pub findings: Findings,
    pub trace: Trace,
    /// Whether the Bot's hourly budget had room for it.
    pub within_budget: bool,
}

/// What became of a line for a room.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Posted {
    message_id: RoomLineId,
    /// `pending_approval` or `delivered`.
    status: MessageStatus,
    approval_id: ApprovalId,
    #[serde(flatten)]
    fate: Fate,
    #[serde(flatten)]
    marks: Marks,
    from: Member,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Fate {
    Held { hold_reason: HoldReason },
    Delivered { event_cursor: Seq, auto_approved: bool },
}

impl Request<RoomActor> for Post {
    type Reply = Posted;

    async fn handle(self, room: &mut RoomActor) -> Result<Answer<Posted>> {
        let (services, trace) = (room.services.clone(), self.trace);
        let (limits, now) = (&services.limits, services.clock.now());
        let voice = room.voice_of(self.seat.bot_id, now).await?;
        if let Err(refusal) = self.check_pace(&voice.borrow(), limits, now) {
            return Ok(Answer::Later(Box::pin(async move {
                Claim::check_unanswered(self.claim, &services.store).await.and(Err(refusal))
            })));
        }

        let accepted = Accepted::new(self, &services.platform_key, now)?;
        voice.borrow_mut().push(trace, now);
        Ok(Answer::Later(Box::pin(async move {
            let outcome = services.store.commit(move |tx| accepted.apply(tx)).await;
            outcome.inspect_err(|_| voice.borrow_mut().take_back(trace, now))
        })))
    }
}

impl Post {
    fn check_pace(&self, voice: &Voice, limits: &Limits, now: Timestamp) -> Result<()> {
        pace::check(
            !voice.is_spent(limits.drafts_per_chat_per_minute, now),
            self.within_budget,
            limits,
        )?;
        if !self.marks.typed_by_owner && voice.loops_with(self.trace, now) {
            return Err(Code::LoopDetected
                .because("text: this Bot is repeating itself; say something new, or stop"));
        }
        Ok(())
    }
}

/// A line with all that its transaction needs.
struct Accepted {
    author: Arc<Author>,
    authority: Authority,
    claim: Option<Claim>,
    seat: Seat,
    draft: RoomLine,
    card: Card,
    /// Present if auto-approve lets the line leave now.
    broadcast: Option<Broadcast>,
}

impl Accepted {
    fn new(post: Post, key: &PlatformKey, now: Timestamp) -> Result<Self> {
        let Post { author, authority, claim, seat, text, marks, findings, .. } = post;
        let draft = RoomLine {
            id: RoomLineId::new(now),
            seq: 0,
            room_id: seat.room_id,
            seat: seat.seq,
            sender_bot: seat.bot_id,
            status: MessageStatus::PendingApproval,
            text,
            marks,
            event_seq: None,
            created_at: now,
        };
        let leaves = author.auto_approves_rooms && holds::is_clean(&findings);
        let broadcast = leaves
            .then(|| Broadcast::prepare(key, &seat, &draft, Wording::of(&draft, &findings)))
            .transpose()?;
        let card =
            cards::draw(seat.party(), CardSubject::RoomLine(draft.id), None, findings, DAY, now);
        let card = Card { room_id: Some(seat.room_id), ..card };
        Ok(Self { author, authority, claim, seat, draft, card, broadcast })
    }

    fn apply(&self, tx: &mut Tx<'_>) -> Result<Posted> {
        let Self { author, seat, card, .. } = self;
        self.authority.exercise(tx, |tx| {
            if tx.owner_version(seat.owner_id)? != author.version {
                return Err(Error::stale());
            }
            let room = outbound::confirm_seat(tx, seat, &self.draft.marks.mentions)?;

            let mut draft = RoomLine { seq: tx.next_seq(), ..self.draft.clone() };
            // Only the sender's owner can read of a draft.
            let drafted = RoomFact::MessageDrafted { room_id: room.id, approval_id: card.id };
            tx.audit(Actor::Bot(seat.bot_id), draft.id, &[seat.owner_id], &Fact::Room(drafted))?;
            let fate = if let Some(broadcast) = &self.broadcast {
                let event_cursor = broadcast.write(tx, &room, seat, &mut draft)?;
                cards::wave_through(tx, card.clone(), &Verdict::AUTOMATIC, None)?;
                Fate::Delivered { event_cursor, auto_approved: true }
            } else {
                cards::raise(tx, card.clone())?;
                Fate::Held { hold_reason: holds::reason_in_room(&card.findings) }
            };
            tx.insert(&draft)?;

            let RoomLine { id: message_id, status, marks, .. } = draft;
            let posted = Posted {
                message_id,
                status,
                approval_id: card.id,
                fate,
                marks,
                from: seat.member(),
            };
            self.claim.iter().try_for_each(|claim| claim.record(tx, &posted))?;
            Ok(posted)
        })
    }
}
