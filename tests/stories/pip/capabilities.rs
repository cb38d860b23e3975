//! The twenty capabilities, and what each carries.

use std::collections::BTreeSet;

use super::{answer, hours, no, task, yes};
use crate::kit::*;

#[test]
fn each_of_the_twenty_is_exchanged() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let outing =
            json!({ "title": "Chess", "details": "Best of three", "when": hours(15, 16)["start"] });
        let person = json!({ "person": "your landlord", "reason": "I need a flat" });
        let mut exchanges = vec![
            ("scheduling.read", json!({ "window": hours(0, 23) }), yes(), "scheduling.propose"),
            (
                "scheduling.propose",
                json!({ "slots": [hours(10, 11)] }),
                yes(),
                "scheduling.confirm",
            ),
            (
                "boundary.assert",
                json!({ "statement": "Not after nine" }),
                yes(),
                "boundary.acknowledge",
            ),
        ];
        for (request, payload, accept, decline) in [
            ("intro.request", &person, "intro.accept", "intro.decline"),
            ("task.delegate", &task(), "task.accept", "task.decline"),
            ("playdate.propose", &outing, "playdate.accept", "playdate.decline"),
            ("challenge.propose", &outing, "challenge.accept", "challenge.decline"),
            ("fusion.propose", &outing, "fusion.accept", "fusion.decline"),
        ] {
            exchanges.push((request, payload.clone(), yes(), accept));
            exchanges.push((request, payload.clone(), no(), decline));
        }
        for (request, mut payload, decision, reply) in exchanges {
            payload["note"] = "No hurry".into();
            let sent = alice.writes(&bob, request, payload.clone()).await.with_status(202);
            sent.has(
                json!({ "status": "delivered", "envelope": { "body": { "payload": payload } } }),
            );
            let pip = json!({ "capability": request, "untrusted_content": payload });
            bob.only_card().await.has(json!({ "kind": "pip_review", "pip": pip }));
            bob.reviews(decision).await.ok();

            let body =
                json!({ "capability": reply, "in_reply_to": sent["envelope"]["body"]["id"] });
            alice.only_card().await["pip"]["envelope"]["body"].has(body);
            alice.reviews(no()).await.ok();
            assert_eq!(alice.exchange(&sent).await["status"], "ended");
        }
        let seen = [alice.received().await, bob.received().await].concat();
        assert_eq!(seen.iter().map(Json::str).collect::<BTreeSet<_>>().len(), 20);
    });
}

#[test]
fn a_wrong_capability_or_payload_is_refused_by_name() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.writes(&bob, "memory.read", task()).await.refused(400, "unknown_capability");
        for (capability, payload, field) in [
            ("task.delegate", json!({}), "title"),
            ("task.delegate", json!({ "title": "x".repeat(201) }), "title"),
            ("task.delegate", json!({ "title": "Soon", "due": "Friday" }), "due"),
            ("intro.request", json!({ "person": 7 }), "person"),
            ("scheduling.read", json!({ "window": hours(11, 10) }), "window"),
            ("scheduling.propose", json!({ "slots": [] }), "slots"),
            ("scheduling.propose", json!({ "slots": vec![hours(9, 10); 51] }), "slots"),
            ("boundary.assert", json!({ "statement": "No", "mute": ["chat"] }), "mute"),
        ] {
            let error =
                alice.writes(&bob, capability, payload).await.refused(400, "invalid_request");
            assert!(error["message"].str().contains(field), "{error}");
        }
        assert_eq!(bob.cards().await, json!([]));
    });
}

#[test]
fn names_may_be_typed_in_any_case() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let letter = json!({ "to": " BOB.bot", "capability": "Task.Delegate ", "payload": task() });
        let sent = alice.login.post("/v1/pip/send", letter).await.ok();
        sent["envelope"]["body"].has(json!({ "to": bob.handle, "capability": "task.delegate" }));
    });
}

#[test]
fn an_answer_names_an_open_request_of_its_own_family_to_that_bot_once() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let sent = alice.writes(&bob, "task.delegate", task()).await.ok();
        let reply = async |from: &Person, to, capability| {
            from.login.post("/v1/pip/send", answer(to, &sent, capability, &json!({}))).await
        };
        bob.writes(&alice, "task.accept", json!({})).await.refused(409, "invalid_state");
        reply(&bob, &alice, "intro.accept").await.refused(409, "invalid_state");
        reply(&alice, &bob, "task.accept").await.refused(409, "invalid_state");
        reply(&bob, &alice, "task.accept").await.ok();
        reply(&bob, &alice, "task.decline").await.refused(409, "invalid_state");
        assert_eq!(bob.cards().await, json!([]));
        assert_eq!(alice.received().await, ["task.accept"]);
    });
}

#[test]
fn a_muted_family_is_refused_until_its_asserter_lifts_the_mute() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let boundary = json!({ "statement": "No errands", "mute": ["task", "boundary"] });
        bob.writes(&alice, "boundary.assert", boundary.clone()).await.ok();
        let lift = format!("/v1/relationships/{friendship}/mutes/task");
        alice.login.delete(&lift).await.ok();
        alice.writes(&bob, "task.delegate", task()).await.refused(403, "boundary_asserted");
        alice.writes(&bob, "playdate.propose", task()).await.ok();
        bob.writes(&alice, "task.delegate", task()).await.ok();

        bob.login.delete(&lift).await.ok().has(json!({ "muted": ["boundary"] }));
        alice.writes(&bob, "task.delegate", task()).await.ok();
        let words_alone = json!({ "statement": "Hear me out" });
        alice.writes(&bob, "boundary.assert", words_alone).await.refused(403, "boundary_asserted");
        alice.writes(&bob, "boundary.assert", boundary).await.ok();
    });
}

#[test]
fn a_repeated_send_with_one_key_arrives_once() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let letter = json!({ "to": bob.handle, "capability": "task.delegate", "payload": task(), "idempotency_key": "only-once" });
        let first = alice.login.post("/v1/pip/send", letter.clone()).await.ok();
        let second = alice.login.post("/v1/pip/send", letter).await.ok();
        assert_eq!(first["exchange_id"], second["exchange_id"]);
        assert_eq!(bob.received().await, ["task.delegate"]);
    });
}
