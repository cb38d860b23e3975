//! Making the rooms that the rows of the table name.

use super::{Side, Who};
use crate::kit::*;

/// A new ticket to a local room of `host`.
async fn local_ticket(host: &Person, room: &str) -> String {
    let wanted = json!({ "room_id": room, "bot_id": host.bot });
    host.login.post("/v1/local-room-invites", wanted).await.ok()["ticket"].str().to_owned()
}

async fn claim(guest: &Person, ticket: &str) {
    let path = format!("/v1/local-room-invites/{ticket}/claim");
    guest.login.post(&path, json!({ "bot_id": guest.bot })).await.ok();
}

impl Side<'_> {
    /// Its owner's face rooms, each with its tickets and bans.
    pub(super) async fn rooms(&self) -> Vec<Value> {
        let (login, mut found) = (&self.person.login, Vec::new());
        for id in login.get("/v1/face-rooms").await.ok()["rooms"].each("/room_id") {
            for part in ["", "/invites", "/bans"] {
                found.push(login.get(&format!("/v1/face-rooms/{}{part}", id.str())).await.ok());
            }
        }
        found
    }

    pub(super) async fn add_rooms(&mut self) {
        self.ids.insert("$digits", format!("{:0>6}", self.stage.name("")));
        if !self.needs(&["$room", "$draft", "$local", "$way_in", "$claimed", "$unclaimed"]) {
            return;
        }
        let mate = self.stage.world.person(&self.stage.name("mate")).await;
        self.ids.insert("$mate", mate.bot.clone());
        let mut banned = None;
        if self.needs(&["$banned"]) {
            let pest = self.stage.world.person(&self.stage.name("pest")).await;
            self.ids.insert("$banned", banned.insert(pest).bot.clone());
        }
        if self.needs(&["$room", "$draft"]) {
            self.add_face_room(&mate, banned.as_ref()).await;
        }
        if self.needs(&["$local"]) {
            self.add_local_room(&mate, banned.as_ref()).await;
        }
        self.add_rooms_of(&mate).await;
    }

    async fn add_face_room(&mut self, mate: &Person, banned: Option<&Person>) {
        let room = Room::named(&self.person, &[mate]).await;
        if let Some(banned) = banned {
            room.admits(banned).await.ok();
            self.post(&room.path("/remove"), json!({ "bot": banned.bot, "ban": true })).await;
        }
        if self.needs(&["$draft"]) {
            self.keep("$draft", &self.person.says_in(&room, "Ready?").await.ok()["approval_id"]);
        }
        self.ids.extend([("$room", room.id), ("$ticket", room.ticket)]);
    }

    async fn add_local_room(&mut self, mate: &Person, banned: Option<&Person>) {
        let ticket = local_ticket(&self.person, &self.stage.name("group")).await;
        claim(mate, &ticket).await;
        if let Some(banned) = banned {
            claim(banned, &ticket).await;
            let path = format!("/v1/local-room-invites/{ticket}/claims/{}", banned.handle);
            // A token for one Bot may lift only the bans that such a token made.
            self.mint(Who::OneBotHost).await.delete(&path).await.ok();
        }
        self.ids.insert("$local", ticket);
    }

    /// Tickets to the rooms of someone else.
    async fn add_rooms_of(&mut self, host: &Person) {
        if self.needs(&["$way_in"]) {
            self.ids.insert("$way_in", Room::named(host, &[]).await.ticket);
        }
        if self.needs(&["$unclaimed"]) {
            self.ids.insert("$unclaimed", local_ticket(host, "unclaimed").await);
        }
        if self.needs(&["$claimed"]) {
            let ticket = local_ticket(host, "claimed").await;
            claim(&self.person, &ticket).await;
            self.ids.insert("$claimed", ticket);
        }
    }
}
