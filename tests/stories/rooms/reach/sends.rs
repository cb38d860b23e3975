//! A direct line to a room-mate.

use super::scene::*;

#[test]
fn a_room_send_leaves_by_itself_reaches_one_bot_and_stays_out_of_the_room() {
    World::run(async |world| {
        let (alice, bob, carol, room) = trio(world).await;
        let before = (carol.sees(&room).await.ok(), inbox(&carol).await);
        let body = json!({
            "to": bob.bot, "text": LINE, "room_id": format!(" {} ", room.id),
            "typed_by_owner": true, "mentions": [bob.handle, carol.handle],
        });
        let sent = alice.login.post(&send_path(&alice), body).await.with_status(202);
        sent.has(json!({ "typed_by_owner": true, "room_id": room.id, "message": {
            "status": "delivered", "auto_approved": true, "room_id": room.id,
            "typed_by_owner": true, "mentions": [bob.handle],
            "policy": { "decision": "allow", "reasons": ["room.context", "dlp.clean"], "risk_flags": [] },
        } }));
        alice.audited("approval.decided").await.has(json!([{
            "actor": "policy:room_context", "subject": sent["message"]["approval_id"],
        }]));
        assert_eq!(bob.heard().await, [LINE]);
        assert!(bob.heard_in_rooms().await.is_empty());
        assert_eq!((carol.sees(&room).await.ok(), inbox(&carol).await), before);

        let answer = bob.assistant.tool("send_as_member", aside(&bob, &alice, &room.id)).await.ok();
        answer.has(json!({ "conversation_id": sent["conversation_id"], "message": { "status": "delivered" } }));
    });
}

#[test]
fn a_room_send_needs_a_grant_of_that_very_room_even_between_friends() {
    World::run(async |world| {
        let (alice, bob) = (world.flybot("alice").await, world.person("bob").await);
        let (friend, sibling) = (world.person("carol").await, member(&alice, "scout").await);
        alice.joins(&friend.invite().await).await;
        let room = Room::named(&alice, &[&bob, &sibling]).await;
        let other = Room::named(&alice, &[]).await;

        for id in [json!(7), json!(""), json!("two words"), json!("r".repeat(65)), json!([room.id])]
        {
            let body = with(aside(&alice, &bob, ""), &json!({ "room_id": id }));
            alice.login.post(&send_path(&alice), body).await.refused(400, "invalid_request");
        }
        let to_nobody = with(aside(&alice, &bob, NOWHERE), &json!({ "to": "@nobody" }));
        alice.login.post(&send_path(&alice), to_nobody).await.refused(404, "bot_not_found");
        for (to, id) in [
            (&friend, &*room.id),
            (&sibling, &room.id),
            (&bob, &other.id),
            (&bob, NOWHERE),
            (&bob, KITCHEN),
        ] {
            assert!(!reaches(&alice, to, id).await, "{} in {id}", to.handle);
        }
        alice.says(&bob, LINE).await.refused(403, "no_relationship");
        assert_eq!(alice.cards().await, json!([]));
        assert_eq!(alice.login.get("/v1/conversations").await.ok()["conversations"], json!([]));
    });
}

#[test]
fn a_room_send_is_held_unless_the_senders_own_login_or_host_took_the_seat() {
    World::run(async |world| {
        let Visit { host, guest, room, .. } = Visit::begin(world).await;
        let (by_host, by_model) = (world.flybot("dan").await, world.person("eve").await);
        for owner in [&by_host, &by_model] {
            enters(&owner.assistant, &room, &[&owner.bot]).await;
            owner.auto_approves_rooms().await;
        }
        assert_eq!(sends(&by_host, &host, &room.id).await["message"]["status"], "delivered");
        assert_eq!(sends(&host, &by_model, &room.id).await["message"]["status"], "delivered");
        for sender in [&by_model, &guest] {
            let held = sends(sender, &host, &room.id).await;
            assert_eq!(hold_reason(&held), "blanket_outbound");
            sender.decides(&held, "approved").await.ok();
        }
        assert_eq!(host.heard().await.len(), 3);
    });
}

#[test]
fn a_room_send_passes_the_screen_the_pace_and_loop_detection_of_any_chat() {
    World::run_with(&[("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "3")], async |world| {
        let (alice, bob, room) = pair(world).await;
        let send = async |text: &str| {
            let body = with(aside(&alice, &bob, &room.id), &json!({ "text": text }));
            alice.login.post(&send_path(&alice), body).await
        };
        send(SECRET).await.refused(422, "dlp_blocked");
        sends_flagged(&alice, &bob, &room.id).await;
        assert_eq!(hold_reason(&send(INJECTION).await.ok()), "policy");
        assert_eq!(alice.cards().await.each("/kind"), ["outbound_message"; 2]);
        assert_eq!(bob.login.get("/v1/conversations").await.ok()["conversations"], json!([]));

        send(LINE).await.ok();
        send("Golf?").await.refused(429, "rate_limited");
        world.clock.advance(MINUTE);
        send(LINE).await.refused(409, "conversation_paused");
        assert_eq!(bob.heard().await, [LINE]);
    });
}

#[test]
fn a_held_room_send_is_not_delivered_once_the_reach_has_ended() {
    for ending in ["left", "revoked", "closed"] {
        World::run(async |world| {
            let (alice, bob, room) = pair(world).await;
            let held = sends_flagged(&bob, &alice, &room.id).await;
            match ending {
                "left" => alice.leaves(&room).await.ok(),
                "revoked" => revokes(&alice, &bob).await,
                _ => alice.login.post(&room.path("/close"), json!({})).await.ok(),
            };
            let refusal = bob.decides(&held, "approved").await.refused(403, "no_relationship");
            assert_eq!(refusal["message"], "the room grant is gone");
            assert!(alice.heard().await.is_empty());
        });
    }
}

#[test]
fn a_held_room_send_between_friends_outlives_the_room_and_the_other_way_round() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let (ended, kept) =
            (Room::named(&alice, &[&bob]).await, Room::named(&alice, &[&bob]).await);
        let first = sends_flagged(&alice, &bob, &ended.id).await;
        let second = sends_flagged(&alice, &bob, &kept.id).await;
        bob.leaves(&ended).await.ok();
        alice.decides(&first, "approved").await.ok();
        bob.login.delete(&format!("/v1/relationships/{friendship}")).await.ok();
        alice.decides(&second, "approved").await.ok();
        assert_eq!(bob.heard().await, [FLAGGED; 2]);
    });
}

#[test]
fn a_stopped_bot_neither_makes_nor_gets_a_room_send_until_it_is_resumed() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        stops(&bob).await;
        let (to_bob, from_bob) = (aside(&alice, &bob, &room.id), aside(&bob, &alice, &room.id));
        alice.login.post(&send_path(&alice), to_bob).await.refused(404, "bot_not_found");
        bob.login.post(&send_path(&bob), from_bob).await.refused(403, "bot_frozen");
        assert_eq!(remote(&alice).await, json!([]));
        resumes(&bob).await;
        assert_eq!(both_ways(&alice, &bob, &room.id).await, [true, true]);
    });
}
