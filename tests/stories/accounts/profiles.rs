//! A Bot's name and description, and who may read them.

use super::support::*;
use crate::kit::*;

fn profile_of(bot: &str) -> String {
    format!("/v1/bots/{bot}/profile")
}

#[test]
fn an_edit_changes_the_fields_that_it_names_and_tells_nobody() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (path, heard) = (profile_of(&alice.bot), bob.login.get("/v1/events").await.ok());
        let edit = json!({ "display_name": "@Ann\nMarie", "description": " Plays tennis " });
        alice.login.rest("PATCH", &path, edit).await.with_status(200).has(json!({
            "bot_id": alice.bot, "handle": "@alice.bot", "display_name": "Ann Marie", "description": "Plays tennis",
            "owner_display_name": "alice", "owner_verified": true, "avatar": null, "color": null,
        }));
        let mut edited =
            alice.assistant.rest("PATCH", &path, json!({ "color": "#112233" })).await.ok();
        edited.has(json!({ "display_name": "Ann Marie", "description": "Plays tennis" }));
        edited["owner_timezone"] = "UTC".into();
        assert_eq!(alice.login.get(&path).await.ok(), edited);
        assert_eq!(alice.assistant.tool("get_bot_profile", json!({})).await.ok(), edited);

        let cleared = alice.assistant.tool("update_bot_profile", json!({ "description": null }));
        cleared.await.ok().has(json!({ "description": null, "color": "#112233" }));
        let (by_login, by_tool) =
            (format!("owner:{}", alice.owner_id), format!("owner:{}:mcp", alice.owner_id));
        let updates = alice.audited("bot.profile_updated").await;
        assert_eq!(updates.each("/actor"), [by_login, by_tool.clone(), by_tool]);
        let changes = [
            json!({ "display_name": "Ann Marie", "description": "set" }),
            json!({ "color": "#112233" }),
            json!({ "description": "cleared" }),
        ];
        assert_eq!(updates.each("/data"), changes);
        assert_eq!(bob.login.get("/v1/events").await.ok(), heard);
    });
}

#[test]
fn a_bad_edit_writes_nothing() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let path = profile_of(&alice.bot);
        let before = alice.login.get(&path).await.ok();
        for (edit, code) in [
            (json!({}), "invalid_request"),
            (json!({ "handle": "other" }), "invalid_request"),
            (json!({ "display_name": "@", "color": "#112233" }), "invalid_request"),
            (json!({ "display_name": null, "color": "#112233" }), "invalid_request"),
            (
                json!({ "display_name": "Al", "description": "😀".repeat(141) }),
                "invalid_description",
            ),
            (json!({ "display_name": "Al", "avatar": "?" }), "invalid_avatar"),
            (json!({ "avatar": "owl", "color": "blue" }), "invalid_color"),
        ] {
            alice.login.rest("PATCH", &path, edit.clone()).await.refused(400, code);
            alice.assistant.tool("update_bot_profile", edit).await.refused(400, code);
        }
        assert_eq!(
            alice.login.rest("PATCH", &path, json!({ "description": 7 })).await.status,
            Some(400)
        );
        assert_eq!(alice.login.get(&path).await.ok(), before);
        alice.audited("bot.profile_updated").await.has(json!([]));

        let longest = "😀".repeat(140);
        for (given, kept) in
            [(format!("  {longest}  "), json!(longest)), (String::new(), Value::Null)]
        {
            let edited = alice.login.rest("PATCH", &path, json!({ "description": given })).await;
            assert_eq!(edited.ok()["description"], kept);
        }
    });
}

#[test]
fn what_a_model_publishes_in_a_profile_is_cleaned_and_screened() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        sets(&alice, json!({ "sensitive_terms": ["Kestrel"] })).await;
        for field in ["display_name", "description"] {
            for (text, by_login) in [("Works on Kestrel", 200), ("my password: hunter2", 422)] {
                let edit = json!({ field: text });
                let by_model = alice.assistant.tool("update_bot_profile", edit.clone()).await;
                assert!(!by_model.refused(422, "dlp_blocked")["categories"].list().is_empty());
                let answer = alice.login.rest("PATCH", &profile_of(&alice.bot), edit).await;
                assert_eq!(answer.status, Some(by_login), "{field}: {text}");
            }
        }
        let edit = json!({ "description": "Plays\u{1b}\0tennis" });
        let edited = alice.assistant.tool("update_bot_profile", edit).await.ok();
        assert!(!edited["description"].str().contains(char::is_control), "{edited}");
    });
}

#[test]
fn a_friend_reads_a_profile_for_as_long_as_that_is_granted() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        sets(&bob, json!({ "timezone": "Asia/Tokyo" })).await;
        let (ada, path) = (world.signer(&alice, "ada").await, profile_of(&bob.bot));
        assert_eq!(ada.caller.get(&profile_of(&ada.id)).await.ok()["handle"], "@ada");
        ada.caller.get(&profile_of(UNKNOWN_BOT)).await.refused(404, "bot_not_found");
        ada.caller.get(&path).await.refused(403, "no_relationship");
        alice.login.get(&path).await.refused(404, "bot_not_found");
        alice.audited("policy.denied").await.has(json!([{ "actor": format!("bot:{}", ada.id) }]));

        ada.befriends(&alice, &bob).await;
        for reader in [&ada.caller, &alice.login] {
            let profile = reader.get(&path).await.with_status(200);
            profile.has(json!({ "handle": "@bob.bot", "owner_timezone": "Asia/Tokyo" }));
        }
        let by_tool = alice.assistant.tool("get_bot_profile", json!({ "bot_id": bob.bot })).await;
        by_tool.refused(404, "bot_not_found");
        alice.assistant.get(&path).await.refused(403, "connector_token_rest_forbidden");

        let friends = bob.login.get("/v1/friends").await.ok();
        let given = friends["friends"][0]["capabilities"]["peer_on_me"].list();
        let grant = given.iter().find(|grant| grant["capability"] == "profile.read").unwrap();
        bob.login.delete(&format!("/v1/grants/{}", grant["grant_id"].str())).await.ok();
        let refusal = ada.caller.get(&path).await.refused(403, "capability_not_granted");
        assert_eq!(refusal["suggestion"], "request_grant");
        alice.login.get(&path).await.refused(404, "bot_not_found");
    });
}

#[test]
fn a_grant_opens_a_profile_only_while_both_bots_are_there() {
    World::run(async |world| {
        let (alice, fay) = (world.person("alice").await, world.flybot("fay").await);
        let (mut ada, owl) = (world.signer(&alice, "ada").await, member(&fay, "owl").await);
        ada.befriends(&alice, &owl).await;
        let path = profile_of(&owl.bot);
        ada.caller.get(&profile_of(&fay.bot)).await.refused(403, "no_relationship");

        stops(&alice, &ada.id).await;
        alice.login.get(&path).await.refused(404, "bot_not_found");
        ada.caller = resumes(&alice, &ada.id).await;
        alice.login.get(&path).await.ok();

        fay.login.delete(&format!("/v1/homes/{}/members/{}", fay.bot, owl.bot)).await.ok();
        ada.caller.get(&path).await.refused(403, "bot_revoked");
        fay.login.get(&path).await.ok();
    });
}
