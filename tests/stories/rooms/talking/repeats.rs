//! A line or a decision that is repeated with its key happens once.

use futures_util::future::join_all;

use super::scene::*;

fn keyed(body: Value) -> Value {
    with(body, &json!({ "idempotency_key": "retry-0001" }))
}

#[test]
fn a_repeated_line_gets_the_first_answer_by_either_door_and_after_a_restart() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let send = async |room: &Room, text| {
            alice.login.post(&room.path("/messages"), keyed(json!({ "text": text }))).await
        };
        send(&room, SECRET).await.refused(422, "dlp_blocked");
        let first = send(&room, LINE).await.with_status(202);
        alice.decides(&first, "approved").await.ok();
        world.restart().await;

        assert_eq!(send(&room, LINE).await.with_status(202), first);
        let arguments = keyed(json!({ "room_id": room.id, "text": LINE }));
        let by_tool = alice.assistant.tool("send_face_room_message", arguments).await.ok();
        assert_eq!(by_tool["message_id"], first["message_id"]);
        send(&room, "Golf?").await.refused(409, "idempotency_conflict");
        send(&Room::named(&alice, &[]).await, LINE).await.refused(409, "idempotency_conflict");
        assert_eq!(alice.cards().await, json!([]));
        assert_eq!(bob.heard_in_rooms().await, [LINE]);
    });
}

#[test]
fn of_many_copies_of_a_line_sent_at_once_one_takes_effect() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        alice.auto_approves_rooms().await;
        // A typed line is no loop, so only its key can stop the copies.
        let body = keyed(json!({ "text": LINE, "typed_by_owner": true }));
        let path = room.path("/messages");
        let answers = join_all((0..20).map(|_| alice.login.post(&path, body.clone()))).await;
        let stored = alice.login.post(&path, body).await.ok();
        for answer in answers {
            match answer.outcome {
                Ok(answer) => assert_eq!(answer, stored),
                Err(refusal) => assert_eq!(refusal["code"], "idempotency_in_progress"),
            }
        }
        assert_eq!(bob.heard_in_rooms().await, [LINE]);
    });
}

#[test]
fn the_key_of_one_bot_does_not_show_its_answer_to_a_sibling() {
    World::run(async |world| {
        let (alice, _, room) = pair(world).await;
        let (ada, eve) = (world.signer(&alice, "ada").await, world.signer(&alice, "eve").await);
        enters(&alice.login, &room, &[&ada.id, &eve.id]).await;
        let (path, body) = (room.path("/messages"), keyed(json!({ "text": LINE })));
        ada.caller.post(&path, body.clone()).await.with_status(202);
        match eve.caller.post(&path, body).await.outcome {
            Ok(answer) => assert_eq!(answer["from"]["bot_id"], eve.id),
            Err(refusal) => assert_eq!(refusal["code"], "idempotency_conflict"),
        }
    });
}

#[test]
fn a_repeated_decision_on_a_room_line_gets_the_first_answer() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let path = decision_path(&holds(&alice, &room, LINE).await);
        let verdict = keyed(json!({ "decision": "approved" }));
        let first = alice.login.post(&path, verdict.clone()).await.ok();
        assert_eq!(alice.login.post(&path, verdict).await.ok(), first);
        assert_eq!(bob.heard_in_rooms().await, [LINE]);
    });
}
