//! Reading what is new for a person, for stories that are too long to read it all each time.

use super::{Caller, Json, Person, Value, json};

pub struct Tail {
    login: Caller,
    bot: String,
    cursor: Value,
    seq: i64,
}

impl Tail {
    pub fn of(person: &Person) -> Self {
        Self { login: person.login.clone(), bot: person.bot.clone(), cursor: json!(0), seq: 0 }
    }

    /// A read may meet a fault that was meant for anyone.
    async fn get(&self, path: &str) -> Value {
        let first = self.login.get(path).await;
        if first.status == Some(500) { self.login.get(path).await.ok() } else { first.ok() }
    }

    /// The lines, in chats and in rooms, that have reached their first Bot since the last call.
    pub async fn lines(&mut self) -> Vec<Value> {
        let mut lines = Vec::new();
        loop {
            let path = format!("/v1/events?bot_id={}&since={}&limit=500", self.bot, self.cursor);
            let page = self.get(&path).await;
            if page["events"].list().is_empty() {
                return lines;
            }
            let is_line = |event: &&Value| {
                ["message.received", "face_room.message"].contains(&event["event_type"].str())
            };
            lines.extend(page["events"].list().iter().filter(is_line).cloned());
            self.cursor = page["next_cursor"].clone();
        }
    }

    /// Their audit records since the last call. The chain must be whole.
    pub async fn records(&mut self) -> Vec<Value> {
        let (mut records, mut before) = (Vec::new(), json!(i64::MAX));
        while before.as_i64().is_some_and(|before| before > self.seq) {
            let mut page = self.get(&format!("/v1/audit-events?limit=100&before={before}")).await;
            assert_eq!(page["chain"]["ok"], true, "{}", page["chain"]);
            let is_new = |record: &&Value| record["seq"].as_i64() > Some(self.seq);
            records.splice(..0, page["events"].list().iter().filter(is_new).cloned());
            before = page["next_before"].take();
        }
        self.seq = records.last().and_then(|last| last["seq"].as_i64()).unwrap_or(self.seq);
        records
    }
}
