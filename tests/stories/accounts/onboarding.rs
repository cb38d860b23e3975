//! An account, a Bot and a connector in one call.

use std::collections::HashSet;

use super::support::*;
use crate::kit::*;

#[test]
fn a_name_is_enough_for_an_account_a_bot_and_a_connector() {
    World::run(async |world| {
        let name = "Anne-Marie de la Fontaine";
        let done = world.anyone.post("/v1/onboard", json!({ "display_name": name })).await;
        let done = done.with_status(201);
        let (username, password) = (done["username"].str(), done["generated_password"].str());
        assert!(is_hex(username.strip_prefix("annemariedelafon").unwrap(), 6));
        assert_eq!(password.len(), 16);
        assert!(!done["password_note"].str().is_empty());
        done.has(json!({
            "bot": { "handle": format!("@{username}.bot"), "custodial": true },
            "connector": { "label": "Grok Bot", "attest_typed_by_owner": false },
        }));
        for secret in ["owner_token", "bot_token", "PRIVATE KEY"] {
            assert!(!done.to_string().contains(secret), "{secret}");
        }

        let login = signed_in(world, username, password).await;
        let me = login.get("/v1/me").await.ok();
        me.has(json!({
            "display_name": name, "password_provisional": true, "home": null,
            "bots": [{ "id": done["bot"]["bot_id"], "display_name": name, "integration_type": "grok-bot", "custodial": true }],
        }));
        let kid = &me["bots"][0]["keys"][0]["kid"];
        records(&login).await.has(json!([
            { "action": "owner.registered" },
            { "action": "bot.registered" },
            { "action": "bot.custody_enabled", "data": { "kid": kid, "mode": "onboarded" } },
            { "action": "connector_token.created" },
            { "action": "owner.login" },
        ]));
    });
}

#[test]
fn empty_fields_take_their_defaults_and_given_ones_are_kept() {
    World::run(async |world| {
        let mut wishes = json!({
            "username": "Ann", "password": PASSWORD, "display_name": "Ann B", "timezone": "Asia/Tokyo",
            "bot_handle": " @Jeeves ", "bot_display_name": "Mr J", "label": "Laptop", "integration_type": "script",
        });
        let done = world.anyone.post("/v1/onboard", wishes.clone()).await.ok();
        done.has(json!({ "username": "Ann", "bot": { "handle": "@jeeves" }, "connector": { "label": "Laptop" } }));
        assert_eq!((done.get("generated_password"), done.get("password_note")), (None, None));
        signed_in(world, "ann", PASSWORD).await.get("/v1/me").await.ok().has(json!({
            "display_name": "Ann B", "timezone": "Asia/Tokyo", "password_provisional": true,
            "bots": [{ "handle": "jeeves", "display_name": "Mr J", "integration_type": "script" }],
        }));

        wishes.as_object_mut().unwrap().values_mut().for_each(|value| *value = "".into());
        let done = world.anyone.post("/v1/onboard", wishes).await.ok();
        let username = done["username"].str();
        assert!(is_hex(username.strip_prefix("owner").unwrap(), 6));
        let login = signed_in(world, username, done["generated_password"].str()).await;
        login.get("/v1/me").await.ok().has(json!({
            "display_name": username, "timezone": "UTC",
            "bots": [{ "display_name": format!("{username}.bot"), "integration_type": "grok-bot" }],
        }));
    });
}

#[test]
fn a_refused_onboarding_keeps_neither_name_and_leaves_no_record() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let cases = [
            ("bot_handle", json!("@ALICE.bot"), 409, "handle_taken"),
            ("bot_handle", json!("x"), 400, "invalid_request"),
            ("username", json!("Alice"), 409, "username_taken"),
            ("timezone", json!("Mars/Olympus"), 400, "invalid_timezone"),
            ("bot_display_name", json!(1), 400, "invalid_request"),
            ("label", json!(["x"]), 400, "invalid_request"),
            ("integration_type", json!({}), 400, "invalid_request"),
        ];
        let fine = json!({ "username": "ann", "password": PASSWORD, "bot_handle": "jeeves" });
        for door in ["/v1/onboard", "/v1/onboard/flybot"] {
            for (field, value, status, code) in &cases {
                let mut wishes = fine.clone();
                wishes[field] = value.clone();
                world.anyone.post(door, wishes).await.refused(*status, code);
            }
        }
        cannot_sign_in(world, "ann", PASSWORD).await;
        world.anyone.post("/v1/onboard", fine).await.with_status(201);

        let hers = records(&signed_in(world, "ann", PASSWORD).await).await;
        let last_before = records(&alice.login).await.list().last().unwrap()["seq"].as_i64();
        assert_eq!(hers[0]["seq"], last_before.unwrap() + 1);
    });
}

#[test]
fn a_derived_handle_steps_aside_for_one_that_is_taken() {
    World::run(async |world| {
        world.signer(&world.person("alice").await, "bob.bot").await;
        let bob = world.person("bob").await;
        let suffix = bob.handle.strip_prefix("@bob").and_then(|rest| rest.strip_suffix(".bot"));
        assert!(is_hex(suffix.unwrap(), 6), "{}", bob.handle);
    });
}

#[test]
fn flybot_gets_a_home_and_a_token_that_speaks_for_the_person() {
    World::run(async |world| {
        let wishes =
            json!({ "display_name": "Ann B. 2", "label": "Mine", "integration_type": "rest" });
        let done = world.anyone.post("/v1/onboard/flybot", wishes).await.with_status(201);
        done.has(json!({
            "bot": { "handle": "@annb2.home", "custodial": true },
            "home": done["bot"],
            "mcp_url": format!("{}/mcp", world.server().url()),
            "connector": { "label": "FlyBot", "attest_typed_by_owner": true },
        }));
        let host = world.anyone.holding(&done["connector"]["token"]);
        host.tool("whoami", json!({})).await.ok().has(json!({
            "owner_id": done["owner_id"], "home": "@annb2.home", "home_name": "Ann B. 2",
            "bots": [{ "integration_type": "flybot-home" }],
        }));
    });
}

#[test]
fn a_home_is_named_after_its_owner_unless_a_handle_is_chosen() {
    World::run(async |world| {
        let cases = [
            (json!({ "display_name": "Z".repeat(50) }), format!("@{}.home", "z".repeat(32))),
            (json!({ "username": "Ann.B" }), "@annb.home".to_owned()),
            (json!({ "display_name": "😀" }), "@flybot.home".to_owned()),
            (json!({ "display_name": "Cy", "bot_handle": "Nest.home" }), "@nest.home".to_owned()),
        ];
        for (wishes, handle) in cases {
            let done = world.anyone.post("/v1/onboard/flybot", wishes).await.ok();
            assert_eq!(done["home"]["handle"], handle);
        }
        for (handle, status, code) in
            [("nest.home", 409, "handle_taken"), ("owl.nest.home", 400, "invalid_request")]
        {
            let answer = world.anyone.post("/v1/onboard/flybot", json!({ "bot_handle": handle }));
            answer.await.refused(status, code);
        }
    });
}

#[test]
fn owners_of_one_name_or_of_no_latin_letters_each_get_a_home_of_their_own() {
    World::run(async |world| {
        let mut homes = HashSet::new();
        for name in ["张三", "李四"].into_iter().chain(["FlyBot"; 13]) {
            let done = world.anyone.post("/v1/onboard/flybot", json!({ "display_name": name }));
            let handle = done.await.with_status(201)["home"]["handle"].str().to_owned();
            let suffix = handle.strip_prefix("@flybot").and_then(|rest| rest.strip_suffix(".home"));
            assert!(is_hex(suffix.unwrap(), if homes.is_empty() { 0 } else { 6 }), "{handle}");
            homes.insert(handle);
        }
        assert_eq!(homes.len(), 15);
    });
}
