//! Steps that many stories about accounts share.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use ed25519_dalek::SigningKey;
use reqwest::RequestBuilder;

use crate::kit::*;

/// A password that replaces [`PASSWORD`].
pub const NEW_PASSWORD: &str = "a staple of my own";

/// Well-formed, and nobody's.
pub const UNKNOWN_BOT: &str = "bot_00000000000000000000000000";

pub fn credentials(username: &str, password: &str) -> Value {
    json!({ "username": username, "password": password })
}

/// A `POST` with no token, as a proxy on this machine would pass it on from `address`.
pub fn forwarded(world: &World, address: &str, path: &str, body: &Value) -> RequestBuilder {
    world.anyone.request("POST", path).header("X-Forwarded-For", address).json(body)
}

/// The login of a new owner who chose their own password and has no Bot.
pub async fn signed_up(world: &World, username: &str) -> Caller {
    let done = world.anyone.post("/v1/owners", credentials(username, PASSWORD)).await;
    world.anyone.holding(&done.with_status(201)["owner_token"])
}

pub async fn signed_in(world: &World, username: &str, password: &str) -> Caller {
    let done = world.anyone.post("/v1/auth/login", credentials(username, password)).await;
    world.anyone.holding(&done.with_status(200)["owner_token"])
}

pub async fn cannot_sign_in(world: &World, username: &str, password: &str) {
    let answer = world.anyone.post("/v1/auth/login", credentials(username, password)).await;
    answer.refused(401, "invalid_credentials");
}

/// Whether the server still knows this token, of whichever kind.
pub async fn is_live(caller: &Caller) -> bool {
    caller.get("/v1/me").await.status != Some(401)
}

/// The holder of a new connector token.
pub async fn connector(login: &Caller, wishes: Value) -> Caller {
    login.holding(&login.post("/v1/connector-tokens", wishes).await.with_status(201)["token"])
}

/// Changes settings, and returns the account as it then stands.
pub async fn sets(owner: &Person, settings: Value) -> Value {
    owner.login.rest("PATCH", "/v1/me", settings).await.with_status(200)
}

/// Replaces [`PASSWORD`] by [`NEW_PASSWORD`], and returns the recovery codes as an array.
pub async fn replaces_password(login: &Caller) -> Value {
    let change = json!({ "current_password": PASSWORD, "new_password": NEW_PASSWORD });
    login.post("/v1/me/password", change).await.with_status(200)["recovery_codes"].take()
}

/// The same owner, acting as a member of their home, which is added if it is not there.
pub async fn member(home: &Person, name: &str) -> Person {
    let added = home.assistant.tool("add_home_member", json!({ "home": home.bot, "name": name }));
    let added = added.await.ok();
    Person {
        bot: added["bot_id"].str().to_owned(),
        handle: added["handle"].str().to_owned(),
        ..home.clone()
    }
}

pub async fn stops(owner: &Person, bot: &str) -> Value {
    owner.login.post("/v1/emergency-stop", json!({ "bot_id": bot })).await.with_status(200)
}

/// Resumes a Bot, and returns the holder of its new token.
pub async fn resumes(owner: &Person, bot: &str) -> Caller {
    let resumed = owner.login.post(&format!("/v1/bots/{bot}/resume"), json!({})).await;
    let resumed = resumed.with_status(200);
    resumed.has(json!({ "bot_id": bot, "status": "active" }));
    owner.login.holding(&resumed["bot_token"])
}

/// A Bot's row in its owner's list.
pub async fn row(owner: &Person, bot: &str) -> Value {
    let bots = owner.login.get("/v1/bots").await.ok();
    bots["bots"].list().iter().find(|row| row["id"] == bot).expect("it is listed").clone()
}

/// Every audit record that this login may read, as an array.
pub async fn records(login: &Caller) -> Value {
    login.get("/v1/audit-events?limit=10000").await.ok()["events"].take()
}

pub fn public_half(key: &SigningKey) -> String {
    URL_SAFE_NO_PAD.encode(key.verifying_key())
}

/// Whether `text` is `length` lowercase hex digits.
pub fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| b"0123456789abcdef".contains(&byte))
}
