//! An owner's changes to an action.

use super::scene::*;

#[test]
fn an_edit_is_merged_over_the_draft_which_stays_as_it_was_and_unseen() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let draft = titled(wednesday(), "Tell him off");
        let held = alice.proposes(draft.clone()).await.ok();
        let decided =
            alice.approves_with(&held, json!({ "title": TITLE, "end": at(6, "10:15") })).await;
        let booked = titled(slot(6, "10:00", "10:15"), TITLE);
        decided.ok().has(json!({ "decision": "approved_with_edits", "result": booked }));

        alice.card_for(&held).await["action"]["params"].has(draft.clone());
        alice.transcript().await["actions"].has(json!([{ "params": draft, "result": booked }]));
        bob.diary().await.has(json!([booked]));
        let seen = bob.sees_all().await;
        assert!(!seen.contains("Tell him off") && !seen.contains(&at(6, "11:00")), "{seen}");
    });
}

#[test]
fn an_edit_passes_the_checks_of_a_draft_before_anything_is_written() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let held = alice.proposes(wednesday()).await.ok();
        let before = [alice.sees_all().await, bob.sees_all().await];
        for (flaw, status, code) in [
            (json!("later"), 400, "invalid_request"),
            (json!([]), 400, "invalid_request"),
            (json!({ "title": 7 }), 400, "invalid_request"),
            (json!({ "booking_id": 7 }), 400, "invalid_request"),
            (json!({ "start": at(6, "11:00") }), 400, "invalid_request"),
            (json!({ "start": at(5, "09:00") }), 400, "invalid_request"),
            (json!({ "attendees": [alice.bot] }), 400, "invalid_request"),
            (json!({ "end": "noon" }), 400, "invalid_time"),
            (json!({ "title": SECRET }), 422, "dlp_blocked"),
        ] {
            println!("{flaw}");
            alice.approves_with(&held, flaw).await.refused(status, code);
        }
        assert_eq!([alice.sees_all().await, bob.sees_all().await], before);
        alice.carries_out(&held).await.has(wednesday());
    });
}

#[test]
fn an_edit_counts_only_when_the_decision_says_so() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        let held = alice.proposes(wednesday()).await.ok();
        let path = format!("/v1/approvals/{}/decision", held["approval_id"].str());
        let verdict = json!({ "decision": "approved", "edited_params": soon() });
        alice.login.post(&path, verdict).await.ok()["result"].has(wednesday());

        let held = alice.proposes(soon()).await.ok();
        alice.decides(&held, "approved_with_edits").await.ok()["result"].has(soon());
    });
}

#[test]
fn an_edit_rescues_a_slot_that_has_passed_and_may_hold_what_is_only_flagged() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        let held = alice.proposes(soon()).await.ok();
        world.clock.advance(2 * HOUR);
        let edit = titled(wednesday(), "The $25 lunch");
        alice.approves_with(&held, edit.clone()).await.ok()["result"].has(edit);
    });
}

#[test]
fn an_edited_acceptance_must_name_an_invitation_that_waits() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let (first, second) = (alice.books(soon()).await, alice.books(wednesday()).await);
        let held = bob.answers(&first).await.ok();
        bob.approves_with(&held, json!({ "booking_id": 7 })).await.refused(400, "invalid_request");
        bob.approves_with(&held, json!({ "booking_id": "bkg_0" }))
            .await
            .refused(404, "invite_not_found");
        bob.approves_with(&held, json!({ "booking_id": second["booking_id"] })).await.ok();
        assert_eq!(bob.diary().await.each("/status"), ["invited", "confirmed"]);
    });
}
