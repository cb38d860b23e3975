//! What waits for the Bot or its owner.

use serde::Serialize;

use super::{
    events,
    prelude::*,
    requests::{self, Requests},
    transcripts::{self, live_chats},
};
use crate::client::{
    ChatStatus, IntentKind, Kept,
    api::{Card, Chat, Message, Relationship},
};

/// How many of the chats that want an answer are listed.
const MOST_CHATS: usize = 20;

#[derive(Debug, Serialize)]
struct Pending {
    new_events: usize,
    /// `None` unless the owner is signed in.
    owner_approvals: Option<Vec<Kept<Card>>>,
    incoming_requests: Vec<Kept<Relationship>>,
    need_reply: Vec<Waiting>,
    paused: Vec<Outline>,
    open_conversations: usize,
}

#[derive(Debug, Serialize)]
struct Outline {
    conversation_id: ConversationId,
    intent: IntentKind,
    peer: Handle,
    status: ChatStatus,
    turn: api::Turn,
}

#[derive(Debug, Serialize)]
struct Waiting {
    #[serde(flatten)]
    chat: Outline,
    last: Kept<Message>,
}

impl Outline {
    fn of(cx: &Session, chat: &Chat) -> Self {
        let &Chat { conversation_id, status, turn, .. } = chat;
        let (intent, peer) = (chat.intent.kind, chat.other(cx.me.bot_id).handle.clone());
        Self { conversation_id, intent, peer, status, turn }
    }
}

impl Waiting {
    /// `chat`, if its last line is the peer's and wants an answer that has not been drafted.
    fn find(cx: &Session, chat: &Chat) -> Option<Self> {
        let last = chat.last_line.clone().filter(|_| chat.status == ChatStatus::Open)?;
        let is_asked = matches!(*last, Message::Inbound { expects_reply: true, .. });
        is_asked.then(|| Self { chat: Outline::of(cx, chat), last })
    }
}

pub async fn show(cx: &Session) -> Result<()> {
    let new_events = events::after(cx, cx.me.cursor).await?.events.len();
    let (json, text) = load(cx, &cx.zone().await, new_events).await?;
    cx.output.print(&json, &text)
}

/// What waits, as JSON and as text.
pub async fn load(cx: &Session, zone: &Zone, new_events: usize) -> Result<(Value, Text)> {
    let cards = cx.if_owner(&api::ListApprovals::default()).await?;
    let (open, paused): (Vec<_>, Vec<_>) =
        live_chats(cx, None).await?.into_iter().partition(Chat::is_open);

    let pending = Pending {
        new_events,
        owner_approvals: cards.map(|cards| cards.into_inner().approvals),
        incoming_requests: Requests::load(cx).await?.incoming,
        need_reply: open
            .iter()
            .filter_map(|chat| Waiting::find(cx, chat))
            .take(MOST_CHATS)
            .collect(),
        paused: paused.iter().map(|chat| Outline::of(cx, chat)).collect(),
        open_conversations: open.len(),
    };

    let mut text = Text::of(format_args!("New events: {new_events}. Open chats: {}.", open.len()));
    for card in pending.owner_approvals.iter().flatten() {
        text.heading(format_args!("{} waits for the owner", card.approval_id)).quote(&card.summary);
    }
    let drafts = open.iter().filter(|chat| {
        pending.owner_approvals.is_none() && chat.status == ChatStatus::AwaitingApproval
    });
    for chat in drafts {
        text.heading(format_args!(
            "A draft in {} waits for the owner at {}",
            chat.conversation_id,
            cx.console()
        ));
    }
    for request in &pending.incoming_requests {
        requests::describe(&mut text, request);
    }
    for Waiting { chat, last } in &pending.need_reply {
        text.heading(format_args!("{} waits for a reply", chat.conversation_id));
        transcripts::describe(&mut text, zone, &chat.peer, last);
    }
    for Outline { conversation_id, peer, .. } in &pending.paused {
        text.heading(format_args!(
            "{conversation_id} with {peer} is paused until an owner resumes it"
        ));
    }
    Ok((json!(pending), text))
}
