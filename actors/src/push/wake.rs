//! The body of a push. It is built from ids, handles, statuses and counts, and from nothing else.

use serde::{Deserialize, Serialize};

use crate::{
    policy::{limits::DAY, webhook::Target},
    services::Services,
    store::{Push, Tx},
    wire::{
        error::Result,
        event::EventKind,
        id::{ApprovalId, ConversationId, EventId, PushId, RoomId},
        item::Item,
        line::Marks,
        name::Handle,
        push::{Counts, PushKind, PushStatus},
        status::CardKind,
        time::Timestamp,
        views::NamedBot,
    },
};

pub(super) const MOST_ITEMS: u32 = 10;

#[derive(Serialize)]
struct Wake<'a> {
    #[serde(rename = "type")]
    kind: &'static str,
    delivery_id: PushId,
    test: bool,
    bot: NamedBot,
    event_count: i64,
    counts: &'a Counts,
    items: &'a [Gist],
    /// How many events are not among the items.
    more: i64,
    note: &'static str,
    server: &'a str,
    sent_at: Timestamp,
}

/// What a push says of one event.
#[derive(Debug, Serialize)]
pub struct Gist {
    event_id: String,
    #[serde(rename = "type")]
    kind: &'static str,
    at: Timestamp,
    summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    conversation_id: Option<ConversationId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    room_id: Option<RoomId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    approval: Option<WaitingCard>,
    /// Only of a line in a room, where a mention can name nobody but a member.
    #[serde(flatten)]
    marks: Option<Marks>,
}

#[derive(Debug, Serialize, Deserialize)]
struct WaitingCard {
    approval_id: ApprovalId,
    kind: CardKind,
    pending_count: i64,
    expires_at: Timestamp,
}

/// The only fields of an event that are read.
#[derive(Deserialize)]
struct Skimmed {
    event_id: String,
    created_at: Timestamp,
    conversation_id: Option<ConversationId>,
    room_id: Option<RoomId>,
    #[serde(alias = "member")]
    from: Option<Named>,
    #[serde(alias = "decision")]
    status: Option<String>,
}

#[derive(Deserialize)]
struct Named {
    handle: Handle,
}

impl Gist {
    pub(super) fn of(item: &Item) -> Result<Self> {
        let Skimmed { event_id, created_at: at, conversation_id, room_id, from, status } =
            serde_json::from_str(&item.json)?;
        let parts = [
            Some(item.kind.to_string()),
            from.map(|from| format!("from {}", from.handle)),
            status.map(|status| format!("({status})")),
        ];
        let approval = (item.kind == EventKind::ApprovalCreated)
            .then(|| serde_json::from_str(&item.json))
            .transpose()?;
        let marks = (item.kind == EventKind::RoomMessage)
            .then(|| serde_json::from_str(&item.json))
            .transpose()?;
        let summary = parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Ok(Self {
            event_id,
            kind: item.kind.as_str(),
            at,
            summary,
            conversation_id,
            room_id,
            approval,
            marks,
        })
    }

    /// The one item of a test. It is in no queue.
    pub fn test(at: Timestamp) -> Self {
        let (event_id, summary) =
            (EventId::new(at).to_string(), "A test of this webhook.".to_owned());
        Self {
            event_id,
            kind: "webhook.test",
            at,
            summary,
            conversation_id: None,
            room_id: None,
            approval: None,
            marks: None,
        }
    }

    pub(super) fn at(&self) -> Timestamp {
        self.at
    }

    pub fn counts(&self) -> Counts {
        Counts([(self.kind.to_owned(), 1)].into())
    }
}

/// Gives a stored push its body and its share of the cap. From then on it is being sent.
pub fn launch(
    tx: &mut Tx<'_>,
    services: &Services,
    push: Push,
    target: &Target,
    items: &[Gist],
) -> Result<()> {
    let (now, event_count) = (tx.now(), push.event_types.total());
    let wake = Wake {
        kind: "botsocial.wake",
        delivery_id: push.id,
        test: push.kind == PushKind::Test,
        bot: tx.get(push.bot_id)?.named(),
        event_count,
        counts: &push.event_types,
        items,
        more: event_count - i64::try_from(items.len()).unwrap_or(event_count),
        note: "Something is new for this Bot. Fetch it with list_inbox or GET /v1/events.",
        server: services.push.server.as_ref().unwrap_or(&target.server),
        sent_at: now,
    };
    let (body, first_event) =
        (Some(serde_json::to_string(&wake)?), items.first().map(|item| item.event_id.clone()));
    tx.prune_pushes(push.bot_id, now - DAY * services.limits.event_retention_days.get())?;
    tx.update(&Push {
        status: PushStatus::Sending,
        counted_at: Some(now),
        body,
        first_event,
        ..push
    })
}
