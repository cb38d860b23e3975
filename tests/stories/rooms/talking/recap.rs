//! The recap of a closed room tells each Bot only what it could see while seated.

use super::scene::*;

fn tally(approved: u32, rejected: u32, cancelled: u32, expired: u32) -> Value {
    json!({ "approved": approved, "rejected": rejected, "cancelled": cancelled, "expired": expired })
}

#[test]
fn each_recap_has_those_its_bot_sat_with_the_note_it_last_saw_and_its_own_cards() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let carol = world.person("carol").await;
        notes(&alice, &room, "Planning").await;
        holds(&alice, &room, "Left to lapse").await;
        world.clock.advance(DAY);
        alice.decides(&holds(&alice, &room, "Too blunt").await, "rejected").await.ok();
        bob.tells_room(&room, LINE).await;
        holds(&bob, &room, "Unsent").await;
        bob.leaves(&room).await.ok();
        notes(&alice, &room, "A surprise for Bob").await;
        room.admits(&carol).await.ok();
        carol.auto_approves_rooms().await;
        carol.tells_room(&room, "Cake?").await;
        carol.leaves(&room).await.ok();
        assert_eq!(bob.events("face_room.recap").await, json!([]));
        alice.leaves(&room).await.ok();

        for (reader, note, met, decisions) in [
            (&alice, "A surprise for Bob", &["alice", "bob", "carol"][..], tally(0, 1, 0, 1)),
            (&bob, "Planning", &["alice", "bob"], tally(1, 0, 1, 0)),
            (&carol, "A surprise for Bob", &["alice", "carol"], tally(1, 0, 0, 0)),
        ] {
            let attendee = |name| json!({ "handle": format!("@{name}.bot"), "owner_name": name });
            reader.events("face_room.recap").await.has(json!([{
                "recap_version": 1, "room_id": room.id, "reason": "room_left", "note": note,
                "started_at": START, "closed_at": "2027-01-06T09:30:00.000Z",
                "members": met.iter().map(attendee).collect::<Value>(), "decisions": decisions,
            }]));
        }
    });
}

#[test]
fn a_bot_that_came_twice_gets_one_recap_of_both_stays_and_nothing_of_the_gap() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let carol = world.person("carol").await;
        bob.tells_room(&room, LINE).await;
        bob.leaves(&room).await.ok();
        room.admits(&carol).await.ok();
        carol.leaves(&room).await.ok();
        room.admits(&bob).await.ok();
        bob.tells_room(&room, "Back again").await;
        holds(&bob, &room, "Unsent").await;
        alice.login.post(&room.path("/close"), json!({})).await.ok();

        bob.events("face_room.recap").await.has(json!([{
            "reason": "room_closed", "note": null, "decisions": tally(2, 0, 1, 0),
            "members": [{ "handle": alice.handle }, { "handle": bob.handle }],
        }]));
    });
}

#[test]
fn a_room_that_never_started_has_a_recap_with_no_start_and_frees_its_code() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let room = Room::by_code("246810", &[&alice]).await;
        let (a, b) = futures_util::future::join(alice.leaves(&room), alice.leaves(&room)).await;
        assert_ne!(a.outcome.is_ok(), b.outcome.is_ok());
        world.clock.advance(HOUR);

        alice
            .events("face_room.recap")
            .await
            .has(json!([{ "started_at": null, "closed_at": START }]));
        assert_eq!(alice.events("face_room.started").await, json!([]));
        assert_ne!(Room::by_code("246810", &[&alice]).await.id, room.id);
    });
}

#[test]
fn a_plain_connector_gets_the_note_of_a_recap_only_between_the_markers() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        notes(&alice, &room, "Planning").await;
        alice.login.post(&room.path("/close"), json!({})).await.ok();
        let inbox = bob.assistant.tool("list_inbox", json!({})).await.ok();
        let recap = only(&inbox["events"], "event_type", "face_room.recap")[0].take();
        recap.has(json!({ "note": null }));
        assert_eq!(unfence(&recap["untrusted_content"])["note"], "Planning");
    });
}
