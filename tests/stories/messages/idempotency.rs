//! A send or a decision that is repeated with its key happens once.

use futures_util::future::join_all;

use super::props::*;
use crate::kit::*;

fn keyed(body: &Value) -> Value {
    with(body, json!({ "idempotency_key": "retry-0001" }))
}

#[test]
fn a_repeated_send_gets_the_first_answer_by_either_door_and_after_a_restart() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (path, body) = (send_path(&alice), keyed(&line(&alice, &bob, LINE)));
        let first = alice.login.post(&path, body.clone()).await.with_status(202);
        alice.decides(&first, "approved").await.ok();
        world.restart().await;

        let reordered = json!({
            "text": LINE, "idempotency_key": " retry-0001 ", "to": bob.handle, "from_bot_id": alice.bot,
        });
        assert_eq!(alice.login.post(&path, reordered).await.with_status(202), first);
        assert_eq!(alice.assistant.tool("send_as_member", body.clone()).await.ok(), first);
        let changed = with(&body, json!({ "text": "Golf?" }));
        alice.login.post(&path, changed).await.refused(409, "idempotency_conflict");
        assert_eq!(cards_in(&alice, "all").await.each("/status"), ["approved"]);
        assert_eq!(bob.events("conversation.paused").await, json!([]));
    });
}

#[test]
fn a_key_is_eight_to_128_characters_and_null_is_none() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let send = async |text, key| {
            let body = with(&line(&alice, &bob, text), json!({ "idempotency_key": key }));
            alice.login.post(&send_path(&alice), body).await
        };
        let nowhere = format!("/v1/approvals/{}/decision", unknown("apr"));
        for key in
            [json!("1234567"), json!("  123456  "), json!("k".repeat(129)), json!(12_345_678)]
        {
            send(LINE, key.clone()).await.refused(400, "invalid_request");
            let decision = json!({ "decision": "approved", "idempotency_key": key });
            alice.login.post(&nowhere, decision).await.refused(400, "invalid_request");
        }
        for (text, key) in [
            ("a", json!("12345678")),
            ("b", json!("k".repeat(128))),
            ("c", Value::Null),
            ("d", Value::Null),
        ] {
            send(text, key).await.ok();
        }
        assert_eq!(alice.cards().await.list().len(), 4);
    });
}

#[test]
fn a_key_belongs_to_one_owner_and_one_operation_for_a_day() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let send = async |from: &Person, to: &Person, text| {
            from.assistant.tool("send_as_member", keyed(&line(from, to, text))).await
        };
        let held = send(&alice, &bob, LINE).await.ok();
        alice
            .login
            .post(&decision_path(&held), keyed(&json!({ "decision": "approved" })))
            .await
            .ok();
        send(&bob, &alice, "Gladly").await.ok();

        world.clock.advance(23 * HOUR);
        send(&alice, &bob, "Golf?").await.refused(409, "idempotency_conflict");
        world.clock.advance(HOUR + SECOND);
        send(&alice, &bob, "Golf?").await.ok();
    });
}

#[test]
fn a_refusal_frees_its_key() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let send = async |text| {
            alice.assistant.tool("send_as_member", keyed(&line(&alice, &bob, text))).await
        };
        send(SECRET).await.refused(422, "dlp_blocked");
        let held = send(LINE).await.ok();

        let decide = async |text| {
            let edit =
                json!({ "decision": "approved_with_edits", "edited_payload": { "text": text } });
            alice.login.post(&decision_path(&held), keyed(&edit)).await
        };
        decide(SECRET).await.refused(422, "dlp_blocked");
        decide("Golf?").await.ok();
        assert_eq!(bob.heard().await, ["Golf?"]);
    });
}

#[test]
fn of_many_copies_sent_at_once_one_takes_effect() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.auto_approves(&friendship).await;
        let (path, body) = (send_path(&alice), keyed(&line(&alice, &bob, LINE)));
        let answers = join_all((0..20).map(|_| alice.login.post(&path, body.clone()))).await;
        let stored = alice.login.post(&path, body).await.ok();
        for answer in answers {
            match answer.outcome {
                Ok(answer) => assert_eq!(answer, stored),
                Err(refusal) => assert_eq!(refusal["code"], "idempotency_in_progress"),
            }
        }
        assert_eq!(bob.heard().await, [LINE]);
        assert_eq!(chats(&alice.login).await.each("/status"), ["open"]);
    });
}

#[test]
fn a_repeated_decision_gets_the_first_answer_and_its_key_fits_no_other_card() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let held = alice.says(&bob, LINE).await.ok();
        let other = alice.says(&bob, "Golf?").await.ok();
        let body = keyed(&json!({ "decision": "approved" }));
        let first = alice.login.post(&decision_path(&held), body.clone()).await.ok();
        assert_eq!(
            alice.login.post(&decision_path(&held), body.clone()).await.with_status(200),
            first
        );

        let disguised = keyed(&verdict(&held, "approved"));
        for (card, body) in [
            (&other, body),
            (&other, disguised),
            (&held, keyed(&json!({ "decision": "rejected" }))),
        ] {
            alice.login.post(&decision_path(card), body).await.refused(409, "idempotency_conflict");
        }
        assert_eq!(bob.heard().await, [LINE]);
        assert_eq!(alice.audited("approval.decided").await.list().len(), 1);
    });
}

#[test]
fn an_assistant_that_lost_the_answer_gets_it_again_with_a_fresh_code() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let held = alice.says(&bob, LINE).await.ok();
        let arguments = keyed(&verdict(&held, "approved"));
        let first = alice.assistant.confirm("decide_approval", arguments.clone()).await.ok();
        let by_rest = alice
            .login
            .post(&decision_path(&held), keyed(&json!({ "decision": "approved" })))
            .await;
        assert_eq!(by_rest.ok(), first);
        assert_eq!(alice.assistant.confirm("decide_approval", arguments).await.ok(), first);
        assert_eq!(bob.heard().await, [LINE]);
    });
}
