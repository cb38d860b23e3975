//! A Bot with a webhook, and a friend who gives it something to be told of.

use std::{cell::Cell, time::Duration};

use futures_util::future::join;

pub use crate::kit::*;

/// When every story begins, in Unix seconds.
pub const START: i64 = 1_799_141_400;

/// How long a batch gathers by default.
pub const WINDOW: Duration = Duration::from_secs(20);

/// A header's secret, of 40 characters.
pub const KEY: &str = "kq7ZtW3mXv9RbN2yLp5HdF8sGj4UoE6a0T1wcdef";

/// Lets pushes reach loopback, and friends talk as fast as a story needs.
pub const OPEN: [(&str, &str); 2] =
    [("WEBHOOK_ALLOW_PRIVATE", "1"), ("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "60")];

/// The webhook of someone's first Bot, and its receiver.
pub struct Hook {
    pub owner: Person,
    pub receiver: Receiver,
    pub secret: String,
}

/// Bob, whose Bot has a webhook, and Alice, who has a chat with him from before it was set.
pub struct Scene {
    pub alice: Person,
    pub bob: Person,
    pub friendship: String,
    pub hook: Hook,
    lines: Cell<u32>,
}

pub fn run(story: impl AsyncFnOnce(&mut World, Scene)) {
    run_with(&[], story);
}

pub fn run_with(variables: &[(&str, &str)], story: impl AsyncFnOnce(&mut World, Scene)) {
    World::run_with(&[&OPEN, variables].concat(), async |world| {
        let scene = Scene::set(&world.anyone).await;
        story(world, scene).await;
    });
}

impl Scene {
    pub async fn set(anyone: &Caller) -> Self {
        let alice = Person::onboard(anyone, "/v1/onboard", "alice").await;
        let bob = Person::onboard(anyone, "/v1/onboard", "bob").await;
        let friendship = alice.joins(&bob.invite().await).await;
        alice.tells(&bob, "Tennis on Saturday?").await;
        Self { hook: Hook::of(&bob).await, alice, bob, friendship, lines: 0.into() }
    }

    /// Puts one `message.received` in the queue of Bob's Bot.
    pub async fn event(&self) {
        let number = self.lines.replace(self.lines.get() + 1);
        self.alice.tells(&self.bob, &format!("Court {number} is free")).await;
    }

    /// One event, and the end of its window.
    pub async fn due(&self, world: &World) {
        self.event().await;
        world.clock.advance(WINDOW);
    }

    /// Asserts that pushes work, and that nothing from before waits to go with the next.
    pub async fn assert_starts_afresh(&self, world: &World) {
        self.hook.receiver.assert_idle();
        self.due(world).await;
        let newest = self.bob.events("message.received").await.each("/event_id").pop();
        self.hook.takes().await.body.has(json!({ "items": [{ "event_id": newest }] }));
    }
}

impl Hook {
    /// Points the first Bot of `owner` at `/hook` of a new receiver.
    pub async fn of(owner: &Person) -> Self {
        let mut hook =
            Self { owner: owner.clone(), receiver: Receiver::start(), secret: String::new() };
        hook.restore().await;
        hook.secret = hook.rotate().await;
        hook
    }

    /// Its route, followed by `rest`.
    pub fn path(&self, rest: &str) -> String {
        format!("/v1/bots/{}/webhook{rest}", self.owner.bot)
    }

    pub async fn put(&self, body: Value) -> Answer {
        self.owner.login.rest("PUT", &self.path(""), body).await
    }

    /// Sets the URL that it began with.
    pub async fn restore(&self) -> Value {
        self.put(json!({ "url": self.receiver.url("/hook") })).await.with_status(200)
    }

    pub async fn put_headers(&self, headers: Value) -> Answer {
        self.put(json!({ "url": self.receiver.url("/hook"), "headers": headers })).await
    }

    pub async fn clear(&self) -> Value {
        self.owner.login.delete(&self.path("")).await.with_status(200)
    }

    /// Returns the new secret.
    pub async fn rotate(&self) -> String {
        let rotated = self.owner.login.post(&self.path("/secret"), json!({})).await;
        rotated.with_status(200)["webhook_secret"].str().to_owned()
    }

    pub async fn view(&self) -> Value {
        self.owner.login.get(&self.path("")).await.with_status(200)
    }

    /// Its pushes, newest first, as an array.
    pub async fn log(&self) -> Value {
        self.owner.login.get(&self.path("/deliveries")).await.with_status(200)["deliveries"].take()
    }

    /// Waits until the newest row has these fields, and returns it.
    pub async fn logs(&self, fields: Value) -> Value {
        let fits =
            |row: &Value| fields.as_object().unwrap().iter().all(|(name, it)| row[name] == *it);
        let came = eventually(async || fits(&self.log().await[0])).await;
        let mut log = self.log().await;
        assert!(came, "expected {fields:#}\natop {log:#}");
        log[0].take()
    }

    /// Answers the next attempt with `status`, and waits until the server has recorded it. Then
    /// the clock can move without timing it out.
    pub async fn answers(&self, status: u16) -> Attempt {
        let mut attempt = self.receiver.next().await;
        let id = attempt.body["delivery_id"].clone();
        let made = async || {
            let log = self.log().await;
            log.list().iter().find(|row| row["delivery_id"] == id).unwrap()["attempts"].as_u64()
        };
        let before = made().await;
        attempt.answer(status, "content-length: 0").await;
        assert!(eventually(async || made().await > before).await, "{:#}", self.log().await);
        attempt
    }

    /// Accepts the next attempt, whose signature must verify.
    pub async fn takes(&self) -> Attempt {
        let attempt = self.answers(200).await;
        assert!(attempt.is_signed_with(&self.secret));
        attempt
    }

    pub async fn test(&self) -> Answer {
        self.owner.login.post(&self.path("/test"), json!({})).await
    }

    /// A test that the receiver answers with `status`: what its caller got, and what was sent.
    pub async fn tested(&self, status: u16) -> (Value, Attempt) {
        let (answer, attempt) = join(self.test(), self.receiver.answers(status)).await;
        (answer.with_status(200), attempt)
    }
}

/// Moves the clock on by `span`, and asserts that nothing is sent until its last second.
pub async fn waits_out(world: &World, hook: &Hook, span: Duration) {
    world.clock.advance(span.saturating_sub(SECOND));
    // A few round trips give an early push the time to show.
    for _ in 0..5 {
        hook.view().await;
    }
    hook.receiver.assert_idle();
    world.clock.advance(SECOND);
}

pub async fn stops(owner: &Person) {
    owner.login.post("/v1/emergency-stop", json!({ "bot_id": owner.bot })).await.ok();
}

pub async fn resumes(owner: &Person) {
    owner.login.post(&format!("/v1/bots/{}/resume", owner.bot), json!({})).await.ok();
}

pub async fn deletes_account(owner: &Person) {
    owner.login.post("/v1/me/delete", json!({ "password": PASSWORD })).await.ok();
}
