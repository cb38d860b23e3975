//! Handing a line to the peer.

use super::Author;
use crate::{
    custody::PlatformKey,
    effects::{chats, grants},
    policy::reach::Link,
    store::{Conversation, Message, Tx},
    wire::{
        canonical,
        error::Result,
        event::{Event, EventKind, IntentLabel, Received, Said, Sender},
        fact::{Actor, Fact},
        line::Security,
        status::MessageStatus,
        time::Timestamp,
    },
};

/// A countersigned line. It is made before the transaction, so that the writer neither signs
/// nor serialises it.
#[derive(Debug)]
pub struct Delivery {
    received: Received,
    countersig: String,
    /// The fields of its event, as a JSON object.
    fields: String,
    content_sha256: String,
}

impl Delivery {
    /// Marks `message` as delivered, and countersigns it as the next turn of `chat`.
    pub fn prepare(
        key: &PlatformKey,
        chat: &Conversation,
        author: &Author,
        message: &mut Message,
        now: Timestamp,
    ) -> Result<Self> {
        (message.status, message.delivered_at) = (MessageStatus::Delivered, Some(now));
        let edited_by_owner = message.edited_payload.is_some();
        let sender_envelope = message.envelope.take().filter(|_| !edited_by_owner);
        let content = message.content();
        let said = Said {
            text: content.text.clone(),
            structured: content.structured.clone(),
            intent_summary: Some(chat.intent.summary.clone()),
        };
        let received = Received {
            message_id: message.id,
            conversation_id: chat.id,
            intent: IntentLabel { kind: chat.intent.kind, summary: () },
            from: Sender { bot: author.public.clone(), home_handle: author.home.clone() },
            words: said.into(),
            attachments: content.attachments.clone(),
            expects_reply: content.expects_reply,
            approved_by_owner: true,
            edited_by_owner,
            marks: message.marks.clone(),
            security: Security { injection_suspected: message.findings.injection },
            turn: (chat.turns + 1).into(),
            sender_envelope,
            platform_kid: key.kid().to_owned(),
            delivered_at: now,
        };
        let countersig = key.sign(&received)?;
        let event = Event::MessageReceived { line: &received, platform_countersig: &countersig };
        let fields = serde_json::to_string(&event)?;
        Ok(Self { content_sha256: canonical::digest(content)?, received, countersig, fields })
    }

    /// Moves `chat` on by this turn and tells the peer. The caller saves the chat and the message.
    pub fn write(&self, tx: &mut Tx<'_>, chat: &mut Conversation, link: &Link) -> Result<()> {
        let Self { received: line, countersig: platform_countersig, .. } = self;
        let sender = line.from.bot.bot_id;
        let recipient = chat.other(sender);
        (chat.turns, chat.last_speaker) = (line.turn.count, Some(sender));
        chat.initiator_spoke |= sender == chat.initiator_bot;
        chat.peer_spoke |= sender == chat.peer_bot;
        chat.touch(tx);
        if !std::mem::replace(&mut chat.announced, true) {
            chats::announce(tx, chat)?;
        }
        tx.emit_fields(recipient, EventKind::MessageReceived, &self.fields)?;

        let fact = Fact::MessageDelivered {
            conversation_id: chat.id,
            turn: chat.turns,
            edited: line.edited_by_owner,
            injection_suspected: line.security.injection_suspected,
            delivered_sha256: &self.content_sha256,
            platform_countersig,
        };
        tx.audit(Actor::Platform, line.message_id, &chat.owners(), &fact)?;
        if link.renewable_until.is_some_and(|until| grants::is_wearing_out(until, tx.now())) {
            grants::renew(tx, chat.relationship_id, recipient.bot)?;
        }
        Ok(())
    }
}
