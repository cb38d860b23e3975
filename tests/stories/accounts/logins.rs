//! Signing in and out, and the logins that an owner has open.

use super::support::*;
use crate::kit::*;

async fn sessions(login: &Caller) -> Value {
    login.get("/v1/me/sessions").await.with_status(200)["sessions"].take()
}

/// This login's own entry in the list.
async fn own_session(login: &Caller) -> Value {
    let listed = sessions(login).await;
    let own: Vec<_> = listed.list().iter().filter(|session| session["current"] == true).collect();
    assert_eq!(own.len(), 1, "{listed:#}");
    own[0].clone()
}

#[test]
fn each_login_gets_a_token_of_its_own_and_logging_out_ends_only_that_one() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let done = world.anyone.post("/v1/auth/login", credentials("ALICE", PASSWORD)).await.ok();
        assert_eq!(done["owner_id"], alice.owner_id);
        let phone = world.anyone.holding(&done["owner_token"]);

        let out = Caller::send(phone.request("POST", "/v1/auth/logout")).await;
        assert_eq!(out.with_status(200), json!({ "ok": true }));
        phone.get("/v1/me").await.refused(401, "unauthorized");
        assert!(is_live(&alice.assistant).await);
        let by_her = json!({ "actor": format!("owner:{}", alice.owner_id) });
        alice.audited("owner.login").await.has(json!([by_her, by_her]));
        alice.audited("owner.logout").await.has(json!([by_her]));
    });
}

#[test]
fn a_refused_login_does_not_say_which_half_was_wrong() {
    World::run(async |world| {
        signed_up(world, "ann").await;
        let mut refusals = Vec::new();
        for body in [
            credentials("ann", &PASSWORD.to_uppercase()),
            credentials("nobody", PASSWORD),
            json!({ "username": "ann" }),
            json!({ "password": PASSWORD }),
        ] {
            let answer = world.anyone.post("/v1/auth/login", body).await;
            refusals.push(answer.refused(401, "invalid_credentials"));
        }
        assert!(refusals.iter().all(|refusal| *refusal == refusals[0]));
        let listed = json!({ "username": ["ann"], "password": PASSWORD });
        world.anyone.post("/v1/auth/login", listed).await.refused(400, "invalid_request");
    });
}

#[test]
fn a_token_is_taken_only_as_a_bearer_in_any_case() {
    World::run(async |world| {
        let token = signed_up(world, "ann").await.token.unwrap();
        for (header, status) in [
            (format!("bearer {token}"), 200),
            (format!("BEARER {token}"), 200),
            (format!("Basic {token}"), 401),
            (format!("Bearer {token}x"), 401),
            (token, 401),
        ] {
            let request = world.anyone.request("GET", "/v1/me").header("Authorization", header);
            assert_eq!(Caller::send(request).await.status, Some(status));
        }
    });
}

#[test]
fn a_login_lapses_after_thirty_idle_days_and_other_tokens_never_do() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let ada = world.signer(&alice, "ada").await;
        let forgotten = signed_in(world, "alice", PASSWORD).await;
        world.clock.advance((30 * DAY).saturating_sub(MINUTE));
        assert_eq!(sessions(&alice.login).await.list().len(), 2);

        world.clock.advance(MINUTE);
        forgotten.get("/v1/me").await.refused(401, "unauthorized");
        sessions(&alice.login).await.has(json!([{ "current": true }]));

        world.clock.advance(400 * DAY);
        assert!(!is_live(&alice.login).await);
        alice.assistant.tool("whoami", json!({})).await.ok();
        ada.caller.get("/v1/me").await.ok();
    });
}

#[test]
fn an_owner_sees_their_logins_and_ends_any_of_them() {
    World::run(async |world| {
        let (alice, began) = (world.person("alice").await, world.now());
        world.clock.advance(HOUR);
        let phone = signed_in(world, "alice", PASSWORD).await;
        let (desk_session, phone_session) =
            (own_session(&alice.login).await, own_session(&phone).await);
        desk_session.has(json!({ "created_at": began, "last_used_at": world.now() }));
        phone_session.has(json!({ "created_at": world.now() }));
        let listed = sessions(&phone).await;
        assert_eq!(listed.list().len(), 2);
        assert!(!listed.to_string().contains("otk_"));

        let path = |session: &Value| format!("/v1/me/sessions/{}", session["session_id"].str());
        alice.login.delete(&path(&phone_session)).await.with_status(200);
        assert!(!is_live(&phone).await);
        sessions(&alice.login).await.has(json!([desk_session]));
        alice.login.delete(&path(&desk_session)).await.with_status(200);
        assert!(!is_live(&alice.login).await);
    });
}

#[test]
fn only_ones_own_logins_can_be_ended_and_only_as_logins() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let (hers, his) = (own_session(&alice.login).await, own_session(&bob.login).await);
        let tokens = alice.login.get("/v1/connector-tokens").await.ok();
        for path in [
            format!("/v1/me/sessions/{}", his["session_id"].str()),
            format!("/v1/me/sessions/{}", tokens["tokens"][0]["token_id"].str()),
            "/v1/me/sessions/nonsense".to_owned(),
            format!("/v1/connector-tokens/{}", hers["session_id"].str()),
        ] {
            alice.login.delete(&path).await.refused(404, "token_not_found");
        }
        assert!(is_live(&bob.login).await && is_live(&alice.assistant).await);
    });
}

#[test]
fn no_file_holds_a_password_a_token_or_a_recovery_code() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let codes = replaces_password(&alice.login).await;
        let ada = world.signer(&alice, "ada").await;
        let tokens = [alice.login, alice.assistant, ada.caller].map(|holder| holder.token.unwrap());
        world.stop().await;
        let bytes = world.home.stored();
        world.start().await;

        let stored = String::from_utf8_lossy(&bytes);
        assert!(stored.contains("$argon2id$"));
        let secrets = tokens.iter().map(String::as_str).chain(codes.list().iter().map(Json::str));
        for secret in secrets.chain([PASSWORD, NEW_PASSWORD]) {
            assert!(!stored.contains(secret), "{secret}");
        }
    });
}
