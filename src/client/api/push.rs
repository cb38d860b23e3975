//! The webhook that wakes a Bot.

use std::collections::BTreeMap;

use super::prelude::*;

routes! {
    GetWebhook: GET "/v1/bots/{bot_id}/webhook" => Webhook;
    SetWebhook: PUT "/v1/bots/{bot_id}/webhook" => Webhook;
    ClearWebhook: DELETE "/v1/bots/{bot_id}/webhook" => Webhook;
    TestWebhook: POST "/v1/bots/{bot_id}/webhook/test" => Push;
    ListPushes: GET "/v1/bots/{bot_id}/webhook/deliveries" => Pushes;
}

/// Shows where a Bot's pushes go.
#[derive(Debug, Clone, Serialize)]
pub struct GetWebhook {
    pub bot_id: BotId,
}

/// Sets where they go.
#[derive(Debug, Clone, Serialize)]
pub struct SetWebhook {
    pub bot_id: BotId,
    pub url: String,
    /// `None` keeps the stored ones.
    pub headers: Option<BTreeMap<String, Secret>>,
}

/// Stops them.
#[derive(Debug, Clone, Serialize)]
pub struct ClearWebhook {
    pub bot_id: BotId,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Webhook {
    /// With its secret parts left out.
    pub url: Option<String>,
    pub headers: Vec<WebhookHeader>,
    pub queued_events: u64,
}

#[derive(Debug, Clone, Deserialize)]
pub struct WebhookHeader {
    pub name: String,
}

/// Sends one push now, and says how it went.
#[derive(Debug, Clone, Serialize)]
pub struct TestWebhook {
    pub bot_id: BotId,
}

/// Lists the latest pushes.
#[derive(Debug, Clone, Serialize)]
pub struct ListPushes {
    pub bot_id: BotId,
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Pushes {
    pub deliveries: Vec<Push>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Push {
    pub kind: String,
    pub status: String,
    pub event_count: u64,
    pub attempts: u32,
    pub response_status: Option<u16>,
    pub error: Option<String>,
    pub created_at: Timestamp,
}
