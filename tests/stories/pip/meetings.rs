//! From a proposal to two calendars.

use super::{answer, calendar, hours, yes};
use crate::kit::*;

fn taking(slot: &Value) -> Value {
    json!({ "decision": "approved", "slot": slot })
}

#[test]
fn confirming_one_of_the_slots_books_both_calendars() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        bob.login.post("/v1/calendar/entries", hours(9, 10)).await.ok();
        let proposal = json!({ "title": "Lunch", "slots": [hours(9, 10), hours(12, 14)] });
        alice.writes(&bob, "scheduling.propose", proposal).await.ok();
        bob.reviews(yes()).await.refused(400, "invalid_request");
        bob.reviews(taking(&hours(15, 16))).await.refused(400, "invalid_request");
        bob.reviews(taking(&hours(9, 10))).await.refused(409, "calendar_conflict");
        assert_eq!(calendar(&alice).await, json!([]));

        bob.reviews(taking(&hours(12, 13))).await.ok();
        calendar(&alice).await.has(json!([hours(12, 13)]));
        calendar(&bob).await.has(json!([hours(9, 10), hours(12, 13)]));
    });
}

#[test]
fn a_proposal_may_be_answered_with_another() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let sent =
            alice.writes(&bob, "scheduling.propose", json!({ "slots": [hours(9, 10)] })).await.ok();
        let counter =
            answer(&alice, &sent, "scheduling.propose", &json!({ "slots": [hours(16, 17)] }));
        bob.login.post("/v1/pip/send", counter).await.ok();
        alice.reviews(yes()).await.ok();
        let capabilities = bob.exchange(&sent).await["letters"].each("/capability");
        assert_eq!(
            capabilities,
            ["scheduling.propose", "scheduling.propose", "scheduling.confirm"]
        );
        calendar(&bob).await.has(json!([hours(16, 17)]));
    });
}

#[test]
fn a_slot_that_was_offered_to_two_friends_goes_to_the_first() {
    World::run(async |world| {
        let ((alice, bob, _), carol) = (world.friends().await, world.person("carol").await);
        carol.joins(&alice.invite().await).await;
        for friend in [&bob, &carol] {
            alice
                .writes(friend, "scheduling.propose", json!({ "slots": [hours(9, 10)] }))
                .await
                .ok();
        }
        bob.reviews(yes()).await.ok();
        carol.reviews(yes()).await.refused(409, "calendar_conflict");
        calendar(&alice).await.has(json!([hours(9, 10)]));
    });
}

#[test]
fn time_that_auto_share_gave_out_is_booked_only_when_its_owner_agrees() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        bob.login.rest("PATCH", "/v1/me", json!({ "auto_share_availability": true })).await.ok();
        alice.writes(&bob, "scheduling.read", json!({ "window": hours(0, 23) })).await.ok();
        alice.reviews(taking(&hours(10, 11))).await.ok();
        assert_eq!(calendar(&bob).await, json!([]));
        assert_eq!(bob.only_card().await["pip"]["books_on_approval"], true);
        bob.reviews(yes()).await.ok();
        calendar(&bob).await.has(json!([hours(10, 11)]));
    });
}
