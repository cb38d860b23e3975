//! The life of a connector that came by OAuth.

use futures_util::future::join_all;

use super::listed;
use crate::kit::*;

const PUBLIC: (&str, &str) = ("PUBLIC_BASE_URL", "https://bots.example.com");

async fn connected(world: &World) -> (Person, App, Value) {
    let (alice, app) = (world.person("alice").await, App::register(&world.anyone).await);
    let pair = app.connects(&alice).await;
    assert!(app.gets_in(&pair).await);
    (alice, app, pair)
}

#[test]
fn an_access_token_ends_on_the_hour_and_a_refresh_replaces_both_tokens_of_the_same_connector() {
    World::run_with(&[PUBLIC], async |world| {
        let (alice, app, first) = connected(world).await;
        let id = listed(&alice).await.each("/token_id");
        world.clock.advance(HOUR.checked_sub(SECOND).unwrap());
        assert!(app.gets_in(&first).await);
        world.clock.advance(SECOND);
        assert!(!app.gets_in(&first).await);

        world.restart().await;
        let second = app.refreshes(&first).await.ok();
        assert!(app.gets_in(&second).await);
        let third = app.refreshes(&second).await.ok();
        assert_eq!((app.gets_in(&second).await, app.gets_in(&third).await), (false, true));
        assert_eq!(listed(&alice).await.each("/token_id"), id);
    });
}

#[test]
fn refreshes_that_cross_or_are_repeated_at_once_all_get_the_same_pair() {
    World::run(async |world| {
        let (_, app, first) = connected(world).await;
        let answers: Vec<_> = join_all((0..8).map(|_| app.refreshes(&first)))
            .await
            .into_iter()
            .map(Answer::ok)
            .collect();
        assert!(answers.iter().all(|pair| *pair == answers[0]));
        world.clock.advance(29 * SECOND);
        let again = app.refreshes(&first).await.ok();
        again.has(json!({ "refresh_token": answers[0]["refresh_token"], "expires_in": 3571 }));
        assert!(app.gets_in(&again).await);
    });
}

#[test]
fn a_spent_refresh_token_that_comes_back_ends_the_connector_and_is_audited() {
    for is_late in [true, false] {
        World::run(async |world| {
            let (alice, app, first) = connected(world).await;
            let mut latest = app.refreshes(&first).await.ok();
            if is_late {
                world.clock.advance(30 * SECOND);
            } else {
                latest = app.refreshes(&latest).await.ok();
            }
            assert!(app.gets_in(&latest).await);
            app.refreshes(&first).await.refused(400, "invalid_grant");
            assert!(!app.gets_in(&latest).await);
            app.refreshes(&latest).await.refused(400, "invalid_grant");
            listed(&alice).await.has(json!([{ "status": "revoked" }]));
            alice.audited("connector_token.reused").await.has(json!([{ "actor": "platform" }]));
        });
    }
}

#[test]
fn the_owner_or_either_token_revokes_both() {
    World::run(async |world| {
        let (alice, app, _) = connected(world).await;
        let revoke = async |token: &Value| {
            form(&world.anyone, "/oauth/revoke", &json!({ "token": token })).await.ok()
        };
        for way in ["access_token", "refresh_token", "owner"] {
            let pair = app.connects(&alice).await;
            assert!(app.gets_in(&pair).await);
            if let Some(token) = pair.get(way) {
                revoke(token).await;
            } else {
                let id = listed(&alice).await[0]["token_id"].take();
                alice.login.delete(&format!("/v1/connector-tokens/{}", id.str())).await.ok();
            }
            assert!(!app.gets_in(&pair).await, "{way}");
            app.refreshes(&pair).await.refused(400, "invalid_grant");
        }
        for other in [json!("unknown"), json!(alice.login.token), json!(alice.assistant.token)] {
            assert_eq!(revoke(&other).await, json!({}));
        }
        alice.assistant.tool("whoami", json!({})).await.ok();
        assert_eq!(
            listed(&alice).await.each("/status"),
            ["revoked", "revoked", "revoked", "active"]
        );
    });
}

#[test]
fn each_token_works_only_for_its_own_purpose_client_and_origin() {
    World::run(async |world| {
        let (_, app, pair) = connected(world).await;
        let swapped =
            json!({ "access_token": pair["refresh_token"], "refresh_token": pair["access_token"] });
        assert!(!app.gets_in(&swapped).await);
        app.refreshes(&swapped).await.refused(400, "invalid_grant");
        let other = App { anyone: world.anyone.clone(), id: "another".to_owned() };
        other.refreshes(&pair).await.refused(400, "invalid_grant");
        let elsewhere = app.holding(&pair).request("POST", "/mcp").header("host", "other.example");
        assert_eq!(elsewhere.send().await.unwrap().status(), 401);
        assert!(app.gets_in(&app.refreshes(&pair).await.ok()).await);
    });
}

#[test]
fn a_suspension_holds_up_a_refresh_and_the_operator_cannot_make_the_token_lasting() {
    World::run(async |world| {
        let (alice, app, pair) = connected(world).await;
        let id = listed(&alice).await[0]["token_id"].take();
        world
            .operator(&format!("admin reissue-token alice --token {}", id.str()))
            .await
            .fails("came by OAuth");
        assert!(world.operator("admin suspend alice").await.ok().contains("(suspended)"));
        app.refreshes(&pair).await.refused(503, "temporarily_unavailable");
        assert!(!world.operator("admin reinstate alice").await.ok().contains("(suspended)"));
        assert!(app.gets_in(&app.refreshes(&pair).await.ok()).await);
    });
}

#[test]
fn a_revocation_ends_the_clients_own_webhook_and_the_rest_of_its_batch() {
    World::run(async |world| {
        let (alice, app, pair) = connected(world).await;
        let (client, other) = (app.holding(&pair), app.connects(&alice).await);
        // The guard keeps anything from being sent there.
        client.tool("set_webhook", json!({ "url": Receiver::start().url("/hook") })).await.ok();
        let is_hooked = async || {
            alice.assistant.tool("get_webhook", json!({})).await.ok()["webhook"]["configured"]
                == true
        };
        form(&world.anyone, "/oauth/revoke", &json!({ "token": other["access_token"] })).await.ok();
        assert!(is_hooked().await);

        let own =
            client.tool("list_connector_tokens", json!({})).await.ok()["current_token_id"].take();
        let call = |id: u8, name: &str, arguments| json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": { "name": name, "arguments": arguments } });
        let batch = json!([
            call(1, "revoke_connector_token", json!({ "token_id": own })),
            call(2, "list_conversations", json!({}))
        ]);
        client
            .post("/mcp", batch)
            .await
            .ok()
            .has(json!([{ "id": 1, "result": {} }, { "id": 2, "error": { "code": -32001 } }]));
        assert!(!is_hooked().await);
    });
}
