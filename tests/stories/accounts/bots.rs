//! Registering Bots, listing them, and their tokens.

use ed25519_dalek::{SigningKey, pkcs8::DecodePrivateKey};

use super::support::*;
use crate::kit::*;

#[test]
fn a_bot_with_no_key_is_given_a_pair_that_the_server_does_not_keep() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let bot = alice.login.post("/v1/bots", json!({ "handle": " @Ada_1 " })).await;
        let bot = bot.with_status(201);
        let key = SigningKey::from_pkcs8_pem(bot["key"]["private_key_pem"].str()).unwrap();
        let (kid, public_key) = ("key_2027_01", public_half(&key));
        let no_look = json!({ "avatar": null, "avatar_kind": null, "color": null, "avatar_updated_at": null });
        bot.has(no_look.clone());
        bot.has(json!({
            "owner_id": alice.owner_id, "handle": "@ada_1", "status": "active",
            "key": { "kid": kid, "public_key": public_key },
        }));
        assert!(bot["bot_token"].str().starts_with("btk_"));

        let listed = row(&alice, bot["bot_id"].str()).await;
        listed.has(no_look.clone());
        listed.has(json!({
            "handle": "ada_1", "display_name": "ada_1", "description": null, "integration_type": "rest",
            "status": "active", "created_at": world.now(), "custodial": false,
            "keys": [{ "kid": kid, "alg": "Ed25519", "public_key": public_key, "status": "active", "created_at": world.now(), "expires_at": null }],
            "draft_budget": { "used": 0, "limit": 60, "resets_in": null },
        }));
        let me = world.anyone.holding(&bot["bot_token"]).get("/v1/me").await.ok();
        me.has(no_look);
        me.has(json!({
            "kind": "bot", "bot_id": bot["bot_id"], "handle": "@ada_1", "display_name": "ada_1", "description": null,
            "owner_display_name": "alice", "owner_verified": true, "status": "active",
        }));
        alice.audited("bot.registered").await[1]["data"].has(json!({
            "handle": "@ada_1", "kid": kid, "public_key": public_key, "integration_type": "rest",
        }));
    });
}

#[test]
fn a_bot_keeps_the_key_name_and_look_that_it_is_given() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let public_key = public_half(&SigningKey::from_bytes(&[7; 32]));
        let wishes = json!({
            "handle": "a".repeat(40), "display_name": "@Ada\nL", "integration_type": "grok-bot",
            "avatar": "owl", "color": "#a1b2c3",
            "public_key": { "alg": "Ed25519", "kid": "mine", "value": public_key },
        });
        let bot = alice.login.post("/v1/bots", wishes).await.with_status(201);
        assert_eq!(bot["key"], json!({ "kid": "mine", "public_key": public_key }));
        row(&alice, bot["bot_id"].str()).await.has(json!({
            "display_name": "Ada L", "integration_type": "grok-bot", "custodial": false,
            "avatar": "owl", "avatar_kind": "preset", "color": "#a1b2c3", "avatar_updated_at": world.now(),
        }));
        let registered = alice.audited("bot.registered").await;
        assert_eq!(registered[1]["data"]["color"], "#a1b2c3");
        assert!(registered[1]["data"]["avatar"].is_string());
    });
}

#[test]
fn each_bad_field_of_a_registration_has_its_refusal() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let value = public_half(&SigningKey::from_bytes(&[7; 32]));
        let cases = [
            ("handle", json!("a"), "invalid_request"),
            ("handle", json!("a".repeat(41)), "invalid_request"),
            ("handle", json!("@@ada"), "invalid_request"),
            ("handle", json!("a b"), "invalid_request"),
            ("handle", json!("ada.HOME"), "invalid_request"),
            ("handle", json!("owl.fay.home"), "invalid_request"),
            ("avatar", json!("Not A Preset"), "invalid_avatar"),
            ("color", json!("red"), "invalid_color"),
            ("public_key", json!({ "alg": "RSA", "kid": "k", "value": value }), "invalid_request"),
            ("public_key", json!({ "kid": 1, "value": value }), "invalid_request"),
            ("public_key", json!({ "kid": "k", "value": value[4..] }), "invalid_public_key"),
            ("public_key", json!({ "kid": "k", "value": "not base64!" }), "invalid_public_key"),
        ];
        for (field, flawed, code) in cases {
            let mut wishes = json!({ "handle": "ada" });
            wishes[field] = flawed;
            alice.login.post("/v1/bots", wishes).await.refused(400, code);
        }
        alice.login.post("/v1/bots", json!({ "handle": "ada" })).await.with_status(201);
    });
}

#[test]
fn a_handle_is_taken_in_every_spelling_and_is_not_named_to_a_stranger() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let wishes = json!({ "handle": "@Alice.Bot" });
        alice.login.post("/v1/bots", wishes.clone()).await.refused(409, "handle_taken");
        let refusal = bob.login.post("/v1/bots", wishes).await.refused(409, "handle_taken");
        assert!(!refusal.to_string().to_lowercase().contains("alice"), "{refusal}");
    });
}

#[test]
fn an_owner_has_only_so_many_bots_members_included() {
    World::run_with(&[("BOTSOCIAL_BOTS_PER_OWNER", "2")], async |world| {
        let fay = world.flybot("fay").await;
        let owl = member(&fay, "owl").await;
        fay.login.post("/v1/bots", json!({ "handle": "ada" })).await.refused(409, "quota_exceeded");
        let fox = json!({ "home": fay.bot, "name": "fox" });
        fay.assistant.tool("add_home_member", fox).await.refused(409, "quota_exceeded");
        assert_eq!(member(&fay, "owl").await.bot, owl.bot);
    });
}

#[test]
fn the_draft_budget_shows_the_last_hour() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.says(&bob, "Tennis on Saturday?").await.ok();
        world.clock.advance(20 * MINUTE);
        alice.says(&bob, "Bring a racket").await.ok();
        for (minutes, used, resets_in) in [(0, 2, Some(2400)), (45, 1, Some(900)), (20, 0, None)] {
            world.clock.advance(minutes * MINUTE);
            let budget = json!({ "used": used, "limit": 60, "resets_in": resets_in });
            assert_eq!(row(&alice, &alice.bot).await["draft_budget"], budget);
        }
    });
}

#[test]
fn a_new_bot_token_ends_the_ones_before_it() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let ada = world.signer(&alice, "ada").await;
        let mut holder = ada.caller;
        for _ in 0..2 {
            assert!(is_live(&holder).await);
            let rotated = alice.login.post(&format!("/v1/bots/{}/token", ada.id), json!({})).await;
            let rotated = rotated.with_status(200);
            assert_eq!(rotated["bot_id"], ada.id);
            assert!(!is_live(&holder).await);
            holder = holder.holding(&rotated["bot_token"]);
        }
        assert_eq!(holder.get("/v1/me").await.ok()["bot_id"], ada.id);
        assert_eq!(alice.audited("bot.token_rotated").await.each("/subject"), [ada.id.as_str(); 2]);
    });
}

#[test]
fn a_bot_is_managed_by_its_id_and_only_by_its_owner() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let value = public_half(&SigningKey::from_bytes(&[7; 32]));
        for (bot, status, code) in [
            (bob.bot.as_str(), 403, "forbidden"),
            (UNKNOWN_BOT, 404, "bot_not_found"),
            ("alice.bot", 404, "bot_not_found"),
        ] {
            let body = json!({ "bot_id": bot, "kid": "new", "value": value, "color": "#112233" });
            for (method, path) in [
                ("POST", format!("/v1/bots/{bot}/token")),
                ("POST", format!("/v1/bots/{bot}/keys")),
                ("DELETE", format!("/v1/bots/{bot}/keys/new")),
                ("PATCH", format!("/v1/bots/{bot}/profile")),
                ("POST", format!("/v1/bots/{bot}/resume")),
            ] {
                alice.login.rest(method, &path, body.clone()).await.refused(status, code);
            }
            for tool in ["update_bot_profile", "enable_custody", "disable_custody"] {
                alice.assistant.tool(tool, body.clone()).await.refused(status, code);
            }
            // A stop is urgent, so it alone takes a handle too.
            if bot != "alice.bot" {
                alice.login.post("/v1/emergency-stop", body.clone()).await.refused(status, code);
                alice.assistant.tool("emergency_stop", body).await.refused(status, code);
            }
        }
    });
}
