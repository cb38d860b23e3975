//! The write of a line that has passed every check: onto a card, or straight to the peer.

use std::sync::Arc;

use super::{Post, Thread, confirm, state::State};
use crate::{
    effects::{attachments, cards, cards::Verdict, chats, denials::ruling},
    outbound::{Delivery, Line, Sent},
    policy::{
        holds,
        reach::{Link, Tie},
    },
    services::Services,
    store::{Card, Conversation, Message, Tx},
    wire::{
        card::CardSubject,
        error::{Error, Result},
        event::DecisionDetail,
        fact::{Fact, Particulars},
        id::MessageId,
        line::Findings,
        status::MessageStatus,
        views::{Action, Drafted, Ruling},
    },
};

/// A line with all that its transaction needs.
pub(super) struct Accepted {
    services: Arc<Services>,
    line: Line,
    thread: Thread,
    chat: Conversation,
    stored: bool,
    link: Link,
    message: Message,
    card: Card,
    /// Present if auto-approve lets the line leave now.
    delivery: Option<Delivery>,
}

impl Accepted {
    pub fn new(
        post: Post,
        findings: Findings,
        state: &mut State,
        services: &Arc<Services>,
    ) -> Result<Self> {
        let Post { line, thread, .. } = post;
        let (sender, now) = (line.author.party, line.drafted_at);
        let (chat, link) = (state.chat.clone(), state.sides(sender.bot).0.link.clone());
        let id = MessageId::new(now);
        let patience = holds::patience(chat.intent.kind);
        let card = cards::draw(
            sender,
            CardSubject::Message(id),
            Some(chat.id),
            findings.clone(),
            patience,
            now,
        );
        let mut message = Message {
            id,
            seq: 0,
            conversation_id: chat.id,
            sender_bot: sender.bot,
            approval_id: card.id,
            status: MessageStatus::PendingApproval,
            payload: line.payload.clone(),
            edited_payload: None,
            envelope: line.shows_envelope.then(|| line.envelope.clone()),
            marks: line.marks.clone(),
            findings,
            created_at: now,
            delivered_at: None,
            reported: false,
        };
        // A seat is consent only to lines that name its room.
        let is_allowed =
            link.auto_approve && (link.tie == Some(Tie::Room)) == line.ground.room().is_some();
        let delivery = (is_allowed && holds::is_clean(&message.findings))
            .then(|| {
                Delivery::prepare(&services.platform_key, &chat, &line.author, &mut message, now)
            })
            .transpose()?;
        let (services, stored) = (services.clone(), state.stored);
        Ok(Self { services, line, thread, chat, stored, link, message, card, delivery })
    }

    pub fn apply(&self, tx: &mut Tx<'_>) -> Result<(Conversation, Sent)> {
        let Self { line, message, .. } = self;
        line.authority.exercise(tx, |tx| {
            self.confirm(tx)?;
            let mut chat = self.chat.clone();
            if !self.stored {
                chats::open(tx, &self.services.limits, &mut chat, line.actor, &line.envelope)?;
            }
            let seq = tx.next_seq();
            tx.add_message(&Message { seq, ..message.clone() })?;
            attachments::bind(tx, message)?;
            self.audit(tx)?;
            if let Some(delivery) = &self.delivery {
                delivery.write(tx, &mut chat, &self.link)?;
                let verdict = if self.tie() == Tie::Room {
                    Verdict::ROOM_CONTEXT
                } else {
                    Verdict::AUTOMATIC
                };
                cards::wave_through(
                    tx,
                    self.card.clone(),
                    &verdict,
                    Some(DecisionDetail::DeliveredPayload(&message.payload)),
                )?;
            } else {
                chat.revision += 1;
                cards::raise(tx, self.card.clone())?;
            }
            tx.save_progress(&chat)?;

            let sent = self.answer();
            line.claim.iter().try_for_each(|claim| claim.record(tx, &sent))?;
            Ok((chat, sent))
        })
    }

    /// Checks again all that another entity, or time, can have taken away.
    fn confirm(&self, tx: &mut Tx<'_>) -> Result<()> {
        let (author, now) = (&self.line.author, tx.now());
        let in_time = self.chat.expires_at > now && self.link.covers(true, now).is_ok();
        if !in_time || tx.owner_version(author.party.owner)? != author.version {
            return Err(Error::stale());
        }
        confirm(tx, &self.chat, author.party.bot, &self.link)?;
        self.thread.confirm(tx, &self.chat, &self.line, self.stored)
    }

    /// Only the sender's owner can read of a draft.
    fn audit(&self, tx: &mut Tx<'_>) -> Result<()> {
        let Self { line, message, .. } = self;
        let readers = [line.author.party.owner];
        let reasons = holds::reasons(&message.findings);
        let decision = ruling(
            Action::MessageDraft,
            Ruling::RequireApproval,
            &reasons,
            Particulars::Line { message_id: message.id },
        );
        tx.audit(line.actor, message.conversation_id, &readers, &decision)?;
        let drafted = Fact::MessageDrafted {
            conversation_id: message.conversation_id,
            envelope_id: &line.envelope.id,
            payload_sha256: &line.envelope.payload_sha256,
            sig: line.envelope.signature(),
            risk_flags: &message.findings.flagged,
            approval_id: message.approval_id,
            typed_by_owner: message.marks.typed_by_owner,
        };
        tx.audit(line.actor, message.id, &readers, &drafted)
    }

    fn tie(&self) -> Tie {
        self.link.tie.unwrap_or(Tie::Friendship)
    }

    fn answer(&self) -> Sent {
        let room_id = self.line.ground.room();
        let (message, auto_approved) = (&self.message, self.delivery.is_some());
        Sent {
            conversation_id: message.conversation_id,
            typed_by_owner: message.marks.typed_by_owner,
            room_id: room_id.cloned(),
            message: Drafted {
                room_id: room_id.cloned(),
                message_id: message.id,
                status: message.status,
                approval_id: message.approval_id,
                auto_approved,
                marks: message.marks.clone(),
                policy: if auto_approved {
                    holds::auto_approved(self.tie())
                } else {
                    holds::held(&message.findings)
                },
            },
        }
    }
}
