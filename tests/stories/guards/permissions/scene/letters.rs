//! Making the exchanges, memories and access tokens that the rows of the table name.

use super::Side;
use crate::kit::*;

impl Side<'_> {
    pub(super) async fn add_memory_and_access(&mut self) {
        if self.needs(&["$memory"]) {
            self.keep("$memory", &self.person.remembers("Drinks green tea", "L1").await);
        }
        if self.needs(&["$access"]) {
            let path = format!("/v1/bots/{}/access-tokens", self.person.bot);
            let token = self.post(&path, json!({ "label": "Blog", "tools": ["recall"] })).await;
            self.keep("$access", &token["token_id"]);
        }
    }

    pub(super) async fn add_letters_to(&mut self, friend: &Person) {
        self.ids.insert("$pen_pal", friend.handle.clone());
        if self.needs(&["$exchange"]) {
            let task = json!({ "title": "Water the plants" });
            let sent = self.person.writes(friend, "task.delegate", task).await.ok();
            self.keep("$exchange", &sent["exchange_id"]);
        }
    }
}
