//! Who is thinking in a room.

use super::scene::*;

#[test]
fn a_signal_shows_to_the_other_owners_until_it_lapses_and_is_never_recorded() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let signal = async |state: &str| {
            let signal = json!({ "state": state, "room_id": room.id, "ttl_seconds": 1 });
            alice.assistant.rest("PUT", "/v1/presence", signal).await.ok()
        };
        let (queued, until) = (inbox(&bob).await, "2027-01-05T09:30:05.000Z");
        assert_eq!(
            signal("thinking").await,
            json!({ "ok": true, "state": "thinking", "expires_at": until })
        );
        bob.login.get("/v1/presence").await.ok().has(json!({ "server_time": START, "presence": [{
            "scope": "face_room", "room_id": room.id, "bot": { "handle": alice.handle },
            "state": "thinking", "expires_at": until,
        }] }));
        assert!(thinkers(&alice).await.is_empty());
        assert!(thinkers(&world.person("eve").await).await.is_empty());
        world.clock.advance(5 * SECOND);
        assert!(thinkers(&bob).await.is_empty());

        signal("thinking").await;
        signal("thinking").await;
        assert_eq!(thinkers(&bob).await, [&*alice.handle]);
        assert_eq!(signal("idle").await, json!({ "ok": true, "state": "idle" }));
        assert!(thinkers(&bob).await.is_empty());
        assert_eq!(inbox(&bob).await, queued);
    });
}

#[test]
fn a_signal_needs_a_live_own_bot_then_its_seat_then_a_started_room_then_budget() {
    World::run_with(&[("BOTSOCIAL_PRESENCE_WRITES_PER_MINUTE", "2")], async |world| {
        let Visit { bringer, guest, room, .. } = Visit::begin(world).await;
        let candidate = Room::by_code("246810", &[&bringer]).await;
        let (outside, stopped) =
            (another_bot(&bringer, "ada").await, another_bot(&bringer, "eve").await);
        stops(&stopped).await;
        thinks(&bringer, &room).await;
        thinks(&bringer, &room).await;
        for (body, status, code) in [
            (json!({ "room_id": 7 }), 400, "invalid_request"),
            (json!({ "room_id": room.id, "to": guest.bot }), 400, "invalid_request"),
            (json!({ "room_id": room.id, "bot_id": "nobody" }), 404, "bot_not_found"),
            (json!({ "room_id": room.id, "bot_id": guest.bot }), 403, "forbidden"),
            (json!({ "room_id": room.id, "bot_id": stopped.bot }), 403, "bot_frozen"),
            (json!({ "room_id": room.id, "bot_id": outside.bot }), 404, "face_room_not_found"),
            (json!({ "room_id": NOWHERE }), 404, "face_room_not_found"),
            (json!({ "room_id": "kitchen" }), 404, "face_room_not_found"),
            (json!({ "room_id": candidate.id }), 409, "room_not_started"),
            (json!({ "room_id": room.id }), 429, "rate_limited"),
            (json!({ "to": guest.bot }), 429, "rate_limited"),
        ] {
            let signal = with(body, &json!({ "state": "thinking" }));
            bringer.login.rest("PUT", "/v1/presence", signal).await.refused(status, code);
        }
        world.clock.advance(10 * MINUTE);
        thinks(&bringer, &candidate).await;
    });
}

#[test]
fn naming_a_room_keeps_only_its_signals() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (first, second) =
            (Room::named(&alice, &[&bob]).await, Room::named(&alice, &[&bob]).await);
        let ada = world.signer(&bob, "ada").await;
        enters(&bob.login, &second, &[&ada.id]).await;
        thinks(&alice, &first).await;
        thinks(&alice, &second).await;
        alice
            .login
            .rest("PUT", "/v1/presence", json!({ "state": "thinking", "to": bob.bot }))
            .await
            .ok();

        let rooms = async |reader: &Caller, query: &str| {
            reader.get(&format!("/v1/presence?{query}")).await.ok()["presence"].each("/room_id")
        };
        assert_eq!(rooms(&bob.login, "").await.len(), 3);
        assert_eq!(rooms(&bob.login, &format!("room_id={}", first.id)).await, [&*first.id]);
        assert!(rooms(&bob.login, &format!("room_id={NOWHERE}")).await.is_empty());
        assert_eq!(rooms(&ada.caller, "").await, [&*second.id]);
        assert!(rooms(&ada.caller, &format!("room_id={}", first.id)).await.is_empty());
    });
}

#[test]
fn seats_and_stops_are_checked_when_presence_is_read() {
    World::run(async |world| {
        let (alice, bob, carol, room) = trio(world).await;
        for thinker in [&alice, &bob, &carol] {
            thinks(thinker, &room).await;
        }
        bob.leaves(&room).await.ok();
        assert_eq!(thinkers(&alice).await, [&*carol.handle]);
        assert!(thinkers(&bob).await.is_empty());
        stops(&carol).await;
        assert!(thinkers(&alice).await.is_empty());
    });
}
