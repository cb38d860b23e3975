//! Rotating a Bot's keys.

use ed25519_dalek::SigningKey;

use super::support::*;
use crate::kit::*;

fn new_key(kid: &str, days: Option<u32>) -> Value {
    let mut key = json!({ "kid": kid, "value": public_half(&SigningKey::from_bytes(&[7; 32])) });
    if let Some(days) = days {
        key["retire_others_in_days"] = days.into();
    }
    key
}

#[test]
fn an_old_key_works_for_a_week_beside_the_new_one() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let (mut ada, end) = (world.signer(&alice, "ada").await, world.now() + 7 * DAY);
        let keys = format!("/v1/bots/{}/keys", ada.id);
        let added = alice.login.post(&keys, new_key("key_2", None)).await.with_status(201);
        assert_eq!(added, json!({ "bot_id": ada.id, "kid": "key_2", "status": "active" }));
        let audited = alice.audited("bot.key_added").await;
        audited.has(json!([{ "data": { "kid": "key_2", "old_keys_expire_at": end } }]));

        world.clock.advance((7 * DAY).saturating_sub(SECOND));
        ada.post("/v1/invites", "invite.create", json!({})).await.ok();
        world.clock.advance(SECOND);
        ada.post("/v1/invites", "invite.create", json!({})).await.refused(401, "invalid_signature");
        (ada.kid, ada.key) = ("key_2".into(), SigningKey::from_bytes(&[7; 32]));
        ada.post("/v1/invites", "invite.create", json!({})).await.ok();

        alice.login.post(&keys, new_key("key_3", Some(365))).await.ok();
        row(&alice, &ada.id).await["keys"].has(json!([
            { "kid": "key_1", "status": "active", "expires_at": end },
            { "kid": "key_2", "expires_at": world.now() + 365 * DAY },
            { "kid": "key_3", "expires_at": null },
        ]));
    });
}

#[test]
fn a_bad_key_is_refused_and_retires_no_other() {
    World::run_with(&[("BOTSOCIAL_KEYS_PER_BOT", "2")], async |world| {
        let alice = world.person("alice").await;
        let ada = world.signer(&alice, "ada").await;
        let (keys, before) = (format!("/v1/bots/{}/keys", ada.id), row(&alice, &ada.id).await);
        for (field, value, status, code) in [
            ("kid", Value::Null, 400, "invalid_request"),
            ("kid", json!(2), 400, "invalid_request"),
            ("kid", json!("key_1"), 409, "kid_exists"),
            ("value", Value::Null, 400, "invalid_request"),
            ("value", json!("AAAA"), 400, "invalid_public_key"),
            ("retire_others_in_days", json!(366), 400, "invalid_request"),
            ("retire_others_in_days", json!(-1), 400, "invalid_request"),
            ("retire_others_in_days", json!(1.5), 400, "invalid_request"),
            ("retire_others_in_days", json!("7"), 400, "invalid_request"),
        ] {
            let mut key = new_key("key_2", None);
            key[field] = value;
            alice.login.post(&keys, key).await.refused(status, code);
        }
        assert_eq!(row(&alice, &ada.id).await, before);
        alice.login.post(&keys, new_key("key_2", None)).await.ok();
        alice.login.post(&keys, new_key("key_3", None)).await.refused(409, "quota_exceeded");
    });
}

#[test]
fn even_the_last_key_can_be_revoked_and_its_name_is_never_used_again() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let ada = world.signer(&alice, "ada").await;
        let keys = format!("/v1/bots/{}/keys", ada.id);
        alice.login.delete(&format!("{keys}/key_2")).await.refused(404, "key_not_found");
        let revoked = alice.login.delete(&format!("{keys}/key_1")).await.with_status(200);
        assert_eq!(revoked, json!({ "bot_id": ada.id, "kid": "key_1", "status": "revoked" }));
        row(&alice, &ada.id).await["keys"].has(json!([{ "status": "revoked" }]));
        alice.audited("bot.key_revoked").await.has(json!([{ "data": { "kid": "key_1" } }]));
        alice.login.post(&keys, new_key("key_1", None)).await.refused(409, "kid_exists");
    });
}

#[test]
fn rotation_neither_dates_nor_revokes_the_key_in_custody() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let keys = format!("/v1/bots/{}/keys", alice.bot);
        let held = row(&alice, &alice.bot).await["keys"][0].take();
        alice.login.post(&keys, new_key("laptop", Some(0))).await.with_status(201);
        let revoke = alice.login.delete(&format!("{keys}/{}", held["kid"].str())).await;
        revoke.refused(409, "custody_key_held");

        world.clock.advance(DAY);
        assert!(row(&alice, &alice.bot).await["keys"].list().contains(&held));
        alice.tells(&bob, "Still signing").await;
        let received = bob.events("message.received").await;
        received.has(json!([{ "sender_envelope": { "sig": { "kid": held["kid"] } } }]));
    });
}
