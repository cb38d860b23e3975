//! A FlyBot home, and adding members to it.

use super::support::*;
use crate::kit::*;

const MEMBERS: &str = "/v1/homes/fay.home/members";

#[test]
fn a_member_is_a_bot_in_custody_under_its_homes_name() {
    World::run(async |world| {
        let fay = world.flybot("fay").await;
        let wishes = json!({ "name": "Owl", "display_name": "Wise Owl", "avatar": "🦉", "color": "#a1b2c3", "local_id": 7 });
        let owl = fay.login.post(MEMBERS, wishes).await.with_status(201);
        let id = owl["bot_id"].str();
        assert_eq!(
            owl,
            json!({ "bot_id": id, "handle": "@owl.fay.home", "home": "@fay.home", "status": "active" })
        );
        row(&fay, id).await.has(json!({ "integration_type": "flybot-member", "custodial": true }));
        let audited = records(&fay.login).await;
        json!(audited.list().last_chunk::<3>()).has(json!([
            { "action": "bot.registered", "subject": id },
            { "action": "bot.custody_enabled", "data": { "mode": "added" } },
            { "action": "home.member_added", "data": { "handle": "@owl.fay.home" } },
        ]));
        assert!(fay.audited("home.member_added").await[0]["data"]["home"].is_string());

        member(&fay, "Arctic Fox").await;
        world.signer(&fay, "ada").await;
        let listed = fay.login.get(MEMBERS).await.with_status(200);
        listed["members"].has(json!([
            { "bot_id": id, "handle": "@owl.fay.home", "display_name": "Wise Owl", "avatar": "🦉", "avatar_kind": "emoji", "color": "#a1b2c3", "avatar_updated_at": world.now() },
            { "handle": "@arctic-fox.fay.home", "display_name": "arctic-fox", "avatar": null, "color": null },
        ]));
        for home in [&fay.bot, "@FAY.home"] {
            assert_eq!(
                fay.assistant.tool("list_home_members", json!({ "home": home })).await.ok(),
                listed
            );
        }
    });
}

#[test]
fn a_members_name_becomes_one_label_of_its_handle() {
    World::run(async |world| {
        let fay = world.flybot("fay").await;
        for (name, label) in
            [("  Mr. Owl!! ", "mr-owl"), ("a.b_c", "a-b-c"), ("-7-", "7"), ("猫cat", "cat")]
        {
            assert_eq!(member(&fay, name).await.handle, format!("@{label}.fay.home"));
        }
        for (wishes, code) in [
            (json!({}), "invalid_request"),
            (json!({ "name": "" }), "invalid_request"),
            (json!({ "name": "猫 -" }), "invalid_request"),
            (json!({ "name": ["owl"] }), "invalid_request"),
            (json!({ "name": "owl", "display_name": 42 }), "invalid_request"),
            (json!({ "name": "owl", "avatar": "No Such" }), "invalid_avatar"),
            (json!({ "name": "owl", "color": "red" }), "invalid_color"),
        ] {
            fay.login.post(MEMBERS, wishes).await.refused(400, code);
        }
        assert_eq!(fay.login.get(MEMBERS).await.ok()["members"].list().len(), 4);
    });
}

#[test]
fn long_names_stay_apart_and_can_be_written_to() {
    World::run(async |world| {
        let (name, stem) = ("h".repeat(32), "m".repeat(38));
        let (home, bob) = (world.flybot(&name).await, world.person("bob").await);
        let longest = member(&home, &format!("{stem}a")).await;
        assert_eq!(longest.handle, format!("@{stem}a.{name}.home"));

        let mut bots = vec![longest.bot.clone()];
        for ending in ["b", "a-one", "a-two"] {
            let added = member(&home, &format!("{stem}{ending}")).await;
            let (label, rest) = added.handle[1..].split_once('.').unwrap();
            assert!(label.len() <= 39 && rest == &home.handle[1..], "{}", added.handle);
            assert_eq!(member(&home, &format!("{stem}{ending}")).await.bot, added.bot);
            assert!(!bots.contains(&added.bot));
            bots.push(added.bot);
        }
        bob.joins(&longest.invite().await).await;
        bob.tells(&longest, "What a long name").await;
        assert_eq!(longest.heard().await, ["What a long name"]);
    });
}

#[test]
fn adding_a_member_again_changes_only_what_is_given() {
    World::run(async |world| {
        let fay = world.flybot("fay").await;
        let wishes = json!({ "name": "owl", "display_name": "Wise Owl", "avatar": "owl", "color": "#a1b2c3" });
        let id = fay.login.post(MEMBERS, wishes).await.ok()["bot_id"].take();
        for (wishes, shown) in [
            (json!({ "name": "OWL" }), json!({ "display_name": "Wise Owl", "avatar": "owl" })),
            (
                json!({ "name": "owl", "display_name": "Hoot", "avatar": null }),
                json!({ "display_name": "Hoot", "avatar": null, "color": "#a1b2c3" }),
            ),
        ] {
            let again = fay.login.post(MEMBERS, wishes).await.with_status(201);
            again.has(json!({ "bot_id": id, "status": "active", "reactivated": true }));
            fay.login.get(MEMBERS).await.ok()["members"].has(json!([shown]));
        }
        assert_eq!(fay.audited("home.member_added").await.list().len(), 1);
        fay.audited("home.member_reactivated").await.has(json!([]));
    });
}

#[test]
fn a_member_that_is_added_many_times_at_once_exists_once() {
    World::run(async |world| {
        let fay = world.flybot("fay").await;
        let added = futures_util::future::join_all((0..8).map(|_| member(&fay, "owl"))).await;
        assert!(added.iter().all(|owl| owl.bot == added[0].bot));
    });
}

#[test]
fn only_ones_own_home_is_a_home() {
    World::run(async |world| {
        let (fay, gus) = (world.flybot("fay").await, world.flybot("gus").await);
        let (owl, fox) = (member(&fay, "owl").await, member(&gus, "fox").await);
        let lookalike = json!({ "handle": "den", "integration_type": "flybot-home" });
        fay.login.post("/v1/bots", lookalike).await.ok();
        for home in [&gus.bot, "gus.home", &owl.bot, "den", UNKNOWN_BOT, "nowhere.home"] {
            let (path, arguments) = (
                format!("/v1/homes/{home}/members"),
                json!({ "home": home, "name": "fox", "member": fox.bot }),
            );
            fay.login.get(&path).await.refused(404, "home_not_found");
            fay.login.post(&path, arguments.clone()).await.refused(404, "home_not_found");
            fay.login.delete(&format!("{path}/{}", fox.bot)).await.refused(404, "home_not_found");
            for tool in ["list_home_members", "add_home_member", "remove_home_member"] {
                fay.assistant.tool(tool, arguments.clone()).await.refused(404, "home_not_found");
            }
        }
    });
}

#[test]
fn a_member_cannot_take_a_handle_that_another_bot_has() {
    World::run(async |world| {
        let wishes = json!({ "bot_handle": "nest" });
        let nest = world.anyone.post("/v1/onboard/flybot", wishes).await.ok();
        world.signer(&world.person("bob").await, "owl.nest").await;
        let host = world.anyone.holding(&nest["connector"]["token"]);
        let added = host.tool("add_home_member", json!({ "home": "nest", "name": "owl" })).await;
        // FlyBot picks another name when it reads this word.
        assert!(added.refused(409, "handle_taken")["message"].str().contains("taken"));
    });
}

#[test]
fn a_friend_of_the_home_is_no_friend_of_its_members() {
    World::run(async |world| {
        let (fay, bob) = (world.flybot("fay").await, world.person("bob").await);
        let owl = member(&fay, "owl").await;
        bob.joins(&fay.invite().await).await;
        bob.tells(&fay, "Anyone home?").await;
        bob.says(&owl, "And you?").await.refused(403, "no_relationship");
        owl.says(&bob, "I am").await.refused(403, "no_relationship");
        assert!(owl.heard().await.is_empty());
    });
}
