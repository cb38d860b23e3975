//! Two friends with one of everything, and the check that all of it still works.

use futures_util::future::join;
use serde::{Deserialize, Serialize};

use crate::{
    guards::{errands::*, export, outside::Outside},
    kit::*,
};

pub const HEADER: &str = "kq7ZtW3mXv9RbN2yLp5HdF8sGj4UoE6a";
pub const CALENDAR_PASSWORD: &str = "my calendar password";
pub const CONTENT: &str = "Bring the blue racket and two cans of balls.";

/// What its owners know, and what they have seen.
#[derive(Debug, Serialize, Deserialize)]
pub struct Household {
    people: [Known; 2],
    platform_key: Value,
    pub invite: String,
    pub recovery_code: Value,
    pub webhook_secret: Value,
    file: Value,
    card: Value,
    room: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct Known {
    owner_id: String,
    bot: String,
    handle: String,
    login: Value,
    connector: Value,
    export: Vec<Value>,
}

impl Known {
    async fn of(person: &Person) -> Self {
        let Person { owner_id, bot, handle, login, assistant } = person.clone();
        let (login, connector) = (json!(login.token), json!(assistant.token));
        Self { owner_id, bot, handle, login, connector, export: export(person).await }
    }

    fn at(&self, anyone: &Caller) -> Person {
        let (owner_id, bot, handle) =
            (self.owner_id.clone(), self.bot.clone(), self.handle.clone());
        let (login, assistant) = (anyone.holding(&self.login), anyone.holding(&self.connector));
        Person { owner_id, bot, handle, login, assistant }
    }
}

impl Household {
    /// The server must be a [`World`] that allows private addresses.
    pub async fn set_up(anyone: &Caller) -> Self {
        let alice = Person::onboard(anyone, "/v1/onboard", "alice").await;
        let bob = Person::onboard(anyone, "/v1/onboard/flybot", "bob").await;
        let friendship = alice.joins(&bob.invite().await).await;
        alice.tells(&bob, "Tennis on Saturday? 周六打网球吗？🎾").await;
        bob.tells(&alice, "Gladly, after lunch.").await;
        alice.decides(&alice.says(&bob, "This one stays home.").await.ok(), "rejected").await.ok();
        let file = upload(&alice, file("notes.txt", CONTENT)).await;
        alice.decides(&attach(&alice, &bob, &file).await, "approved").await.ok();

        share_busy_times(&bob, &friendship).await;
        alice.login.post("/v1/calendar/entries", hour_on(6, "Dentist")).await.ok();
        let booking = book(&alice, &meeting_chat(&alice, &bob).await, hour_on(7, "Review")).await;
        alice.decides(&booking, "approved").await.ok();
        alice.remembers("Drinks green tea", "L1").await;
        alice.writes(&bob, "task.delegate", json!({ "title": "Water the plants" })).await.ok();
        let room = Room::named(&alice, &[&bob]).await;
        bob.tells_room(&room, "Who brings the board?").await;
        let visitor = json!({ "label": "Blog", "tools": ["recall"] });
        alice.login.post(&format!("/v1/bots/{}/access-tokens", alice.bot), visitor).await.ok();
        let card = alice.says(&bob, "It costs $5.").await.ok()["message"].take();

        let invite = alice.invite().await;

        let hook = format!("/v1/bots/{}/webhook", alice.bot);
        let target = json!({ "url": format!("{NOWHERE}/hook"), "headers": { "X-Key": HEADER } });
        alice.login.rest("PUT", &hook, target).await.ok();
        let secret = alice.login.post(&format!("{hook}/secret"), json!({})).await.ok();
        Self {
            recovery_code: alice.chooses_password().await,
            webhook_secret: secret["webhook_secret"].clone(),
            platform_key: anyone.get("/v1/platform").await.ok()["platform_key"].take(),
            people: [Known::of(&alice).await, Known::of(&bob).await],
            room: room.id,
            invite,
            file,
            card,
        }
    }

    /// Gives a new owner a CalDAV calendar.
    pub async fn add_calendar(anyone: &Caller, outside: &Outside) -> Person {
        let dora = Person::onboard(anyone, "/v1/onboard", "dora").await;
        let url = outside.url("/calendar/");
        let account = json!({ "url": url, "username": "dora", "password": CALENDAR_PASSWORD });
        dora.login.rest("PUT", "/v1/calendar/caldav", account).await.ok();
        dora
    }

    pub fn people(&self, anyone: &Caller) -> [Person; 2] {
        self.people.each_ref().map(|known| known.at(anyone))
    }

    /// Asserts that all is as it was seen. A later release may add fields.
    pub async fn assert_unchanged(&self, anyone: &Caller) {
        assert_eq!(anyone.get("/v1/platform").await.ok()["platform_key"], self.platform_key);
        for (known, person) in self.people.iter().zip(self.people(anyone)) {
            Value::from(export(&person).await).has(known.export.clone().into());
            person.audited("owner.registered").await.has(json!([{ "subject": person.owner_id }]));
        }
    }

    /// Uses every secret and every sealed thing. It can be done once.
    pub async fn assert_works(&self, anyone: &Caller) {
        let [alice, bob] = self.people(anyone);
        let read = bob.login.get(&format!("/v1/attachments/{}", self.file["id"].str())).await.ok();
        assert_eq!(read["content_base64"], file("", CONTENT)["content_base64"]);
        alice.decides(&self.card, "approved").await.ok();
        assert_eq!(bob.heard().await.last().unwrap(), "It costs $5.");
        alice.tells_room(&Room { id: self.room.clone(), ticket: String::new() }, "I do.").await;
        assert_eq!(bob.heard_in_rooms().await, ["Who brings the board?", "I do."]);
        alice.writes(&bob, "task.delegate", json!({ "title": "Feed the cat" })).await.ok();
        alice.login.get("/v1/invites").await.ok()["invites"][0].has(json!({ "code": self.invite }));
        Person::onboard(anyone, "/v1/onboard", "carol").await.joins(&self.invite).await;

        let (receiver, hook) = (Receiver::start(), format!("/v1/bots/{}/webhook", alice.bot));
        alice.login.get(&hook).await.ok().has(json!({ "headers": [{ "name": "X-Key" }] }));
        alice.login.rest("PUT", &hook, json!({ "url": receiver.url("/hook") })).await.ok();
        let test = format!("{hook}/test");
        let (_, push) = join(alice.login.post(&test, json!({})), receiver.answers(200)).await;
        assert!(push.is_signed_with(self.webhook_secret.str()));

        anyone
            .post("/v1/auth/login", json!({ "username": "bob", "password": PASSWORD }))
            .await
            .ok();
        let recovery = json!({ "username": "alice", "recovery_code": self.recovery_code, "new_password": PASSWORD });
        anyone.post("/v1/auth/recover", recovery).await.ok();
    }
}
