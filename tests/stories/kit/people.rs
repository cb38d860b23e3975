//! An owner with their first Bot.

use serde_json::{Value, json};

use super::{Caller, Json, OWN_PASSWORD, PASSWORD, answer::Answer};

#[derive(Clone)]
pub struct Person {
    pub owner_id: String,
    /// The id of their first Bot, whose key the server holds.
    pub bot: String,
    /// Its handle, with the `@`.
    pub handle: String,
    /// The person, signed in.
    pub login: Caller,
    /// The connector that onboarding gave.
    pub assistant: Caller,
}

impl Person {
    pub async fn onboard(anyone: &Caller, route: &str, name: &str) -> Self {
        let account = json!({ "username": name, "password": PASSWORD, "display_name": name });
        let done = anyone.post(route, account.clone()).await.with_status(201);
        let login = anyone.post("/v1/auth/login", account).await.ok();
        Self {
            owner_id: done["owner_id"].str().to_owned(),
            bot: done["bot"]["bot_id"].str().to_owned(),
            handle: done["bot"]["handle"].str().to_owned(),
            login: anyone.holding(&login["owner_token"]),
            assistant: anyone.holding(&done["connector"]["token"]),
        }
    }

    /// The code of a new invite for their first Bot.
    pub async fn invite(&self) -> String {
        self.login.post("/v1/invites", json!({ "bot_id": self.bot })).await.ok()["code"]
            .str()
            .to_owned()
    }

    /// Joins an invite with their first Bot, and returns the relationship's id.
    pub async fn joins(&self, code: &str) -> String {
        let joined = self
            .login
            .post(&format!("/v1/invites/{code}/join"), json!({ "from_bot_id": self.bot }))
            .await;
        joined.ok()["relationship_id"].str().to_owned()
    }

    /// They choose [`OWN_PASSWORD`], and get recovery codes. Returns the first.
    pub async fn chooses_password(&self) -> Value {
        let change = json!({ "current_password": PASSWORD, "new_password": OWN_PASSWORD });
        self.login.post("/v1/me/password", change).await.ok()["recovery_codes"][0].take()
    }

    pub async fn auto_approves(&self, relationship: &str) {
        let path = format!("/v1/relationships/{relationship}/settings");
        self.login.rest("PUT", &path, json!({ "auto_approve_chat": true })).await.ok();
    }

    /// Their assistant drafts a line to a friend.
    pub async fn says(&self, friend: &Person, text: &str) -> Answer {
        self.assistant
            .tool(
                "send_as_member",
                json!({ "from_bot_id": self.bot, "to": friend.handle, "text": text }),
            )
            .await
    }

    /// They decide, signed in, on the card that `held` names at its top or in its `message`.
    pub async fn decides(&self, held: &Value, decision: &str) -> Answer {
        let card = held.get("approval_id").unwrap_or(&held["message"]["approval_id"]).str();
        self.login
            .post(&format!("/v1/approvals/{card}/decision"), json!({ "decision": decision }))
            .await
    }

    /// Drafts a line and approves it. Returns the answer to the draft.
    pub async fn tells(&self, friend: &Person, text: &str) -> Value {
        let held = self.says(friend, text).await.ok();
        self.decides(&held, "approved").await.ok();
        held
    }

    /// Their pending cards, as an array.
    pub async fn cards(&self) -> Value {
        self.login.get("/v1/approvals").await.ok()["approvals"].take()
    }

    /// All the events of this type for their first Bot, as an array.
    pub async fn events(&self, kind: &str) -> Value {
        self.events_of(&self.bot, kind).await
    }

    /// All the events of this type for one of their Bots, as an array.
    pub async fn events_of(&self, bot: &str, kind: &str) -> Value {
        let (mut found, mut since) = (Vec::new(), json!(0));
        loop {
            let page = self
                .login
                .get(&format!("/v1/events?bot_id={bot}&since={since}&limit=500"))
                .await
                .ok();
            if page["events"].list().is_empty() {
                return found.into();
            }
            found.extend(
                page["events"].list().iter().filter(|event| event["event_type"] == kind).cloned(),
            );
            since = page["next_cursor"].clone();
        }
    }

    /// The texts that their first Bot has received.
    pub async fn heard(&self) -> Vec<Value> {
        self.events("message.received").await.each("/untrusted_content/text")
    }

    /// Their audit records with this action, as an array. The chain must be whole.
    pub async fn audited(&self, action: &str) -> Value {
        let audit = self.login.get("/v1/audit-events?limit=10000").await.ok();
        assert_eq!(audit["chain"]["ok"], true);
        audit["events"].list().iter().filter(|record| record["action"] == action).cloned().collect()
    }
}
