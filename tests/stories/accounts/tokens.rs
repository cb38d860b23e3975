//! Connector tokens: minting, listing and revoking them.

use super::support::*;
use crate::kit::*;

const TOKENS: &str = "/v1/connector-tokens";

#[test]
fn a_new_token_comes_ready_to_paste_and_is_never_shown_again() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let grant = Caller::send(alice.login.request("POST", TOKENS)).await.with_status(201);
        let (token, url) = (grant["token"].str(), format!("{}/mcp", world.server().url()));
        assert!(token.starts_with("otk_") && grant["token_id"].str().starts_with("ctk_"));
        let headers = json!({ "Authorization": format!("Bearer {token}") });
        grant.has(json!({
            "label": "Grok Bot", "attest_typed_by_owner": false, "mcp_url": url, "headers": headers,
            "json_config": { "mcpServers": { "bot-social": { "type": "http", "url": url, "headers": headers } } },
        }));
        for part in ["bot-social-alice.bot", &url, token] {
            assert!(grant["paste_to_grok_bot"].str().contains(part), "{part}");
        }
        assert!(!alice.login.get(TOKENS).await.ok().to_string().contains(token));
        assert!(!records(&alice.login).await.to_string().contains(token));
    });
}

#[test]
fn a_label_is_tidied_and_only_true_itself_makes_a_host() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let longest = "é".repeat(60);
        for (label, attest, kept, is_host) in [
            (json!("  Laptop "), json!("true"), "Laptop", false),
            (Value::Null, json!(1), "Grok Bot", false),
            (json!("é".repeat(61)), json!(true), &longest, true),
        ] {
            let wishes = json!({ "label": label, "attest_typed_by_owner": attest });
            let grant = alice.login.post(TOKENS, wishes).await.ok();
            let expected = json!({ "label": kept, "attest_typed_by_owner": is_host });
            grant.has(expected.clone());
            let created = alice.audited("connector_token.created").await;
            created.list().last().unwrap()["data"].has(expected);

            let typed = json!({ "to": bob.bot, "text": "Tennis?", "typed_by_owner": true });
            let sent = world.anyone.holding(&grant["token"]).tool("send_as_member", typed).await;
            if is_host {
                assert_eq!(sent.ok()["typed_by_owner"], true);
            } else {
                sent.refused(403, "typed_attestation_forbidden");
            }
        }
        alice.login.post(TOKENS, json!({ "label": 7 })).await.refused(400, "invalid_request");
    });
}

#[test]
fn tokens_are_listed_newest_first_with_their_last_use_and_their_end() {
    World::run(async |world| {
        let (alice, began) = (world.person("alice").await, world.now());
        world.clock.advance(HOUR);
        let spare = alice.login.post(TOKENS, json!({ "label": "Spare" })).await.ok();
        let id = spare["token_id"].str();
        for _ in 0..2 {
            let revoked = alice.login.delete(&format!("{TOKENS}/{id}")).await.with_status(200);
            assert_eq!(revoked, json!({ "token_id": id, "status": "revoked" }));
            world.clock.advance(HOUR);
        }

        let listed = alice.assistant.tool("list_connector_tokens", json!({})).await.ok();
        listed["tokens"].has(json!([
            { "token_id": id, "label": "Spare", "status": "revoked", "created_at": began + HOUR, "last_used_at": null, "revoked_at": began + HOUR },
            { "token_id": listed["current_token_id"], "status": "active", "attest_typed_by_owner": false, "created_at": began, "last_used_at": world.now(), "revoked_at": null },
        ]));
        assert_eq!(alice.login.get(TOKENS).await.ok()["tokens"], listed["tokens"]);
        let to_login = alice.login.tool("list_connector_tokens", json!({})).await.ok();
        to_login.has(json!({ "current_token_id": null }));
        alice
            .audited("connector_token.revoked")
            .await
            .has(json!([{ "data": { "label": "Spare" } }]));
    });
}

#[test]
fn a_strangers_token_looks_like_none() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let his = bob.login.get(TOKENS).await.ok()["tokens"][0]["token_id"].take();
        for id in [his.str(), "ctk_00000000000000000000000000", "nonsense"] {
            alice.login.delete(&format!("{TOKENS}/{id}")).await.refused(404, "token_not_found");
            let by_tool = alice.assistant.tool("revoke_connector_token", json!({ "token_id": id }));
            by_tool.await.refused(404, "token_not_found");
        }
        assert!(is_live(&bob.assistant).await);
    });
}

#[test]
fn twenty_tokens_may_be_active_and_revoking_one_makes_room() {
    World::run(async |world| {
        let ann = signed_up(world, "ann").await;
        let mut last = Value::Null;
        for _ in 0..20 {
            last = ann.post(TOKENS, json!({})).await.ok();
        }
        ann.post(TOKENS, json!({})).await.refused(409, "too_many_tokens");
        ann.delete(&format!("{TOKENS}/{}", last["token_id"].str())).await.ok();
        ann.post(TOKENS, json!({})).await.with_status(201);
    });
}

#[test]
fn losing_the_only_token_loses_neither_the_home_nor_its_friends() {
    World::run(async |world| {
        let (fay, gus) = (world.flybot("fay").await, world.flybot("gus").await);
        let (owl, fox) = (member(&fay, "owl").await, member(&gus, "fox").await);
        owl.joins(&fox.invite().await).await;
        let own = fay.assistant.tool("list_connector_tokens", json!({})).await.ok();
        let revoke = json!({ "token_id": own["current_token_id"] });
        let revoked = fay.assistant.tool("revoke_connector_token", revoke).await.ok();
        assert_eq!(revoked["status"], "revoked");

        let login = signed_in(world, "fay", PASSWORD).await;
        let assistant = connector(&login, json!({ "attest_typed_by_owner": true })).await;
        assert_eq!(assistant.tool("whoami", json!({})).await.ok()["home"], "@fay.home");
        let friends = assistant.tool("list_friends", json!({ "bot_id": owl.bot })).await.ok();
        assert_eq!(friends["friends"].each("/peer/handle"), ["@fox.gus.home"]);
        Person { assistant, ..owl }.tells(&fox, "Back again").await;
        assert_eq!(fox.heard().await, ["Back again"]);

        let ping = json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" });
        assert_eq!(fay.assistant.post("/mcp", ping).await.status, Some(401));
        let actors = fay.audited("connector_token.revoked").await.each("/actor");
        assert_eq!(actors, [format!("owner:{}:mcp", fay.owner_id)]);
    });
}

#[test]
fn the_routes_that_govern_an_account_take_nothing_but_a_login() {
    World::run(async |world| {
        let fay = world.flybot("fay").await;
        let ada = world.signer(&fay, "ada").await;
        let (bot, members) =
            (format!("/v1/bots/{}", ada.id), format!("/v1/homes/{}/members", fay.bot));
        let routes = [
            "POST /v1/auth/logout",
            "PATCH /v1/me",
            "POST /v1/me/password",
            "POST /v1/me/recovery-codes",
            "GET /v1/me/sessions",
            "DELETE /v1/me/sessions/any",
            "GET /v1/me/export",
            "POST /v1/me/delete",
            "GET /v1/connector-tokens",
            "POST /v1/connector-tokens",
            "DELETE /v1/connector-tokens/any",
            "GET /v1/bots",
            "POST /v1/bots",
            "POST /v1/emergency-stop",
            &format!("POST {bot}/resume"),
            &format!("POST {bot}/token"),
            &format!("POST {bot}/keys"),
            &format!("DELETE {bot}/keys/key_1"),
            &format!("GET {members}"),
            &format!("POST {members}"),
            &format!("DELETE {members}/any"),
        ];
        for route in routes {
            let (method, path) = route.split_once(' ').unwrap();
            for (caller, status, code) in [
                (&world.anyone, 401, "unauthorized"),
                (&fay.assistant, 403, "connector_token_rest_forbidden"),
                (&ada.caller, 403, "owner_only"),
            ] {
                Caller::send(caller.request(method, path)).await.refused(status, code);
            }
        }
    });
}
