//! Calendars, and meetings between two owners.

use super::prelude::*;

routes! {
    QueryFreeBusy: POST "/v1/calendar/freebusy" signed(FreeBusyQuery) => FreeBusy;
    DraftAction: POST "/v1/conversations/{conversation_id}/actions" signed(ActionDraft) => Held;
    ListEntries: GET "/v1/calendar/entries" => Entries;
    AddEntry: POST "/v1/calendar/entries" => Done;
}

/// From one time to a later one. Each has its offset, as in `2027-01-05T09:30:00Z`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Interval {
    pub start: Timestamp,
    pub end: Timestamp,
}

/// Says when your owner, the friend or both are busy, and suggests times that suit them. It takes a
/// `schedule_meeting` conversation. On `capability_not_granted`, use `request_grant`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct QueryFreeBusy {
    pub conversation_id: ConversationId,
    /// `self`, the id of the friend's Bot, or both.
    pub subjects: Vec<String>,
    /// By default the intent's `params.window`.
    pub window: Option<Interval>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct FreeBusy {
    /// Under `self`, and under the id of the friend's Bot.
    pub results: std::collections::BTreeMap<String, Busy>,
    pub common_free_suggestions: Vec<Interval>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Busy {
    pub busy: Vec<Interval>,
    /// For a friend: what was looked at. Outside it, nothing is known.
    pub window: Option<Interval>,
}

/// Asks your owner to book a meeting, or to accept an invitation. Nothing happens until they approve.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct DraftAction {
    pub conversation_id: ConversationId,
    /// `calendar.book` or `calendar.accept_invite`.
    pub action_type: String,
    /// To book: `{title, start, end}`. To accept: `{booking_id}`.
    #[schemars(with = "Fields")]
    pub params: Value,
    /// Why, for your owner. The friend never sees it.
    pub justification: Option<String>,
}

impl DraftAction {
    /// Invites the friend in this chat to a meeting.
    pub fn book(conversation_id: ConversationId, slot: Interval, title: Option<&str>) -> Self {
        let mut params = serde_json::json!(slot);
        if let Some(title) = title {
            params["title"] = title.into();
        }
        Self { conversation_id, action_type: "calendar.book".into(), params, justification: None }
    }

    /// Accepts the invitation that came in this chat.
    pub fn accept_invite(conversation_id: ConversationId, booking_id: BookingId) -> Self {
        let (action_type, params) =
            ("calendar.accept_invite".into(), serde_json::json!({ "booking_id": booking_id }));
        Self { conversation_id, action_type, params, justification: None }
    }
}

/// Something that waits on a card for the Bot's owner.
#[derive(Debug, Clone, Deserialize)]
pub struct Held {
    pub approval_id: ApprovalId,
}

/// For an owner: lists their calendar by start.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ListEntries {
    pub from: Option<Timestamp>,
    pub to: Option<Timestamp>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Entries {
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    pub slot: Interval,
    pub title: Option<String>,
    pub location: Option<String>,
    pub status: String,
    /// For a meeting: the other owner's Bot.
    pub with: Option<Peer>,
    #[serde(default)]
    pub untrusted_content: Fields,
}

/// For an owner: marks a time as busy.
#[derive(Debug, Clone, Serialize)]
pub struct AddEntry {
    #[serde(flatten)]
    pub slot: Interval,
    pub title: Option<String>,
    pub location: Option<String>,
}
