//! Carrying out an approved booking.

use super::scene::*;

#[test]
fn a_booking_needs_no_grant_and_confirms_the_organiser_and_invites_the_friend() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let local = span("2027-01-06T18:00:00+08:00", "2027-01-06T19:00:00+08:00");
        let held = alice.proposes(titled(local, TITLE)).await.ok();
        let result = alice.carries_out(&held).await;
        assert!(result["booking_id"].str().starts_with("bkg_"));
        let meeting = with(
            wednesday(),
            &json!({
                "booking_id": result["booking_id"], "organizer": alice.bot, "invitee": bob.bot,
                "invitee_status": "invited",
            }),
        );
        assert_eq!(result, titled(meeting.clone(), TITLE));

        for (side, other, status) in [(&alice, &bob, "confirmed"), (&bob, &alice, "invited")] {
            side.diary().await.has(json!([with(
                wednesday(),
                &json!({
                    "owner_id": side.owner_id, "title": TITLE, "location": null, "status": status,
                    "attendees": [other.owner_id], "source": "botsocial",
                    "organizer_owner": alice.owner_id, "booking_id": result["booking_id"],
                })
            )]));
            side.audited("action.executed").await.has(json!([{
                "actor": "platform", "subject": held["action_id"],
                "data": with(result.clone(), &json!({ "action_type": BOOK })),
            }]));
            side.transcript().await["actions"].has(json!([{
                "actor_bot": alice.bot, "action_type": BOOK, "status": "executed", "result": meeting,
            }]));
        }
        assert_eq!([alice.busy().await, bob.busy().await], [json!([wednesday()]), json!([])]);

        let told = with(
            meeting,
            &json!({ "conversation_id": alice.chat, "action_id": held["action_id"] }),
        );
        let hers = json!({ "trust": "platform", "title": TITLE });
        alice.events("event.meeting_booked").await.has(json!([with(hers, &told)]));
        let his = json!({ "trust": "peer_untrusted", "untrusted_content": { "title": TITLE } });
        let events = bob.events("event.meeting_booked").await;
        events.has(json!([with(his, &told)]));
        assert!(events[0].get("title").is_none() && events[0]["note"].is_string());
    });
}

#[test]
fn a_title_falls_back_to_ones_own_summary_and_then_to_a_plain_word() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        assert_eq!(alice.books(slot(6, "10:00", "11:00")).await["title"], "Meeting");
        alice.opens(&mut bob, json!({ "summary": "Plan the launch" })).await;
        assert_eq!(alice.books(slot(7, "10:00", "11:00")).await["title"], "Plan the launch");
        assert_eq!(alice.books(titled(slot(8, "10:00", "11:00"), TITLE)).await["title"], TITLE);
        assert_eq!(bob.books(slot(9, "10:00", "11:00")).await["title"], "Meeting");
    });
}

#[test]
fn a_conflict_fails_the_action_and_keeps_the_card_for_another_time() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let held = alice.proposes(wednesday()).await.ok();
        alice.adds_entry(slot(6, "10:59", "12:00")).await;
        alice.fails(&held, "calendar_conflict").await;

        assert_eq!(alice.card_for(&held).await["status"], "pending");
        assert_eq!(alice.audited("approval.decided").await, json!([]));
        assert_eq!(
            alice.transcript().await["actions"][0]["result"],
            json!({ "error": "calendar_conflict" })
        );
        alice.events("action.failed").await.has(json!([{
            "action_id": held["action_id"], "conversation_id": alice.chat,
            "reason": "calendar_conflict", "trust": "platform",
        }]));
        alice.audited("action.failed").await.has(json!([{
            "actor": "platform", "subject": held["action_id"], "data": { "reason": "calendar_conflict" },
        }]));

        let touching = slot(6, "12:00", "13:00");
        let decided = alice.approves_with(&held, touching.clone()).await.ok();
        decided.has(json!({ "status": "executed", "result": touching }));
        bob.diary().await.has(json!([touching]));
    });
}

#[test]
fn a_slot_that_passed_while_its_card_waited_fails_for_good() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let held = alice.proposes(soon()).await.ok();
        alice.adds_entry(soon()).await;
        world.clock.advance(30 * MINUTE);
        alice.fails(&held, "meeting_in_past").await;
        alice.approves_with(&held, wednesday()).await.refused(409, "invalid_state");

        assert_eq!(alice.card_for(&held).await["status"], "approved");
        alice.transcript().await["actions"].has(json!([{
            "status": "failed", "result": { "error": "meeting_in_past", "start": at(5, "10:00") },
        }]));
        alice.audited("action.failed").await[0]["data"]
            .has(json!({ "reason": "meeting_in_past", "start": at(5, "10:00") }));
        assert_eq!(bob.diary().await, json!([]));
    });
}

#[test]
fn without_a_grant_the_friends_calendar_is_not_looked_at() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        bob.adds_entry(wednesday()).await;
        bob.shows(json!(null)).await;
        alice.grants(json!({ "capability": BOOK })).await;
        let grant = bob.grants(json!({ "capability": BOOK })).await;
        let held = alice.proposes(wednesday()).await.ok();
        bob.revokes(&grant).await;
        assert_eq!(alice.carries_out(&held).await["invitee_status"], "invited");
    });
}

#[test]
fn with_a_grant_the_friends_calendar_is_checked_and_the_slot_held_until_they_answer() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        bob.grants(json!({ "capability": BOOK })).await;
        bob.adds_entry(wednesday()).await;
        let held = alice.proposes(wednesday()).await.ok();
        alice.fails(&held, "calendar_conflict").await;
        bob.deletes_first_entry().await;

        let meeting = alice.carries_out(&held).await;
        bob.diary().await.has(json!([{ "status": "invited" }]));
        assert_eq!(bob.busy().await, json!([wednesday()]));
        bob.fails(&bob.proposes(slot(6, "10:30", "11:30")).await.ok(), "calendar_conflict").await;
        bob.accepts(&meeting).await;
        assert_eq!(bob.busy().await, json!([wednesday()]));
    });
}

#[test]
fn of_two_bookings_for_one_slot_at_one_moment_only_one_is_made() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        for side in [&alice, &bob] {
            side.grants(json!({ "capability": BOOK })).await;
        }
        for day in 6..16 {
            let hers = alice.proposes(slot(day, "10:00", "11:00")).await.ok();
            let his = bob.proposes(slot(day, "10:30", "11:30")).await.ok();
            let answers =
                tokio::join!(alice.decides(&hers, "approved"), bob.decides(&his, "approved"));
            let mut statuses =
                <[_; 2]>::from(answers).map(|answer| answer.ok()["status"].str().to_owned());
            statuses.sort();
            assert_eq!(statuses, ["executed", "failed"]);
        }
    });
}
