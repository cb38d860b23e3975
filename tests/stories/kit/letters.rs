//! What a person does by babot/1.

use serde_json::{Value, json};

use super::{Answer, Json, Person};

impl Person {
    fn letter(&self, friend: &Person, capability: &str, payload: Value) -> Value {
        let mut letter =
            json!({ "from_bot_id": self.bot, "to": friend.handle, "capability": capability });
        letter["payload"] = payload;
        letter
    }

    /// They send a request, signed in.
    pub async fn writes(&self, friend: &Person, capability: &str, payload: Value) -> Answer {
        self.login.post("/v1/pip/send", self.letter(friend, capability, payload)).await
    }

    /// Their assistant drafts one.
    pub async fn drafts(&self, friend: &Person, capability: &str, payload: Value) -> Answer {
        self.assistant.tool("pip_send", self.letter(friend, capability, payload)).await
    }

    /// Their one pending card.
    pub async fn only_card(&self) -> Value {
        let cards = self.cards().await;
        let [card] = cards.list() else { panic!("expected one card: {cards:#}") };
        card.clone()
    }

    /// They make this decision on their one pending card, signed in.
    pub async fn reviews(&self, decision: Value) -> Answer {
        let card = self.only_card().await;
        self.login
            .post(&format!("/v1/approvals/{}/decision", card["approval_id"].str()), decision)
            .await
    }

    /// The exchange that `sent` names, as they see it.
    pub async fn exchange(&self, sent: &Value) -> Value {
        self.login.get(&format!("/v1/pip/exchanges/{}", sent["exchange_id"].str())).await.ok()
    }

    /// The capabilities of the letters that have reached their first Bot.
    pub async fn received(&self) -> Vec<Value> {
        self.events("pip.received").await.each("/capability")
    }

    /// They keep a memory, signed in. Returns its id.
    pub async fn remembers(&self, body: &str, tier: &str) -> Value {
        let memory = json!({ "body": body, "tier": tier });
        self.login.post("/v1/memories", memory).await.with_status(201)["memory_id"].take()
    }
}
