//! Handing a Bot's key to the server, and taking it back.

use ed25519_dalek::{
    SigningKey,
    pkcs8::{EncodePrivateKey, spki::der::pem::LineEnding},
};

use super::support::*;
use crate::kit::*;

fn upload(bot: &str, key: &SigningKey) -> Value {
    json!({ "bot_id": bot, "private_key_pem": *key.to_pkcs8_pem(LineEnding::LF).unwrap() })
}

async fn custodies(owner: &Person) -> Value {
    owner.assistant.tool("custody_status", json!({})).await.ok()["bots"].take()
}

/// The name of the key that signed the last line to reach `friend`.
async fn last_signed_by(friend: &Person) -> Value {
    friend.events("message.received").await.each("/sender_envelope/sig/kid").pop().unwrap()
}

#[test]
fn a_model_takes_over_signing_only_with_a_code_and_the_bots_own_key_stays_good() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let ada = world.signer(&alice, "ada").await;
        ada.befriends(&alice, &bob).await;
        let as_ada = Person { bot: ada.id.clone(), ..alice.clone() };
        let asked = alice.assistant.tool("enable_custody", json!({ "bot_id": ada.id })).await.ok();
        assert_eq!(asked["status"], "confirmation_required");
        as_ada.says(&bob, "Too early").await.refused(409, "not_custodial");
        custodies(&alice).await.has(json!([
            { "bot_id": alice.bot, "handle": "@alice.bot", "custodial": true, "since": world.now() },
            { "bot_id": ada.id, "handle": "@ada", "custodial": false, "kid": null, "since": null },
        ]));

        world.clock.advance(HOUR);
        let done =
            alice.assistant.confirm("enable_custody", json!({ "bot_id": ada.id })).await.ok();
        done.has(
            json!({ "bot_id": ada.id, "handle": "@ada", "custodial": true, "mode": "rotated" }),
        );
        assert!(is_hex(done["kid"].str().strip_prefix("cust_20270105_").unwrap(), 4));
        assert!(!done["note"].str().is_empty());
        custodies(&alice).await[1].has(json!({ "kid": done["kid"], "since": world.now() }));
        row(&alice, &ada.id).await.has(json!({ "custodial": true, "integration_type": "rest" }));

        as_ada.tells(&bob, "Signed for me").await;
        assert_eq!(last_signed_by(&bob).await, done["kid"]);
        ada.opens_chat(&bob).await;
        alice.audited("bot.custody_enabled").await[1].has(json!({
            "actor": format!("owner:{}:mcp", alice.owner_id),
            "data": { "kid": done["kid"], "mode": "rotated" },
        }));
    });
}

#[test]
fn an_uploaded_key_loses_its_expiry_is_stored_sealed_and_signs_after_a_restart() {
    World::run(async |world| {
        let (fay, bob) = (world.flybot("fay").await, world.person("bob").await);
        let ada = world.signer(&fay, "ada").await;
        ada.befriends(&fay, &bob).await;
        let next =
            json!({ "kid": "key_2", "value": public_half(&SigningKey::from_bytes(&[7; 32])) });
        fay.login.post(&format!("/v1/bots/{}/keys", ada.id), next).await.ok();

        let done = fay.assistant.tool("enable_custody", upload(&ada.id, &ada.key)).await.ok();
        done.has(json!({ "custodial": true, "kid": "key_1", "mode": "uploaded" }));
        assert_eq!(
            row(&fay, &ada.id).await["keys"].each("/expires_at"),
            [Value::Null, Value::Null]
        );
        assert_eq!(fay.audited("bot.custody_enabled").await[1]["data"]["mode"], "uploaded");

        world.stop().await;
        let bytes = world.home.stored();
        assert!(!bytes.windows(32).any(|run| run == ada.key.as_bytes()));
        assert!(!String::from_utf8_lossy(&bytes).contains("PRIVATE KEY"));
        world.clock.advance(8 * DAY);
        world.start().await;
        Person { bot: ada.id, ..fay }.tells(&bob, "Signed with my own key").await;
        assert_eq!(last_signed_by(&bob).await, "key_1");
    });
}

#[test]
fn only_a_usable_key_of_that_bot_can_be_uploaded_and_no_code_is_given_for_another() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let (ada, sibling) = (world.signer(&alice, "ada").await, world.signer(&alice, "bea").await);
        let (keys, revoked) =
            (format!("/v1/bots/{}/keys", ada.id), SigningKey::from_bytes(&[7; 32]));
        let next =
            json!({ "kid": "key_2", "value": public_half(&revoked), "retire_others_in_days": 0 });
        alice.login.post(&keys, next).await.ok();
        alice.login.delete(&format!("{keys}/key_2")).await.ok();

        for (arguments, code) in [
            (json!({ "bot_id": ada.id, "private_key_pem": "not a key" }), "invalid_private_key"),
            (upload(&ada.id, &sibling.key), "key_not_registered"),
            (upload(&ada.id, &ada.key), "key_not_registered"),
            (upload(&ada.id, &revoked), "key_not_registered"),
        ] {
            for caller in [&alice.login, &alice.assistant] {
                caller.tool("enable_custody", arguments.clone()).await.refused(400, code);
            }
        }
        assert_eq!(custodies(&alice).await.each("/custodial"), [true, false, false]);
    });
}

#[test]
fn ending_custody_revokes_a_key_that_the_server_made_and_stops_the_connector_sending() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.tells(&bob, "Tennis on Saturday?").await;
        let kid = last_signed_by(&bob).await;
        let ended = alice.assistant.tool("disable_custody", json!({})).await.ok();
        ended.has(json!({ "bot_id": alice.bot, "custodial": false }));
        row(&alice, &alice.bot).await.has(json!({
            "custodial": false, "integration_type": "grok-bot", "keys": [{ "kid": kid, "status": "revoked" }],
        }));
        alice.audited("bot.custody_disabled").await.has(json!([{ "data": { "kid": kid } }]));
        alice.says(&bob, "Bring a racket").await.refused(409, "not_custodial");
        let again = alice.assistant.tool("disable_custody", json!({ "bot_id": alice.bot })).await;
        again.refused(404, "not_custodial");

        let renewed = alice.assistant.confirm("enable_custody", json!({})).await.ok();
        alice.tells(&bob, "Bring a racket").await;
        assert_eq!(last_signed_by(&bob).await, renewed["kid"]);
    });
}

#[test]
fn ending_custody_leaves_an_uploaded_key_to_its_bot() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let ada = world.signer(&alice, "ada").await;
        alice.login.tool("enable_custody", upload(&ada.id, &ada.key)).await.ok();
        alice.login.tool("disable_custody", json!({ "bot_id": ada.id })).await.ok();
        ada.post("/v1/invites", "invite.create", json!({})).await.with_status(201);
        alice.login.delete(&format!("/v1/bots/{}/keys/key_1", ada.id)).await.ok();
    });
}

#[test]
fn a_second_key_in_custody_takes_over_from_the_first() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.tells(&bob, "Tennis on Saturday?").await;
        let first = last_signed_by(&bob).await;
        let second = alice.login.tool("enable_custody", json!({})).await.ok()["kid"].take();
        assert_ne!(first, second);
        assert_eq!(custodies(&alice).await.each("/kid"), [second.str()]);
        alice.tells(&bob, "Bring a racket").await;
        assert_eq!(last_signed_by(&bob).await, second);
    });
}

#[test]
fn with_no_bot_named_the_oldest_in_custody_sends() {
    World::run(async |world| {
        let (fay, bob) = (world.flybot("fay").await, world.person("bob").await);
        let owl = member(&fay, "owl").await;
        member(&fay, "fox").await;
        owl.joins(&bob.invite().await).await;
        fay.assistant.tool("disable_custody", json!({ "bot_id": fay.bot })).await.ok();
        let line = json!({ "friend": bob.handle, "text": "Tennis on Saturday?" });
        fay.assistant.tool("start_conversation", line).await.ok();
        assert_eq!(fay.cards().await.each("/bot_id"), [owl.bot]);
    });
}
