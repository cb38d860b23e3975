//! Changing a password, and taking an account over from the assistant that opened it.

use std::collections::HashSet;

use super::support::*;
use crate::kit::*;

/// A connector token and a Bot token that this login minted.
async fn minted_by(login: &Caller, handle: &str) -> [Caller; 2] {
    let bot = login.post("/v1/bots", json!({ "handle": handle })).await.ok();
    let host = connector(login, json!({ "attest_typed_by_owner": true })).await;
    [host, login.holding(&bot["bot_token"])]
}

async fn which_live(holders: &[Caller; 2]) -> [bool; 2] {
    [is_live(&holders[0]).await, is_live(&holders[1]).await]
}

#[test]
fn replacing_a_provisional_password_ends_all_that_others_made_with_it() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let other = signed_in(world, "alice", PASSWORD).await;
        let departed = signed_in(world, "alice", PASSWORD).await;
        let hers = minted_by(&alice.login, "hers").await;
        let theirs = [minted_by(&other, "theirs").await, minted_by(&departed, "left").await];
        departed.post("/v1/auth/logout", json!({})).await.ok();
        assert_eq!(which_live(&theirs[0]).await, [true; 2]);

        let change = json!({ "current_password": PASSWORD, "new_password": NEW_PASSWORD });
        let done = alice.login.post("/v1/me/password", change).await.with_status(200);
        assert_eq!(done["ok"], true);
        let codes: HashSet<_> = done["recovery_codes"].list().iter().map(Json::str).collect();
        assert_eq!(codes.len(), 10);
        alice.login.get("/v1/me").await.ok().has(json!({ "password_provisional": false }));

        assert!(!is_live(&other).await);
        for holders in &theirs {
            assert_eq!(which_live(holders).await, [false; 2]);
        }
        assert_eq!(which_live(&hers).await, [true; 2]);
        alice.assistant.tool("whoami", json!({})).await.ok();
        cannot_sign_in(world, "alice", PASSWORD).await;
        signed_in(world, "alice", NEW_PASSWORD).await;
        let changed = alice.audited("owner.password_changed").await;
        changed.has(json!([{ "actor": format!("owner:{}", alice.owner_id) }]));
    });
}

#[test]
fn replacing_ones_own_password_ends_the_other_logins_and_no_token() {
    World::run(async |world| {
        let desk = signed_up(world, "ann").await;
        let phone = signed_in(world, "ann", PASSWORD).await;
        let minted = minted_by(&phone, "ada").await;
        replaces_password(&desk).await;
        assert_eq!(which_live(&[desk, phone]).await, [true, false]);
        assert_eq!(which_live(&minted).await, [true; 2]);
    });
}

#[test]
fn a_password_that_an_assistant_sets_is_provisional_and_ends_every_login() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let codes = replaces_password(&alice.login).await;
        let minted = minted_by(&alice.login, "ada").await;

        let change = json!({ "current_password": NEW_PASSWORD, "new_password": "8 chars!" });
        let done = alice.assistant.tool("change_password", change).await.ok();
        assert_eq!((&done["ok"], done.get("recovery_codes")), (&json!(true), None));
        assert!(!done["note"].str().is_empty());
        assert!(!is_live(&alice.login).await);
        assert_eq!(which_live(&minted).await, [true; 2]);
        let recovery =
            json!({ "username": "alice", "recovery_code": codes[0], "new_password": PASSWORD });
        world.anyone.post("/v1/auth/recover", recovery).await.refused(401, "invalid_credentials");

        let alice = Person { login: signed_in(world, "alice", "8 chars!").await, ..alice };
        alice.login.get("/v1/me").await.ok().has(json!({ "password_provisional": true }));
        let changed = alice.audited("owner.password_changed").await;
        assert_eq!(changed[1]["actor"], format!("owner:{}:mcp", alice.owner_id));
    });
}

#[test]
fn a_refused_change_leaves_the_password_and_the_logins_as_they_were() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let phone = signed_in(world, "alice", PASSWORD).await;
        for (current, new, status, code) in [
            ("mistyped", json!(NEW_PASSWORD), 401, "invalid_credentials"),
            (PASSWORD, json!("7 chars"), 400, "invalid_request"),
            (PASSWORD, json!(12_345_678), 400, "invalid_request"),
            (PASSWORD, Value::Null, 400, "invalid_request"),
        ] {
            let change = json!({ "current_password": current, "new_password": new });
            alice.login.post("/v1/me/password", change.clone()).await.refused(status, code);
            alice.assistant.tool("change_password", change).await.refused(status, code);
        }
        phone.get("/v1/me").await.ok().has(json!({ "password_provisional": true }));
        signed_in(world, "alice", PASSWORD).await;
        alice.audited("owner.password_changed").await.has(json!([]));
    });
}

#[test]
fn a_provisional_password_cannot_be_replaced_by_itself() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let same = json!({ "current_password": PASSWORD, "new_password": PASSWORD });
        alice.login.post("/v1/me/password", same).await.refused(400, "invalid_request");
        alice.login.get("/v1/me").await.ok().has(json!({ "password_provisional": true }));
    });
}
