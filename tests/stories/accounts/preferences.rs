//! An owner's settings, and who may read them.

use super::support::*;
use crate::kit::*;

#[test]
fn settings_are_written_together_and_audited_by_name() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let settings = json!({
            "display_name": "Alice L", "notify_bot_id": alice.bot, "quiet_start": "23:59", "quiet_end": "00:00",
            "timezone": "Europe/Paris", "sensitive_terms": ["Halo", "Kestrel"], "auto_approve_face_rooms": true,
        });
        let account = sets(&alice, settings.clone()).await;
        account.has(settings.clone());
        world.restart().await;
        assert_eq!(alice.login.get("/v1/me").await.ok(), account);

        let updated = alice.audited("owner.settings_updated").await;
        updated.has(json!([{ "data": { "sensitive_terms": 2, "auto_approve_face_rooms": true } }]));
        let written = updated[0]["data"]["fields"].list();
        assert_eq!(written.len(), 7, "{updated:#}");
        assert!(written.iter().all(|field| settings.get(field.str()).is_some()));
        assert!(!records(&alice.login).await.to_string().contains("Kestrel"));

        let cleared = json!({
            "notify_bot_id": null, "quiet_start": null, "quiet_end": null,
            "sensitive_terms": ["Osprey"], "auto_approve_face_rooms": false,
        });
        let account = sets(&alice, cleared.clone()).await;
        account.has(cleared);
        account.has(json!({ "display_name": "Alice L", "timezone": "Europe/Paris" }));
    });
}

#[test]
fn one_bad_setting_keeps_the_others_from_being_written() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let before = alice.login.get("/v1/me").await.ok();
        let hours = |start: Value, end: Value| json!({ "quiet_start": start, "quiet_end": end });
        let flaws = [
            json!({ "display_name": " @ " }),
            json!({ "display_name": null }),
            json!({ "notify_bot_id": bob.bot }),
            json!({ "notify_bot_id": UNKNOWN_BOT }),
            json!({ "notify_bot_id": 7 }),
            json!({ "quiet_start": "22:00" }),
            json!({ "quiet_end": null }),
            hours("22:00".into(), Value::Null),
            hours("22:00".into(), "22:00".into()),
            hours("22:00".into(), "24:00".into()),
            hours("22:60".into(), "07:00".into()),
            hours("22:00:00".into(), "07:00".into()),
            hours(2200.into(), 700.into()),
            json!({ "sensitive_terms": "Halo" }),
            json!({ "decisions": "email" }),
            hours("22:00".into(), "7:0".into()),
        ];
        let mut refusals = Vec::new();
        for mut settings in flaws {
            settings["timezone"] = "Asia/Tokyo".into();
            let answer = alice.login.rest("PATCH", "/v1/me", settings.clone()).await;
            assert_eq!(answer.status, Some(400), "{settings}");
            refusals.push(answer.refused(400, "invalid_request"));
        }
        assert_eq!(refusals[2], refusals[3], "a stranger's Bot looks like none");
        assert_eq!(alice.login.get("/v1/me").await.ok(), before);
        alice.audited("owner.settings_updated").await.has(json!([]));
    });
}

#[test]
fn an_hour_may_be_typed_with_one_digit() {
    World::run(async |world| {
        let hours = json!({ "quiet_start": "22:00", "quiet_end": "7:00" });
        let saved = world.person("alice").await.login.rest("PATCH", "/v1/me", hours).await.ok();
        saved.has(json!({ "quiet_start": "22:00", "quiet_end": "07:00" }));
    });
}

#[test]
fn a_change_of_nothing_is_not_audited() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let before = alice.login.get("/v1/me").await.ok();
        for settings in [
            json!({}),
            Value::Null,
            json!({ "timezone": "" }),
            json!({ "timezone": null }),
            json!({ "auto_approve_face_rooms": "true" }),
            json!({ "username": "mallory", "password_provisional": false }),
        ] {
            assert_eq!(sets(&alice, settings).await, before);
        }
        alice.audited("owner.settings_updated").await.has(json!([]));
    });
}

#[test]
fn a_time_zone_is_an_iana_name_by_either_door() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let set = |zone| alice.assistant.tool("set_timezone", json!({ "timezone": zone }));
        let spaced = sets(&alice, json!({ "timezone": " America/Sao_Paulo " })).await;
        assert_eq!(spaced["timezone"], "America/Sao_Paulo");
        assert_eq!(set("Asia/Kathmandu").await.ok()["timezone"], "Asia/Kathmandu");

        for zone in ["UTC+8", "+08:00", "Paris", "Europe", "../UTC"] {
            set(zone).await.refused(400, "invalid_timezone");
            let settings = json!({ "timezone": zone, "display_name": "Al" });
            alice.login.rest("PATCH", "/v1/me", settings).await.refused(400, "invalid_timezone");
        }
        let me = alice.login.get("/v1/me").await.ok();
        me.has(json!({ "timezone": "Asia/Kathmandu", "display_name": "alice" }));
        alice.audited("owner.settings_updated").await.has(json!([
            { "actor": format!("owner:{}", alice.owner_id), "data": { "fields": ["timezone"] } },
            { "actor": format!("owner:{}:mcp", alice.owner_id), "data": { "fields": ["timezone"] } },
        ]));
    });
}

#[test]
fn whoami_is_the_account_without_its_sensitive_terms() {
    World::run(async |world| {
        for owner in [world.person("alice").await, world.flybot("fay").await] {
            let mut account = sets(&owner, json!({ "sensitive_terms": ["Halo", "Kestrel"] })).await;
            owner.login.tool("whoami", json!({})).await.ok().has(account.clone());

            let told = owner.assistant.tool("whoami", json!({})).await.ok();
            account["sensitive_terms"] = json!([]);
            told.has(account);
            told.has(json!({
                "sensitive_terms_count": 2,
                "connector_identity": {
                    "bot_handles": [owner.handle],
                    "connector_name_should_be": [owner.handle.replace('@', "bot-social-")],
                },
            }));
            let opening = format!("This connector belongs to {} only", owner.handle);
            assert!(told["connector_identity"]["rule"].str().starts_with(&opening));
            let set = owner.assistant.tool("set_timezone", json!({ "timezone": "UTC" })).await.ok();
            assert!(!set.to_string().contains("Kestrel"));
        }
    });
}

#[test]
fn a_friend_sees_an_owners_new_name_at_once() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.tells(&bob, "Tennis on Saturday?").await;
        sets(&alice, json!({ "display_name": "@Ann\nMarie" })).await;
        alice.tells(&bob, "Bring a racket").await;
        let names = bob.events("message.received").await.each("/from/owner_display_name");
        assert_eq!(names, ["alice", "Ann Marie"]);
    });
}
