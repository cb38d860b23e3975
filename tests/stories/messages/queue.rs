//! A delivered line in the queue, its countersignature, and reading the queue by pages.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use ed25519_dalek::{Signature, VerifyingKey};

use super::props::*;
use crate::kit::*;

fn bytes<const N: usize>(encoded: &Value) -> [u8; N] {
    URL_SAFE_NO_PAD.decode(encoded.str()).unwrap().try_into().unwrap()
}

fn is_countersigned(event: &Value, key: &Value) -> bool {
    let mut signed = event.as_object().unwrap().clone();
    for name in ["cursor", "event_id", "event_type", "created_at", "platform_countersig"] {
        signed.remove(name);
    }
    let signature = Signature::from_bytes(&bytes(&event["platform_countersig"]));
    let key = VerifyingKey::from_bytes(&bytes(&key["public_key"])).unwrap();
    key.verify_strict(&serde_jcs::to_vec(&signed).unwrap(), &signature).is_ok()
}

#[test]
fn a_delivered_line_is_countersigned_with_a_key_that_outlasts_a_restart() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let marks = json!({ "typed_by_owner": true, "mentions": [bob.handle] });
        let body = with(&line(&alice, &bob, "网球 <🎾>"), marks);
        let held = alice.login.post(&send_path(&alice), body).await.ok();
        alice.decides(&held, "approved").await.ok();
        world.restart().await;

        let key = world.anyone.get("/v1/platform").await.ok()["platform_key"].take();
        let received = bob.events("message.received").await[0].take();
        received.has(json!({
            "message_id": held["message"]["message_id"], "conversation_id": chat_of(&held),
            "from": { "bot_id": alice.bot, "handle": "@alice.bot", "owner_verified": true },
            "trust": "peer_untrusted", "approved_by_owner": true, "edited_by_owner": false,
            "delivered_at": "2027-01-05T09:30:00.000Z", "platform_kid": "platform_2027_01",
        }));
        assert!(received["event_id"].str().starts_with("evt_") && key["kid"] == "platform_2027_01");
        assert!(is_countersigned(&received, &key));
        assert!(!is_countersigned(&with(&received, json!({ "edited_by_owner": true })), &key));

        let mut by_tool =
            bob.assistant.tool("list_inbox", json!({})).await.ok()["events"][2].take();
        by_tool["untrusted_content"] = unfence(&by_tool["untrusted_content"]);
        assert!(is_countersigned(&by_tool, &key));
    });
}

#[test]
fn a_bot_reads_its_queue_from_a_cursor_and_reading_consumes_nothing() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let chat = ada.opens_chat(&bob).await;
        for text in ["a", "b"] {
            alice
                .decides(&ada.drafts(&chat, json!({ "text": text })).await.ok(), "approved")
                .await
                .ok();
        }
        let page = async |query: &str| ada.caller.get(&format!("/v1/events?{query}")).await;
        let all = page("").await.ok()["events"].each("/cursor");
        let [first, second, third] = &all[..] else { panic!("not three events: {all:?}") };
        assert!(first.as_u64() < second.as_u64() && second.as_u64() < third.as_u64());
        for (query, cursors, next) in [
            ("limit=2".to_owned(), &all[..2], second),
            (format!("since={first}"), &all[1..], third),
            (format!("since={first}.9&limit=1"), &all[1..2], second),
            (format!("since={third}"), &[], third),
            (format!("since={first}&limit=0"), &[], first),
            ("since=-4&limit=9999".to_owned(), &all, third),
            ("since=soon".to_owned(), &all, third),
        ] {
            let page = page(&query).await.ok();
            assert_eq!(
                (&*page["events"].each("/cursor"), &page["next_cursor"]),
                (cursors, next),
                "{query}"
            );
        }
        for query in ["limit=-1", "limit=1.5", "limit=many"] {
            page(query).await.refused(400, "invalid_request");
        }
    });
}

#[test]
fn an_inbox_is_one_custodial_bots_and_comes_a_hundred_events_at_a_time() {
    World::run_with(&[("BOTSOCIAL_NEW_CONVERSATIONS_PER_PAIR_PER_DAY", "100")], async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        for _ in 0..100 {
            ada.opens_chat(&bob).await;
        }
        let inbox =
            async |owner: &Person, arguments| owner.assistant.tool("list_inbox", arguments).await;
        let first = inbox(&bob, json!({})).await.ok();
        assert_eq!(first["events"].list().len(), 100);
        let last = inbox(&bob, json!({})).await.ok();
        assert_eq!(last["events"].each("/event_type"), ["conversation.started"]);
        inbox(&bob, json!({}))
            .await
            .ok()
            .has(json!({ "events": [], "next_cursor": last["next_cursor"] }));

        assert_eq!(inbox(&bob, json!({ "since_cursor": 0 })).await.ok(), first);
        assert_eq!(inbox(&bob, json!({})).await.ok(), last);
        inbox(&alice, json!({})).await.ok().has(json!({ "events": [] }));
        inbox(&alice, json!({ "bot_id": ada.id })).await.refused(409, "not_custodial");
    });
}
