//! From the person's yes to the first tokens.

use super::{listed, with};
use crate::kit::*;

#[test]
fn a_client_that_is_allowed_is_a_plain_connector_for_that_bot() {
    World::run(async |world| {
        let ((alice, bob, _), app) = (world.friends().await, App::register(&world.anyone).await);
        let base = world.server().url();
        let preview = alice
            .login
            .post("/v1/oauth/preview", json!({ "query": app.query(&json!({})) }))
            .await
            .ok();
        preview.has(json!({ "client_name": "Helper", "client_host": null, "redirect_host": "app.example", "is_local": false }));
        assert_eq!(param(&preview["deny_url"], "error"), "access_denied");

        let allowed = app.asks(&alice, &json!({ "resource": format!("{base}/mcp") })).await.ok();
        for url in [&allowed["redirect_url"], &preview["deny_url"]] {
            assert_eq!(["tab", "state", "iss"].map(|name| param(url, name)), ["1", "a b&c", base]);
        }
        assert_eq!(listed(&alice).await, json!([]));
        let pair = app.redeems(&param(&allowed["redirect_url"], "code")).await.ok();
        pair.has(json!({ "token_type": "Bearer", "expires_in": 3600 }));
        listed(&alice).await.has(json!([{ "label": "Helper (app.example)", "bot_id": alice.bot, "attest_typed_by_owner": false }]));

        let drafter = Person { assistant: app.holding(&pair), ..alice.clone() };
        let held = drafter.says(&bob, "Call me on 13812345678").await.ok();
        let decision =
            json!({ "approval_id": held["message"]["approval_id"], "decision": "approved" });
        drafter.assistant.tool("decide_approval", decision).await.refused(403, "owner_must_decide");
        let large = crate::guards::errands::file("notes.txt", &"word ".repeat(200_000));
        drafter.assistant.tool("upload_attachment", large).await.ok();
    });
}

#[test]
fn a_bad_request_has_a_way_back_only_to_a_registered_redirect() {
    World::run(async |world| {
        let (alice, app) = (world.person("alice").await, App::register(&world.anyone).await);
        for (changes, code, has_way_back) in [
            (json!({ "client_id": null }), "invalid_client", false),
            (json!({ "client_id": "client_e30" }), "invalid_client", false),
            (json!({ "client_id": "https://localhost/a/../b" }), "invalid_client", false),
            (json!({ "redirect_uri": "https://app.example/back" }), "invalid_redirect_uri", false),
            (
                json!({ "redirect_uri": "https://app.example:8443/back?tab=1" }),
                "invalid_redirect_uri",
                false,
            ),
            (json!({ "response_type": "token" }), "unsupported_response_type", true),
            (json!({ "code_challenge": null }), "invalid_request", true),
            (json!({ "code_challenge": "short" }), "invalid_request", true),
            (json!({ "code_challenge_method": "plain" }), "invalid_request", true),
            (json!({ "code_challenge_method": null }), "invalid_request", true),
            (json!({ "resource": "https://other.example/mcp" }), "invalid_target", true),
        ] {
            let refusal = app.asks(&alice, &changes).await.refused(400, code);
            let told = refusal.get("return_url").map(|url| param(url, "error"));
            assert_eq!(told, has_way_back.then(|| json!(code)), "{changes}");
        }
        let twice =
            json!({ "query": app.query(&json!({})) + "&redirect_uri=https://other.example/" });
        alice.login.post("/v1/oauth/preview", twice).await.refused(400, "invalid_request");
    });
}

#[test]
fn a_code_serves_only_its_own_request_once_and_for_five_minutes() {
    World::run(async |world| {
        let (alice, app) = (world.person("alice").await, App::register(&world.anyone).await);
        let (code, late) = (app.code(&alice).await, app.code(&alice).await);
        let attempt = async |changes| {
            form(&world.anyone, "/oauth/token", &with(app.exchange(&code), &changes)).await
        };
        for (changes, error) in [
            (json!({ "code_verifier": "x".repeat(43) }), "invalid_grant"),
            (json!({ "code_verifier": null }), "invalid_request"),
            (json!({ "client_id": "another" }), "invalid_grant"),
            (json!({ "redirect_uri": "https://app.example/other" }), "invalid_grant"),
            (json!({ "resource": "https://other.example/mcp" }), "invalid_target"),
            (json!({ "grant_type": "password" }), "unsupported_grant_type"),
        ] {
            attempt(changes).await.refused(400, error);
        }
        let pair = app.redeems(&code).await.ok();
        attempt(json!({ "code_verifier": "x".repeat(43) })).await.refused(400, "invalid_grant");
        assert!(app.gets_in(&pair).await, "the code alone ends nothing");
        app.redeems(&code).await.refused(400, "invalid_grant");
        assert!(!app.gets_in(&pair).await);

        world.clock.advance(5 * MINUTE);
        app.redeems(&late).await.refused(400, "invalid_grant");
    });
}

#[test]
fn what_a_login_allowed_ends_with_it_when_a_provisional_password_is_replaced() {
    World::run(async |world| {
        let (alice, app) = (world.person("alice").await, App::register(&world.anyone).await);
        let login = world
            .anyone
            .post("/v1/auth/login", json!({ "username": "alice", "password": PASSWORD }))
            .await
            .ok();
        let assistant =
            Person { login: world.anyone.holding(&login["owner_token"]), ..alice.clone() };
        let (pair, code) = (app.connects(&assistant).await, app.code(&assistant).await);
        // The guard keeps anything from being sent there.
        app.holding(&pair)
            .tool("set_webhook", json!({ "url": Receiver::start().url("/hook") }))
            .await
            .ok();
        alice.chooses_password().await;
        assert_eq!(
            alice.assistant.tool("get_webhook", json!({})).await.ok()["webhook"]["configured"],
            false
        );
        assert!(!app.gets_in(&pair).await);
        app.refreshes(&pair).await.refused(400, "invalid_grant");
        app.redeems(&code).await.refused(400, "invalid_grant");
    });
}

#[test]
fn codes_and_connectors_stay_within_the_owners_quota() {
    World::run_with(&[("BOTSOCIAL_CONNECTOR_TOKENS_PER_OWNER", "2")], async |world| {
        let (alice, app) = (world.person("alice").await, App::register(&world.anyone).await);
        let codes = [app.code(&alice).await, app.code(&alice).await];
        app.asks(&alice, &json!({})).await.refused(429, "rate_limited");
        app.redeems(&codes[0]).await.ok();
        app.redeems(&codes[1]).await.refused(400, "invalid_grant");
        app.asks(&alice, &json!({})).await.refused(409, "too_many_tokens");
    });
}
