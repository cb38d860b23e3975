//! The chats that room sends go in.

use super::scene::*;

async fn chat(reader: &Person, sent: &Value) -> Value {
    reader.login.get(&format!("/v1/conversations/{}", sent["conversation_id"].str())).await.ok()
}

/// The body of a send into the chat of `sent`, which names `room` if there is one.
fn into(sent: &Value, (from, to): (&Person, &Person), room: Option<&Room>) -> Value {
    let place =
        json!({ "conversation_id": sent["conversation_id"], "room_id": room.map(|room| &room.id) });
    with(aside(from, to, ""), &place)
}

#[test]
fn a_pair_has_a_thread_for_each_room_and_one_for_their_friendship() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (first, second) =
            (Room::named(&alice, &[&bob]).await, Room::named(&alice, &[&bob]).await);
        let threads = [
            (sends(&alice, &bob, &first.id).await, Some(&first)),
            (sends(&alice, &bob, &second.id).await, Some(&second)),
            (alice.tells(&bob, LINE).await, None),
        ];
        for (sent, own) in &threads {
            assert_eq!(chat(&bob, sent).await["room_id"], json!(own.map(|room| &room.id)));
            for (other, named) in &threads {
                let answer =
                    alice.login.post(&send_path(&alice), into(sent, (&alice, &bob), *named)).await;
                if other == sent {
                    assert_eq!(answer.ok()["conversation_id"], sent["conversation_id"]);
                } else {
                    answer.refused(404, "conversation_not_found");
                }
            }
        }

        bob.leaves(&first).await.ok();
        assert_eq!(chat(&alice, &threads[0].0).await["room_id"], Value::Null);
        let again = sends(&bob, &alice, &second.id).await;
        assert_eq!(again["conversation_id"], threads[1].0["conversation_id"]);
        assert_eq!(chat(&alice, &again).await["room_id"], second.id);
    });
}

#[test]
fn the_thread_of_an_ended_room_takes_a_named_send_only_between_friends() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let sent = sends(&alice, &bob, &room.id).await;
        bob.leaves(&room).await.ok();
        let send = async |room| {
            alice.login.post(&send_path(&alice), into(&sent, (&alice, &bob), room)).await
        };
        send(Some(&room)).await.refused(403, "room_not_shared");
        send(None).await.refused(403, "no_relationship");
        let by_chat = json!({ "conversation_id": sent["conversation_id"], "text": LINE });
        alice.assistant.tool("send_message", by_chat).await.refused(403, "no_relationship");

        alice.joins(&bob.invite().await).await;
        send(Some(&room)).await.refused(403, "room_not_shared");
        send(None).await.with_status(202).has(json!({
            "conversation_id": sent["conversation_id"],
            "message": { "status": "pending_approval", "policy": { "hold_reason": "blanket_outbound" } },
        }));
    });
}

#[test]
fn a_bot_with_its_own_key_answers_in_a_room_thread_under_its_owners_approval() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let ada = world.signer(&alice, "ada").await;
        enters(&ada.caller, &room, &[&ada.id]).await;
        let as_ada = Person { bot: ada.id.clone(), handle: "@ada".to_owned(), ..alice.clone() };
        let sent = sends(&bob, &as_ada, &room.id).await;
        let thread = sent["conversation_id"].str();

        let held = ada.drafts(thread, json!({ "text": LINE })).await.with_status(202);
        assert_eq!(held["policy"]["hold_reason"], "blanket_outbound");
        alice.decides(&held, "approved").await.ok();
        assert_eq!(bob.heard().await, [LINE]);
        bob.leaves(&room).await.ok();
        ada.drafts(thread, json!({ "text": "Golf?" })).await.refused(403, "no_relationship");
    });
}

#[test]
fn a_closed_thread_is_followed_by_a_new_one() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let sent = sends(&alice, &bob, &room.id).await;
        let close = format!("/v1/conversations/{}/close", sent["conversation_id"].str());
        bob.login.post(&close, json!({})).await.ok();
        let named = into(&sent, (&alice, &bob), Some(&room));
        alice.login.post(&send_path(&alice), named).await.refused(409, "conversation_closed");
        assert_ne!(sends(&alice, &bob, &room.id).await["conversation_id"], sent["conversation_id"]);
    });
}

#[test]
fn a_removed_member_or_a_deleted_account_ends_the_lines_that_wait_for_it() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let home = world.flybot("carol").await;
        let scout = member(&home, "scout").await;
        room.admits(&scout).await.ok();
        sends_flagged(&alice, &scout, &room.id).await;
        sends_flagged(&alice, &bob, &room.id).await;
        removes_member(&home, &scout).await;
        deletes_account(&bob).await;
        assert_eq!(
            alice.events("approval.decided").await.each("/reason"),
            ["recipient_revoked", "revoked"]
        );
        assert_eq!(alice.cards().await, json!([]));
    });
}
