//! An action as a chat and a card show it.

use serde_json::json;

use super::plan::Plan;
use crate::{
    ops::prelude::*,
    store::{BotAction, Conversation},
    wire::{
        calendar::{ActionKind, ActionResult, ActionStatus, Interval, Params},
        json::Fields,
        time::zone,
        untrusted::{Aside, Audience},
    },
};

#[derive(Serialize, JsonSchema)]
pub struct ActionView {
    action_id: ActionId,
    actor_bot: BotId,
    action_type: ActionKind,
    /// The reader's own as drafted. Of the peer's, only what was done.
    params: Params,
    status: ActionStatus,
    result: Option<ActionResult>,
    #[serde(flatten)]
    aside: Aside,
}

impl ActionView {
    /// The newest 100 that `own` may see in `chat`, oldest first.
    pub fn load_all(
        db: &mut Db,
        cx: &Scope,
        chat: ConversationId,
        own: BotId,
    ) -> Result<Vec<Self>> {
        Ok(db
            .actions_for(chat, own, 100)?
            .into_iter()
            .rev()
            .map(|action| Self::new(cx, action, own))
            .collect())
    }

    fn new(cx: &Scope, action: BotAction, own: BotId) -> Self {
        let (
            BotAction { id: action_id, actor_bot, kind, mut params, status, mut result, .. },
            mut aside,
        ) = (action, Aside::default());
        if actor_bot != own {
            let done = match &mut result {
                Some(ActionResult::Booked { meeting, hosts, title }) => {
                    let audience =
                        cx.caller.as_bot().map_or(cx.caller.audience(), |_| Audience::Model);
                    *title = aside.pass(audience, "title", title.take());
                    json!({ "title": title, "start": meeting.slot.start, "end": meeting.slot.end, "attendees": [hosts.invitee] })
                }
                Some(ActionResult::Accepted(meeting)) => {
                    json!({ "booking_id": meeting.booking_id })
                }
                Some(ActionResult::Failed { .. }) | None => Fields::new().into(),
            };
            params = Params(done.as_object().cloned().unwrap_or_default());
        }
        Self { action_id, actor_bot, action_type: kind, params, status, result, aside }
    }
}

/// The meeting that an action would accept.
#[derive(Serialize, JsonSchema)]
pub struct Invitation {
    #[serde(flatten)]
    slot: Interval,
    title: Option<String>,
    #[serde(flatten)]
    aside: Aside,
}

impl Invitation {
    pub fn load(
        db: &mut Db,
        cx: &Scope,
        action: &BotAction,
        chat: &Conversation,
    ) -> Result<Option<Self>> {
        let Plan::Accept(Some(id)) =
            Plan::read(action.kind, &action.params, chat, action.actor_bot)?
        else {
            return Ok(None);
        };
        Ok(db.entry_for(id, cx.caller.owner)?.map(|entry| {
            let (slot, mut aside) = (entry.slot(), Aside::default());
            Self { slot, title: aside.pass(cx.caller.audience(), "title", entry.title), aside }
        }))
    }
}

/// What an action would do, in a sentence with no peer's words. Times are in its owner's zone.
pub fn summary(
    db: &mut Db,
    action: &BotAction,
    chat: &Conversation,
    owner: OwnerId,
) -> Result<String> {
    let (peer, zone) =
        (db.get(chat.other(action.actor_bot).bot)?.handle, zone(&db.get(owner)?.timezone)?);
    let when = |slot: Interval| {
        format!(
            "{} for {} minutes",
            slot.start.for_people(&zone),
            slot.end.since(slot.start).as_secs() / 60
        )
    };
    Ok(match Plan::read(action.kind, &action.params, chat, action.actor_bot)? {
        Plan::Book { slot, title } => {
            let title = title
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .replace(char::is_control, " ");
            format!("Book a meeting with {peer} on {}: {title}", when(slot))
        }
        Plan::Accept(id) => match id.map(|id| db.entry_for(id, owner)).transpose()?.flatten() {
            Some(entry) => format!("Accept the invitation of {peer} on {}", when(entry.slot())),
            None => format!("Accept an invitation of {peer}"),
        },
    })
}
