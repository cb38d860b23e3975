//! The audit records of a chat: their form, their chain, and how they are asked for.

use sha2::{Digest, Sha256};

use super::props::*;
use crate::kit::*;

async fn page(reader: &Person, query: &str) -> Value {
    reader.login.get(&format!("/v1/audit-events?{query}")).await.with_status(200)
}

#[test]
fn a_reader_can_check_each_record_and_its_link_to_the_one_before() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.tells(&bob, LINE).await;
        let audit = page(&alice, "").await;
        assert_eq!(audit["chain"], json!({ "ok": true, "count": audit["events"].list().len() }));
        for record in audit["events"].list() {
            let mut fields = record.as_object().unwrap().clone();
            let [previous, hash] = ["prev_hash", "hash"].map(|name| fields.remove(name).unwrap());
            let covered = previous.str().to_owned() + &serde_jcs::to_string(&fields).unwrap();
            assert_eq!(hash, hex::encode(Sha256::digest(covered)));
            assert_eq!(fields.len(), 8);
            assert!(record["id"].str().starts_with("aud_") && record["data"].is_object());
            assert!(record["owners"].list().is_sorted_by(|a, b| a.str() < b.str()), "{record}");
        }
        let neighbours = audit["events"].list().windows(2);
        let neighbours: Vec<_> = neighbours
            .filter(|pair| pair[0]["seq"].as_u64().unwrap() + 1 == pair[1]["seq"])
            .collect();
        assert!(!neighbours.is_empty());
        assert!(neighbours.iter().all(|pair| pair[0]["hash"] == pair[1]["prev_hash"]));
    });
}

#[test]
fn a_limit_picks_the_newest_and_the_count_ignores_the_query() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.tells(&bob, LINE).await;
        let whole = page(&alice, "").await;
        let all = whole["events"].list();
        for (query, expected) in [
            ("limit=2", &all[all.len() - 2..]),
            ("limit=0", &[]),
            ("limit=99999999999", all),
            (&format!("subject={}", unknown("cnv")), &[]),
        ] {
            let answer = page(&alice, query).await;
            assert_eq!(
                (answer["events"].list(), &answer["chain"]),
                (expected, &whole["chain"]),
                "{query}"
            );
        }
        for query in
            ["limit=-1", "limit=1.5", "limit=many", "limit=1&limit=2", "subject=a&subject=b"]
        {
            println!("{query}");
            alice
                .login
                .get(&format!("/v1/audit-events?{query}"))
                .await
                .refused(400, "invalid_request");
        }
    });
}

#[test]
fn the_records_of_a_signed_chat_hold_the_proof_of_who_asked() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let opened = ada.envelope("conversation.create", opening(&bob, json!({})), &json!({}));
        let chat = chat_of(&ada.caller.post("/v1/conversations", opened.clone()).await.ok());
        let drafted = ada.envelope("message.draft", json!({ "text": PRICED }), &json!({}));
        for status in [202, 401] {
            let answer = ada.caller.post(&chat_path(&chat, "/messages"), drafted.clone()).await;
            assert_eq!(answer.status, Some(status));
        }
        let farewell = json!({ "outcome": "declined", "summary": "Another week" });
        alice.login.post(&chat_path(&chat, "/close"), farewell.clone()).await.ok();

        alice.audited("conversation.created").await[0]["data"].has(json!({
            "intent": "general_chat", "envelope_id": opened["id"], "sig": opened["sig"],
        }));
        alice.audited("message.drafted").await[0]["data"].has(json!({
            "envelope_id": drafted["id"], "payload_sha256": drafted["payload_sha256"],
            "sig": drafted["sig"], "risk_flags": ["money"],
        }));
        let rejected = alice.audited("signature.rejected").await;
        rejected.has(json!([{
            "actor": format!("bot:{}", ada.id), "subject": ada.id, "owners": [alice.owner_id],
            "data": { "code": "replay_detected", "type": "message.draft", "envelope_id": drafted["id"] },
        }]));
        assert!(rejected[0]["data"]["reason"].is_string());
        assert_eq!(bob.audited("conversation.closed").await[0]["data"], farewell);
    });
}

#[test]
fn a_line_that_leaves_by_itself_is_recorded_as_needing_approval() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.auto_approves(&friendship).await;
        let sent = alice.says(&bob, LINE).await.ok();
        alice.audited("policy.decision").await[1]["data"].has(json!({
            "action": "message.draft", "decision": "require_approval",
            "message_id": sent["message"]["message_id"], "policy_version": "2026.10.1-mvp",
        }));
    });
}

#[test]
fn a_bad_field_or_a_rate_limit_is_not_recorded() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let chat = ada.opens_chat(&bob).await;
        for court in 0..6 {
            ada.drafts(&chat, json!({ "text": format!("Court {court}?") })).await.ok();
        }
        let before = page(&alice, "").await;
        ada.drafts(&chat, json!({ "text": 7 })).await.refused(400, "invalid_request");
        ada.drafts(&chat, json!({ "text": LINE })).await.refused(429, "rate_limited");
        assert_eq!(page(&alice, "").await, before);
    });
}

#[test]
fn writers_at_one_moment_neither_fork_nor_skip_the_chain() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let write = async |owner: &Person| {
            for _ in 0..8 {
                owner.invite().await;
                assert_eq!(page(owner, "limit=1").await["chain"]["ok"], true);
            }
        };
        let first = page(&alice, "limit=1").await["events"][0]["seq"].as_u64().unwrap();
        tokio::join!(write(&alice), write(&bob));
        let mut places = page(&alice, "limit=8").await["events"].each("/seq");
        places.extend(page(&bob, "limit=8").await["events"].each("/seq"));
        places.sort_by_key(Value::as_u64);
        assert_eq!(places, (first + 1..=first + 16).collect::<Vec<_>>());
    });
}
