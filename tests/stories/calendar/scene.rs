//! Two owners who want to meet, and the steps that they take.

use std::ops::Deref;

pub use crate::kit::*;

pub const FREEBUSY: &str = "calendar.freebusy.read";
pub const BOOK: &str = "calendar.book";
pub const ACCEPT: &str = "calendar.accept_invite";
pub const ENTRIES: &str = "/v1/calendar/entries";

pub const TITLE: &str = "Quarterly sync";
/// A text that the screen refuses.
pub const SECRET: &str = "my password: hunter2";

/// A time in UTC on a day of January 2027. Stories begin on Tuesday the 5th at 09:30.
pub fn at(day: u8, time: &str) -> String {
    format!("2027-01-{day:02}T{time}:00.000Z")
}

pub fn span(start: &str, end: &str) -> Value {
    json!({ "start": start, "end": end })
}

/// A stretch of one day.
pub fn slot(day: u8, from: &str, to: &str) -> Value {
    span(&at(day, from), &at(day, to))
}

/// From the start of one day to the end of another.
pub fn days(first: u8, last: u8) -> Value {
    span(&at(first, "00:00"), &at(last + 1, "00:00"))
}

/// The hour in which most of these meetings are.
pub fn wednesday() -> Value {
    slot(6, "10:00", "11:00")
}

/// An hour that begins before a card for it would expire.
pub fn soon() -> Value {
    slot(5, "10:00", "11:00")
}

/// `base` with the members of `changes` put over it.
pub fn with(mut base: Value, changes: &Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

pub fn titled(slot: Value, title: &str) -> Value {
    with(slot, &json!({ "title": title }))
}

pub fn entry_path(entry: &Value) -> String {
    format!("{ENTRIES}/{}", entry["id"].str())
}

/// What an owner does, signed in.
impl Person {
    pub(super) async fn adds_entry(&self, entry: Value) -> Value {
        self.login.post(ENTRIES, entry).await.with_status(201)
    }

    /// Their entries, as an array.
    pub(super) async fn diary(&self) -> Value {
        self.login.get(ENTRIES).await.with_status(200)["entries"].take()
    }

    pub(super) async fn deletes_first_entry(&self) {
        self.login.delete(&entry_path(&self.diary().await[0])).await.with_status(200);
    }

    pub(super) async fn keeps_time_in(&self, zone: &str) {
        self.login.rest("PATCH", "/v1/me", json!({ "timezone": zone })).await.ok();
    }

    /// Approves a card with these changes to its action's parameters.
    pub(super) async fn approves_with(&self, held: &Value, changes: Value) -> Answer {
        let path = format!("/v1/approvals/{}/decision", held["approval_id"].str());
        let verdict = json!({ "decision": "approved_with_edits", "edited_params": changes });
        self.login.post(&path, verdict).await
    }

    /// The card that `held` names, in whatever state.
    pub(super) async fn card_for(&self, held: &Value) -> Value {
        let all = self.login.get("/v1/approvals?status=all").await.ok();
        let is_it = |card: &&Value| card["approval_id"] == held["approval_id"];
        all["approvals"].list().iter().find(is_it).unwrap().clone()
    }

    /// Their records of what policy made of `action`, as an array.
    pub(super) async fn rulings_on(&self, action: &str) -> Value {
        let all = self.audited("policy.decision").await;
        all.list().iter().filter(|record| record["data"]["action"] == action).cloned().collect()
    }
}

/// Makes two first Bots friends, each shared in full, and returns the relationship's id.
pub async fn befriend(requester: &Person, target: &Person) -> String {
    let request = json!({ "from_bot_id": requester.bot, "target_bot_id": target.bot });
    let asked = requester.login.post("/v1/relationships", request).await.ok();
    let id = asked["relationship_id"].str();
    let consent = format!("/v1/relationships/{id}/consent");
    target.login.post(&consent, json!({ "decision": "accept" })).await.ok();
    id.to_owned()
}

/// An owner, through a Bot that keeps its own key, in one chat.
pub struct Side {
    owner: Person,
    pub signer: Signer,
    pub friendship: String,
    pub chat: String,
}

impl Deref for Side {
    type Target = Person;

    fn deref(&self) -> &Person {
        &self.owner
    }
}

/// Alice through `@ada` and Bob through `@ben`, in a meeting chat that she opened. Neither has
/// granted the other anything about their calendar.
pub async fn planners(world: &World) -> (Side, Side) {
    let (alice, bob) = (world.person("alice").await, world.person("bob").await);
    let mut alice = Side::new(world, &alice, "ada").await;
    let mut bob = Side::new(world, &bob, "ben").await;
    alice.meets(&mut bob).await;
    (alice, bob)
}

impl Side {
    /// `owner`, through a new Bot that has no friend yet.
    pub async fn new(world: &World, owner: &Person, name: &str) -> Self {
        let signer = world.signer(owner, name).await;
        let owner = Person { bot: signer.id.clone(), handle: format!("@{name}"), ..owner.clone() };
        Self { owner, signer, friendship: String::new(), chat: String::new() }
    }

    /// Befriends `other`, and opens a meeting chat.
    pub async fn meets(&mut self, other: &mut Self) {
        self.friendship = befriend(self, other).await;
        other.friendship.clone_from(&self.friendship);
        self.opens(other, json!({})).await;
    }

    /// Moves both to a new chat, which is for a meeting unless `intent` says otherwise.
    pub async fn opens(&mut self, other: &mut Self, intent: Value) {
        let intent = with(json!({ "type": "schedule_meeting" }), &intent);
        let payload = json!({ "peer_bot_id": other.bot, "intent": intent });
        let opened = self.signer.post("/v1/conversations", "conversation.create", payload).await;
        opened.with_status(201)["conversation_id"].str().clone_into(&mut self.chat);
        other.chat.clone_from(&self.chat);
    }

    pub fn chat_path(&self, rest: &str) -> String {
        format!("/v1/conversations/{}{rest}", self.chat)
    }

    /// The chat, as the Bot reads it.
    pub async fn transcript(&self) -> Value {
        self.signer.caller.get(&self.chat_path("")).await.ok()
    }

    pub async fn closes(&self) {
        self.login.post(&self.chat_path("/close"), json!({})).await.ok();
    }

    pub async fn stops(&self) {
        self.login.post("/v1/emergency-stop", json!({ "bot_id": self.bot })).await.ok();
    }

    pub async fn resumes(&self) {
        self.login.post(&format!("/v1/bots/{}/resume", self.bot), json!({})).await.ok();
    }

    pub async fn unfriends(&self) {
        self.login.delete(&format!("/v1/relationships/{}", self.friendship)).await.ok();
    }

    /// Makes a grant to the friend on these terms.
    pub async fn grants(&self, terms: Value) -> Value {
        let path = format!("/v1/relationships/{}/grants", self.friendship);
        self.login.post(&path, terms).await.with_status(201)
    }

    /// Lets the friend see when they are busy. A null `scope` is the usual one.
    pub async fn shows(&self, scope: Value) -> Value {
        self.grants(json!({ "capability": FREEBUSY, "scope": scope })).await
    }

    pub async fn revokes(&self, grant: &Value) {
        self.login.delete(&format!("/v1/grants/{}", grant["grant_id"].str())).await.ok();
    }

    /// Takes back the friend's leave to write.
    pub async fn revokes_chat(&self) {
        self.revokes(&self.grants(json!({ "capability": "chat.public" })).await).await;
    }

    /// The Bot asks a free/busy question in the chat.
    pub async fn asks(&self, question: Value) -> Answer {
        let payload = with(json!({ "conversation_id": self.chat }), &question);
        self.signer.post("/v1/calendar/freebusy", "calendar.freebusy.query", payload).await
    }

    /// The Bot asks about both calendars.
    pub async fn compares(&self, friend: &Person, window: Value) -> Answer {
        self.asks(json!({ "subjects": ["self", friend.bot], "window": window })).await
    }

    /// When the Bot finds its own owner busy in the first two weeks, as an array.
    pub async fn busy(&self) -> Value {
        self.asks(json!({ "window": days(5, 19) })).await.ok()["results"]["self"]["busy"].take()
    }

    pub async fn drafts(&self, payload: Value) -> Answer {
        self.signer.post(&self.chat_path("/actions"), "action.draft", payload).await
    }

    pub async fn proposes(&self, params: Value) -> Answer {
        self.drafts(json!({ "action_type": BOOK, "params": params })).await
    }

    pub async fn answers(&self, meeting: &Value) -> Answer {
        let params = json!({ "booking_id": meeting["booking_id"] });
        self.drafts(json!({ "action_type": ACCEPT, "params": params })).await
    }

    /// Drafts a booking and approves it. Returns its result.
    pub async fn books(&self, params: Value) -> Value {
        self.carries_out(&self.proposes(params).await.ok()).await
    }

    /// Drafts an acceptance and approves it. Returns its result.
    pub async fn accepts(&self, meeting: &Value) -> Value {
        self.carries_out(&self.answers(meeting).await.ok()).await
    }

    /// Approves an action that must then succeed. Returns its result.
    pub async fn carries_out(&self, held: &Value) -> Value {
        let mut decided = self.decides(held, "approved").await.ok();
        assert_eq!(decided["status"], "executed", "{decided:#}");
        decided["result"].take()
    }

    /// Approves an action that must then fail for `reason`.
    pub async fn fails(&self, held: &Value, reason: &str) {
        self.decides(held, "approved").await.with_status(200).has(json!({
            "approval_id": held["approval_id"], "decision": "approved",
            "action_id": held["action_id"], "status": "failed", "reason": reason,
        }));
    }

    /// All that the owner and the Bot can read, as one text.
    pub async fn sees_all(&self) -> String {
        let (events, mut seen) =
            (format!("events?bot_id={}", self.bot), vec![self.transcript().await]);
        for path in
            [&events, "conversations", "calendar/entries", "approvals?status=all", "audit-events"]
        {
            seen.push(self.login.get(&format!("/v1/{path}")).await.ok());
        }
        Value::from(seen).to_string()
    }
}

/// The assistant of `owner` opens a meeting chat, whose first line waits on a card.
pub async fn assistant_starts(owner: &Person, friend: &Person) -> Value {
    let opening =
        json!({ "friend": friend.handle, "text": "Shall we meet?", "intent": "schedule_meeting" });
    owner.assistant.tool("start_conversation", opening).await.ok()
}
