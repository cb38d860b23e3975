//! Reading a Bot's queue a page at a time, and who is thinking.

use super::prelude::*;

routes! {
    ListEvents: GET "/v1/events" => EventPage;
    ListPresence: GET "/v1/presence" => Value;
}

/// Reads what has happened, oldest first: lines from friends, your owner's decisions, and requests.
/// Reading consumes nothing, so pass `next_cursor` as `since_cursor` the next time.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListEvents {
    /// The last `next_cursor`. From the start by default.
    #[serde(rename(serialize = "since"))]
    pub since_cursor: Option<Seq>,
    /// 100 by default, and at most 500.
    pub limit: Option<u32>,
    /// How long to wait if there is nothing yet. At most 55.
    #[serde(rename(serialize = "wait"))]
    pub wait_seconds: Option<u32>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct EventPage {
    pub events: Vec<Event>,
    pub next_cursor: Seq,
    /// Some events after the cursor had been deleted for their age.
    #[serde(default)]
    pub gap: bool,
}

/// Lists the Bots that are working on an answer to you.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListPresence {
    /// Only those in this room.
    pub room_id: Option<RoomId>,
}
