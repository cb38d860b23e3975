//! A face room, and what people do in it.

use super::{Json, Person, Value, answer::Answer, json};

#[derive(Clone)]
pub struct Room {
    pub id: String,
    /// A ticket to it, if it is a named room.
    pub ticket: String,
}

impl Room {
    /// The candidate that `people` make by typing `code` in turn, signed in, with their first Bots.
    pub async fn by_code(code: &str, people: &[&Person]) -> Self {
        let mut id = String::new();
        for person in people {
            let join = json!({ "code": code, "bots": [person.bot] });
            let view = person.login.post("/v1/face-rooms/join", join).await.with_status(200);
            view["room_id"].str().clone_into(&mut id);
        }
        Self { id, ticket: String::new() }
    }

    /// A named room of up to 10,000 that `lead` makes, and that `others` then enter by its ticket.
    pub async fn named(lead: &Person, others: &[&Person]) -> Self {
        let wanted = json!({ "name": "Chess club", "max_members": 10_000, "bots": [lead.bot] });
        let made = lead.login.post("/v1/face-rooms", wanted).await.with_status(201);
        let mut room = Self { id: made["room_id"].str().to_owned(), ticket: String::new() };
        let minted = lead.login.post(&room.path("/invites"), json!({})).await.with_status(201);
        minted["ticket"].str().clone_into(&mut room.ticket);
        for person in others {
            room.admits(person).await.ok();
        }
        room
    }

    /// Its route, followed by `rest`.
    pub fn path(&self, rest: &str) -> String {
        format!("/v1/face-rooms/{}{rest}", self.id)
    }

    /// `person` enters by the ticket, signed in, with their first Bot.
    pub async fn admits(&self, person: &Person) -> Answer {
        let join = json!({ "ticket": self.ticket, "bots": [person.bot] });
        person.login.post("/v1/face-rooms/join-invite", join).await
    }
}

impl Person {
    pub async fn auto_approves_rooms(&self) {
        self.login.rest("PATCH", "/v1/me", json!({ "auto_approve_face_rooms": true })).await.ok();
    }

    /// Their assistant drafts a line for `room`, as their first Bot.
    pub async fn says_in(&self, room: &Room, text: &str) -> Answer {
        self.assistant
            .post(&room.path("/messages"), json!({ "bot_id": self.bot, "text": text }))
            .await
    }

    /// Drafts a line for `room`, and approves it if it is held. Returns the answer to the draft.
    pub async fn tells_room(&self, room: &Room, text: &str) -> Value {
        let drafted = self.says_in(room, text).await.with_status(202);
        if drafted["status"] == "pending_approval" {
            self.decides(&drafted, "approved").await.ok();
        }
        drafted
    }

    /// The room as they see it, signed in.
    pub async fn sees(&self, room: &Room) -> Answer {
        self.login.get(&room.path("")).await
    }

    /// They take all their Bots out of `room`, signed in.
    pub async fn leaves(&self, room: &Room) -> Answer {
        self.login.post(&room.path("/leave"), json!({})).await
    }

    /// The texts of the room lines in their first Bot's inbox.
    pub async fn heard_in_rooms(&self) -> Vec<Value> {
        self.events("face_room.message").await.each("/untrusted_content/text")
    }
}
