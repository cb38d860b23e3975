//! How FlyBot keeps up with a face room.

use std::{cell::RefCell, collections::BTreeMap};

use super::client::{Failure, FlyBot, Member, text_of};
use crate::kit::*;

pub const CODE: &str = "024680";

/// One installation's place in a room.
pub struct Seat<'f> {
    pub flybot: &'f FlyBot,
    pub member: Member,
    /// The last view, whose cursor is the next `after`.
    view: RefCell<Value>,
    /// Every event that a view has carried, by cursor.
    log: RefCell<BTreeMap<u64, Value>>,
}

impl<'f> Seat<'f> {
    /// Adds a member called `name`, and types [`CODE`].
    pub async fn take(flybot: &'f FlyBot, name: &str) -> Self {
        Self::enter(flybot, name, "join", json!({ "code": CODE })).await.unwrap()
    }

    /// Adds a member called `name`, and enters by `route` with the code or ticket in `body`.
    pub async fn enter(
        flybot: &'f FlyBot,
        name: &str,
        route: &str,
        mut body: Value,
    ) -> Result<Self, Failure> {
        let member = flybot.add_member(name).await;
        body["bots"] = json!([member.handle]);
        let view = flybot.rest(&format!("POST /v1/face-rooms/{route}"), Some(body)).await?;
        let seat = Self { flybot, member, view: RefCell::default(), log: RefCell::default() };
        seat.keep(view);
        Ok(seat)
    }

    fn keep(&self, view: Value) -> Value {
        for event in view["events"].list() {
            assert!(event["event_id"].is_string());
            self.log.borrow_mut().insert(event["event_cursor"].as_u64().unwrap(), event.clone());
        }
        assert!(view["event_cursor"].is_u64());
        self.view.replace(view.clone());
        view
    }

    pub fn view(&self) -> Value {
        self.view.borrow().clone()
    }

    pub fn room_id(&self) -> Value {
        self.view.borrow()["room_id"].clone()
    }

    /// Calls the room's route, followed by `rest`.
    pub async fn call(
        &self,
        method: &str,
        rest: &str,
        body: Option<Value>,
    ) -> Result<Value, Failure> {
        let request = format!("{method} /v1/face-rooms/{}{rest}", self.room_id().str());
        self.flybot.rest(&request, body).await
    }

    /// A call that answers with the view.
    pub async fn act(&self, method: &str, rest: &str, body: Option<Value>) -> Value {
        self.keep(self.call(method, rest, body).await.unwrap())
    }

    pub async fn poll(&self) -> Value {
        let (after, viewer) = (&self.view()["event_cursor"], encoded(&self.member.handle));
        self.act("GET", &format!("?after={after}&as={viewer}"), None).await
    }

    /// Drafts a line, with any other fields in `line`.
    pub async fn draft(&self, text: &str, mut line: Value) -> Result<Value, Failure> {
        (line["text"], line["bot_id"]) = (text.into(), self.member.id.as_str().into());
        self.call("POST", "/messages", Some(line)).await
    }

    /// Drafts a line and approves it.
    pub async fn tell(&self, text: &str) {
        self.flybot.decide(&self.draft(text, json!({})).await.unwrap(), "approved").await;
    }

    pub async fn leave(&self) -> Result<Value, Failure> {
        self.call("POST", "/leave", Some(json!({ "bots": [self.member.handle] }))).await
    }

    /// The text of every line that it has been shown.
    pub fn lines(&self) -> Vec<String> {
        let log = self.log.borrow();
        log.values().filter(|event| event["type"] == "room.message").map(text_of).collect()
    }
}

/// A handle as FlyBot writes it in an address.
pub fn encoded(handle: &str) -> String {
    handle.replace('@', "%40")
}

/// Two installations that have never met.
pub async fn strangers(world: &World) -> (FlyBot, FlyBot) {
    (FlyBot::onboard(world, "Ada").await, FlyBot::onboard(world, "Ben").await)
}

/// The rooms that an installation is in, as an array.
pub async fn rooms(flybot: &FlyBot) -> Value {
    flybot.rest("GET /v1/face-rooms", None).await.unwrap()["rooms"].take()
}
