//! Delivering a held line that its owner has approved.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ConversationActor, confirm, screen_intent};
use crate::{
    access::{Authority, Claim},
    effects::{
        attachments,
        cards::{self, Verdict},
    },
    outbound::{Author, Delivery, Wording},
    policy::{reach, screen::Screen},
    runtime::directory::{Answer, Request},
    store::Message,
    wire::{
        error::{Code, Error, Result},
        event::DecisionDetail,
        id::MessageId,
        input::Patch,
        json::Fields,
        line::{LineText, Marks, Payload},
        views::Decided,
    },
};

/// Asks a chat to deliver one of its held lines.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Release {
    pub message: MessageId,
    pub verdict: Verdict,
    pub edit: Option<Edit>,
    pub authority: Authority,
    pub claim: Option<Claim>,
}

/// The owner's version of a line. What it leaves out stays as drafted.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Edit {
    text: LineText,
    /// Null removes the draft's data.
    #[serde(default, skip_serializing_if = "Patch::is_kept")]
    structured: Patch<Fields>,
    expects_reply: Option<bool>,
    /// The files stay as drafted, so this may only be empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    attachments: Option<Vec<Fields>>,
}

impl Edit {
    /// The owner's version of a line for a room, which carries only text.
    pub fn for_room(self, draft: &Marks) -> Result<Wording> {
        let findings = Screen::default()
            .text(&self.text)
            .map_err(|blocked| blocked.refusal("edited_payload"))?;
        let marks = Marks { typed_by_owner: draft.typed_by_owner, mentions: Vec::new() };
        Ok(Wording {
            text: self.text.into(),
            marks,
            injection_suspected: findings.injection,
            edited_by_owner: true,
        })
    }

    /// The owner wrote these words, so only what may never leave is refused.
    fn apply(self, message: &mut Message) -> Result<()> {
        if self.attachments.is_some_and(|files| !files.is_empty()) {
            return Err(Error::invalid(
                "edited_payload.attachments",
                "leave it out: an edit keeps the files",
            ));
        }
        let draft = &message.payload;
        let mut structured = draft.structured.clone();
        self.structured.apply(&mut structured);
        let edited = Payload {
            attachments: draft.attachments.clone(),
            ..Payload::new(self.text, structured, self.expects_reply.or(Some(draft.expects_reply)))?
        };
        let findings = Screen::default().payload(&edited);
        message.findings.injection =
            findings.map_err(|blocked| blocked.refusal("edited_payload"))?.injection;
        // They described the text that the Bot wrote.
        message.marks.mentions.clear();
        message.findings.spans.clear();
        message.edited_payload = Some(edited);
        Ok(())
    }
}

impl Request<ConversationActor> for Release {
    type Reply = Decided;

    async fn handle(mut self, actor: &mut ConversationActor) -> Result<Answer<Decided>> {
        actor.state = None;
        let (services, id) = (&actor.services, self.message);
        let reader = services.clone();
        let read = services.store.read(move |db| {
            let message = db.get(id)?;
            let (chat, bot) = (db.get(message.conversation_id)?, db.get(message.sender_bot)?);
            let (link, card) = (db.link_in(&chat, bot.id)?, db.get(message.approval_id)?);
            let in_intent = screen_intent(db, &reader, &chat, bot.id)?;
            Ok((card, message, chat, link, Author::load(db, &bot)?, in_intent))
        });
        let (card, mut message, chat, link, author, in_intent) = read.await?;

        let now = services.clock.now();
        cards::check_pending(&card, now)?;
        // The end of a friendship cancels its cards, so only a room can have gone.
        link.tie.ok_or_else(|| Code::NoRelationship.because("the room grant is gone"))?;
        reach::check_live(link.sender)?;
        reach::check_live(link.recipient)?;
        reach::check_open(chat.status_at(now))?;
        // Whoever drafted this was allowed to; the grant only has to be there still.
        link.covers(true, now)?;
        if let Some(edit) = self.edit.take() {
            edit.apply(&mut message)?;
            // The intent's text leaves with the initiator's first line, edited or not.
            message.findings.injection |= matches!(in_intent, Some(Ok(found)) if found.injection);
        }
        let delivery =
            Delivery::prepare(&services.platform_key, &chat, &author, &mut message, now)?;

        let release = services.store.commit(move |tx| {
            self.authority.exercise(tx, |tx| {
                // Settling a card raises its chat's revision, so this also finds the card pending.
                confirm(tx, &chat, message.sender_bot, &link)?;
                if chat.expires_at <= tx.now() || link.covers(true, tx.now()).is_err() {
                    return Err(Error::stale());
                }
                let now = tx.now();
                attachments::check_deliverable(tx, &message, now)?;
                let mut chat = chat.clone();
                tx.update(&message)?;
                delivery.write(tx, &mut chat, &link)?;
                tx.save_progress(&chat)?;
                cards::decide(
                    tx,
                    card.clone(),
                    &self.verdict,
                    Some(DecisionDetail::DeliveredPayload(message.content())),
                )?;

                let decided =
                    Decided::new(card.id, self.verdict.decision, card.subject, message.status);
                self.claim.iter().try_for_each(|claim| claim.record(tx, &decided))?;
                Ok(decided)
            })
        });
        release.await.map(Answer::Now)
    }
}
