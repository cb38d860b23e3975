use serde_json::Value;

use super::view::Opened;
use crate::{
    conversation::current_thread,
    effects::{
        chats::{self, Opening},
        denials::Attempted,
    },
    ops::prelude::*,
    policy::{
        capabilities,
        limits::DAY,
        reach::{self, Denial},
        screen::Screen,
    },
    store::Party,
    wire::{
        envelope::EnvelopeType,
        fact::Particulars,
        input::{Object, Text},
        intent::{Intent, IntentKind},
        line,
        views::Action,
        words,
    },
};

/// Opens a chat with a friend's Bot. The friend learns its type at once, and the intent's text
/// with the first line that the owner lets out.
#[derive(Deserialize, JsonSchema)]
pub struct CreateConversation {
    #[serde(rename = "type")]
    _kind: Option<ChatKind>,
    peer_bot_id: BotId,
    intent: Option<Object<StatedIntent>>,
}

words! {
    /// The only kind of chat.
    ChatKind { Direct = "direct", }
}

/// What a chat is for.
#[derive(Default, Deserialize, JsonSchema)]
pub struct StatedIntent {
    /// `general_chat` or `schedule_meeting`.
    #[serde(rename = "type")]
    kind: Option<String>,
    summary: Option<Text<0, 1000>>,
    params: Option<Value>,
    /// Narrows what the type allows.
    allowed_capabilities: Option<Vec<String>>,
    success_criteria: Option<Value>,
    /// Within 30 days, and in 72 hours by default.
    expires_at: Option<String>,
}

impl StatedIntent {
    /// The intent, or `None` if its type is missing or unknown.
    fn intent(&self) -> Result<Option<Intent>> {
        let Some(kind) = self.kind.as_deref().and_then(|kind| kind.parse::<IntentKind>().ok())
        else {
            return Ok(None);
        };
        line::check_size("intent.params", &(&self.params, &self.success_criteria))?;
        let wanted = self.allowed_capabilities.as_deref();
        let allowed = capabilities::allowed_in(kind);
        let allowed = allowed.iter().filter(|known| {
            wanted.is_none_or(|names| names.iter().any(|name| name == known.as_str()))
        });
        let plain = Intent::plain(kind, allowed.collect());
        Ok(Some(Intent {
            summary: self.summary.clone().map_or_default(Into::into),
            params: self.params.clone().unwrap_or(plain.params),
            success_criteria: self.success_criteria.clone().unwrap_or_default(),
            ..plain
        }))
    }

    fn expiry(&self, now: Timestamp) -> Result<Timestamp> {
        let invalid = |advice| Code::InvalidTime.because(format!("intent.expires_at: {advice}"));
        let expiry = self
            .expires_at
            .as_deref()
            .map_or(Ok(now + chats::LIFETIME), str::parse)
            .map_err(invalid)?;
        if expiry <= now || expiry > now + DAY * 30 {
            return Err(invalid("give a time within the next 30 days"));
        }
        Ok(expiry)
    }
}

impl Operation for CreateConversation {
    const SPEC: Spec = Spec::named("create_conversation")
        .post("/v1/conversations", 201)
        .only_signed(EnvelopeType::ConversationCreate);
    type Context = Call;
    type Output = Opened;

    async fn run(self, cx: &Call) -> Result<Opened> {
        let (bot, envelope) = cx.signer()?;
        let (sender, envelope) = (Party { bot, owner: cx.caller.owner }, envelope.clone());
        let stated = self.intent.map_or_default(|Object(stated)| stated);
        let (intent, expires_at) = (stated.intent()?, stated.expiry(cx.now())?);
        // What is only flagged shows on the card of the first line.
        let blocked = intent.as_ref().and_then(|intent| Screen::default().intent(intent).err());

        cx.commit(move |tx, cx| {
            let peer = tx.find(self.peer_bot_id)?;
            let peer =
                peer.ok_or_else(|| Code::BotNotFound.because("peer_bot_id: no Bot has that id"))?;
            envelope.check_recipient(peer.id, &peer.handle)?;
            let action = Action::ConversationCreate;
            let attempted =
                Attempted { action, actor: cx.actor, sender, recipient: peer.id, chat: None };
            let Some(friendship) = tx.friendship(bot, peer.id)? else {
                return attempted.deny(tx, Denial::NoRelationship);
            };
            reach::check_live(peer.status)?;
            let Some(intent) = intent.clone() else {
                attempted.record(tx, "intent.unsupported", Particulars::None {})?;
                let advice = "intent.type: expected general_chat or schedule_meeting";
                return Err(tx.keep(Code::IntentScopeViolation.because(advice)));
            };
            let now = tx.now();
            if let Err(denial) = tx.link(friendship.id, bot, peer.id)?.covers(false, now) {
                return attempted.deny(tx, denial);
            }
            // A Bot may not escape a pause by opening another chat.
            current_thread(tx, friendship.id, bot, false, now)?;
            if let Some(blocked) = &blocked {
                return attempted.block(tx, "intent", blocked);
            }

            let opening = Opening {
                relationship_id: friendship.id,
                room: None,
                initiator: sender,
                peer: peer.party(),
                intent,
            };
            let mut chat = opening.chat(ConversationId::new(now), now, expires_at);
            chat.announced = true;
            chats::open(tx, cx.limits(), &mut chat, cx.actor, &envelope)?;
            chats::announce(tx, &chat)?;
            Opened::load(tx, cx, &chat)
        })
        .await
    }
}
