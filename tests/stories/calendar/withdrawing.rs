//! Changing a meeting, calling it off, and what the end of a friendship does to it.

use super::scene::*;

const CANCELLED: &str = "event.meeting_cancelled";
const DECLINED: &str = "event.invite_declined";

/// What the friend is told of the Wednesday `meeting` in the chat of `side`.
fn notice(side: &Side, meeting: &Value) -> Value {
    let ids = json!({ "conversation_id": side.chat, "booking_id": meeting["booking_id"], "trust": "platform" });
    json!([with(wednesday(), &ids)])
}

#[test]
fn the_organiser_calls_a_meeting_off_by_deleting_it() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let meeting = alice.books(wednesday()).await;
        bob.accepts(&meeting).await;
        alice.deletes_first_entry().await;

        bob.events(CANCELLED).await.has(notice(&bob, &meeting));
        assert_eq!(bob.diary().await.each("/status"), ["cancelled"]);
        for side in [&alice, &bob] {
            assert_eq!(side.busy().await, json!([]));
            side.audited("calendar.meeting_cancelled").await.has(json!([{
                "actor": format!("owner:{}", alice.owner_id), "data": { "booking_id": meeting["booking_id"] },
            }]));
        }
        bob.deletes_first_entry().await;
        assert_eq!(alice.events(DECLINED).await, json!([]));
    });
}

#[test]
fn a_meeting_that_was_called_off_cannot_be_accepted() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let meeting = alice.books(wednesday()).await;
        let held = bob.answers(&meeting).await.ok();
        alice.deletes_first_entry().await;
        bob.answers(&meeting).await.refused(404, "invite_not_found");
        bob.fails(&held, "invite_not_found").await;
    });
}

#[test]
fn the_invitee_declines_by_deleting_and_the_held_slot_is_free_again() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        bob.grants(json!({ "capability": BOOK })).await;
        let meeting = alice.books(wednesday()).await;
        bob.deletes_first_entry().await;

        alice.events(DECLINED).await.has(notice(&alice, &meeting));
        alice.audited("calendar.invite_declined").await.has(json!([{
            "actor": format!("owner:{}", bob.owner_id), "data": { "booking_id": meeting["booking_id"] },
        }]));
        assert_eq!([alice.busy().await, bob.busy().await], [json!([wednesday()]), json!([])]);
        bob.answers(&meeting).await.refused(404, "invite_not_found");
    });
}

#[test]
fn deleting_a_meeting_that_is_over_tells_nobody() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        bob.accepts(&alice.books(soon()).await).await;
        world.clock.advance(2 * HOUR);
        let seen = bob.sees_all().await;
        alice.deletes_first_entry().await;
        assert_eq!(bob.sees_all().await, seen);
    });
}

#[test]
fn one_side_cannot_move_a_meeting_and_its_notes_on_it_stay_its_own() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        alice.books(titled(wednesday(), TITLE)).await;
        for (side, other) in [(&alice, &bob), (&bob, &alice)] {
            let (path, seen) = (entry_path(&side.diary().await[0]), other.sees_all().await);
            side.login.rest("PATCH", &path, soon()).await.refused(409, "invalid_state");
            let notes =
                with(titled(wednesday(), "Bring the numbers"), &json!({ "location": "Attic" }));
            side.login.rest("PATCH", &path, notes.clone()).await.ok().has(notes);
            assert_eq!(other.sees_all().await, seen);
        }
        assert_eq!(bob.diary().await.each("/status"), ["invited"]);
    });
}

#[test]
fn an_unfriend_ends_invitations_for_good_and_keeps_what_was_accepted() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        bob.grants(json!({ "capability": BOOK })).await;
        bob.accepts(&alice.books(soon()).await).await;
        let unanswered = alice.books(wednesday()).await;
        bob.unfriends().await;
        bob.answers(&unanswered).await.refused(403, "no_relationship");

        let seen = bob.sees_all().await;
        alice.deletes_first_entry().await;
        assert_eq!(bob.sees_all().await, seen);

        bob.meets(&mut alice).await;
        bob.answers(&unanswered).await.refused(404, "invite_not_found");
        assert_eq!(bob.busy().await, json!([soon()]));
    });
}

#[test]
fn a_calendar_outlasts_the_account_of_a_friend_and_not_its_owners() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        alice.adds_entry(titled(slot(8, "10:00", "11:00"), "canary-entry")).await;
        bob.accepts(&alice.books(soon()).await).await;
        alice.books(wednesday()).await;
        let export = alice.login.get("/v1/me/export").await.ok();
        assert!(export.to_string().contains("canary-entry"));

        alice.login.post("/v1/me/delete", json!({ "password": PASSWORD })).await.ok();
        assert_eq!(bob.diary().await.each("/status"), ["confirmed", "cancelled"]);
        let entry = json!({ "entry_id": bob.diary().await[0]["id"] });
        bob.assistant.confirm("delete_calendar_entry", entry).await.ok();

        world.stop().await;
        let stored = world.home.stored();
        assert!(!String::from_utf8_lossy(&stored).contains("canary-entry"));
        world.start().await;
    });
}
