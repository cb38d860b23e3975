//! Room sends, room grants and local rooms, as people use them.

use std::sync::atomic::{AtomicU32, Ordering};

pub use super::super::talking::scene::*;

/// What a client calls its local room.
pub const KITCHEN: &str = "kitchen";

pub fn send_path(from: &Person) -> String {
    format!("/v1/homes/{}/send", from.bot)
}

/// The body of a room send, with a text that repeats no other.
pub fn aside(from: &Person, to: &Person, room: &str) -> Value {
    static SENT: AtomicU32 = AtomicU32::new(0);
    let text = format!("aside {}", SENT.fetch_add(1, Ordering::Relaxed));
    json!({ "from_bot_id": from.bot, "to": to.handle, "room_id": room, "text": text })
}

/// A room send that must be taken.
pub async fn sends(from: &Person, to: &Person, room: &str) -> Value {
    from.login.post(&send_path(from), aside(from, to, room)).await.with_status(202)
}

/// A room send that is held, since its text is flagged.
pub async fn sends_flagged(from: &Person, to: &Person, room: &str) -> Value {
    let body = with(aside(from, to, room), &json!({ "text": FLAGGED }));
    let held = from.login.post(&send_path(from), body).await.with_status(202);
    assert_eq!(hold_reason(&held), "risk");
    held
}

/// Why a room send is held.
pub fn hold_reason(sent: &Value) -> &str {
    assert_eq!(sent["message"]["status"], "pending_approval");
    sent["message"]["policy"]["hold_reason"].str()
}

/// Whether a room send is taken. The only refusal that it may meet is `room_not_shared`.
pub async fn reaches(from: &Person, to: &Person, room: &str) -> bool {
    let answer = from.login.post(&send_path(from), aside(from, to, room)).await;
    let is_taken = answer.outcome.is_ok();
    if !is_taken {
        assert!(answer.refused(403, "room_not_shared")["suggestion"].is_string());
    }
    is_taken
}

/// Whether `a` reaches `b`, and whether `b` reaches `a`.
pub async fn both_ways(a: &Person, b: &Person, room: &str) -> [bool; 2] {
    [reaches(a, b, room).await, reaches(b, a, room).await]
}

/// The Bots of others that the Bots of `owner` may reach, as an array.
pub async fn remote(owner: &Person) -> Value {
    owner.login.get("/v1/remote-bots").await.ok()["bots"].take()
}

/// The id of the room grant that `holder` has on the Bot of `owner`.
pub async fn room_grant(owner: &Person, holder: &Person) -> String {
    let given = only(&given(owner).await, "scope", "room");
    let held = given.list().iter().find(|grant| grant["grantee"]["bot_id"] == holder.bot);
    held.expect("a room grant")["grant_id"].str().to_owned()
}

/// `owner` revokes the room grant of `holder`.
pub async fn revokes(owner: &Person, holder: &Person) -> Value {
    let path = format!("/v1/bots/{}/grants/{}", owner.bot, room_grant(owner, holder).await);
    owner.login.delete(&path).await.with_status(200)
}

pub async fn rejoins(owner: &Person, room: &Room) {
    owner.leaves(room).await.ok();
    room.admits(owner).await.ok();
}

pub const MINT: &str = "/v1/local-room-invites";

/// A ticket to a local room.
pub struct Ticket(pub String);

impl Ticket {
    /// One to [`KITCHEN`], in the name of the Bot of `minter`.
    pub async fn of(minter: &Person) -> Self {
        Self::on_terms(minter, &json!({})).await
    }

    pub async fn on_terms(minter: &Person, terms: &Value) -> Self {
        let wanted = with(json!({ "room_id": KITCHEN, "bot_id": minter.bot }), terms);
        Self(minter.login.post(MINT, wanted).await.with_status(201)["ticket"].str().to_owned())
    }

    /// Its route, followed by `rest`.
    pub fn path(&self, rest: &str) -> String {
        format!("{MINT}/{}{rest}", self.0)
    }

    /// `claimer` claims it, signed in, with their Bot.
    pub async fn admits(&self, claimer: &Person) -> Value {
        claimer
            .login
            .post(&self.path("/claim"), json!({ "bots": [claimer.bot] }))
            .await
            .with_status(200)
    }

    pub async fn refuses(&self, claimer: &Person, status: u16, code: &str) -> Value {
        let claim = json!({ "bots": [claimer.bot] });
        claimer.login.post(&self.path("/claim"), claim).await.refused(status, code)
    }

    /// `caller` makes a `DELETE` under its route, which must succeed.
    pub async fn delete(&self, caller: &Caller, rest: &str) {
        assert_eq!(caller.delete(&self.path(rest)).await.with_status(200), json!({}));
    }
}

/// The homes of Alice and Bob, and her ticket, which he has claimed.
pub async fn kitchen(world: &World) -> (Person, Person, Ticket) {
    let (alice, bob) = (world.flybot("alice").await, world.flybot("bob").await);
    let ticket = Ticket::of(&alice).await;
    ticket.admits(&bob).await;
    (alice, bob, ticket)
}
