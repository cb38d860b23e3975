//! Action cards that end with no decision.

use super::scene::*;

/// Asserts that the card of `held` was cancelled for `reason`, and that this is final.
async fn assert_cancelled(side: &Side, held: &Value, reason: &str) {
    side.decides(held, "approved").await.refused(409, "invalid_state");
    side.card_for(held).await.has(json!({
        "status": "cancelled", "decision": reason, "action": { "status": "cancelled" },
    }));
    side.events("approval.decided").await.has(json!([{
        "approval_id": held["approval_id"], "kind": "action", "decision": "cancelled",
        "reason": reason, "action_id": held["action_id"],
    }]));
    side.audited("approval.cancelled").await.has(json!([{
        "subject": held["approval_id"], "owners": [side.owner_id],
        "data": { "kind": "action", "subject_id": held["action_id"], "reason": reason },
    }]));
}

/// Alice invites Bob, whose Bot drafts a booking of its own and an acceptance, in that order.
async fn two_cards(alice: &Side, bob: &Side) -> (Value, Value) {
    let meeting = alice.books(wednesday()).await;
    (bob.proposes(slot(7, "10:00", "11:00")).await.ok(), bob.answers(&meeting).await.ok())
}

#[test]
fn a_card_expires_after_four_hours_and_the_friend_hears_nothing() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        bob.decides(
            &bob.signer.drafts(&bob.chat, json!({ "text": "When?" })).await.ok(),
            "approved",
        )
        .await
        .ok();
        let (held, seen) = (alice.proposes(wednesday()).await.ok(), bob.sees_all().await);
        world.clock.advance(239 * MINUTE);
        assert_eq!(alice.card_for(&held).await["status"], "pending");
        world.clock.advance(MINUTE);
        alice
            .transcript()
            .await
            .has(json!({ "status": "open", "actions": [{ "status": "expired" }] }));
        alice.decides(&held, "approved").await.refused(409, "invalid_state");

        alice.events("approval.decided").await.has(json!([{
            "kind": "action", "decision": "expired", "action_id": held["action_id"],
        }]));
        alice.audited("approval.expired").await.has(json!([{
            "actor": "platform", "data": { "kind": "action", "subject_id": held["action_id"] },
        }]));
        assert_eq!(bob.sees_all().await, seen);
    });
}

#[test]
fn closing_the_chat_cancels_a_booking_and_spares_an_acceptance() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let (booking, acceptance) = two_cards(&alice, &bob).await;
        alice.closes().await;
        assert_cancelled(&bob, &booking, "conversation_closed").await;
        bob.carries_out(&acceptance).await;
        assert_eq!(bob.transcript().await["status"], "closed");
    });
}

#[test]
fn the_chats_deadline_cancels_a_booking_and_spares_an_acceptance() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        alice.opens(&mut bob, json!({ "expires_at": at(5, "10:30") })).await;
        let (booking, acceptance) = two_cards(&alice, &bob).await;
        world.clock.advance(HOUR);
        assert_cancelled(&bob, &booking, "conversation_expired").await;
        bob.carries_out(&acceptance).await;
    });
}

#[test]
fn revoking_the_leave_to_write_cancels_a_booking_and_spares_an_acceptance() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let (booking, acceptance) = two_cards(&alice, &bob).await;
        alice.revokes_chat().await;
        assert_cancelled(&bob, &booking, "grant_revoked").await;
        bob.carries_out(&acceptance).await;
    });
}

#[test]
fn a_lapse_of_the_leave_to_write_cancels_a_booking_and_spares_an_acceptance() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        alice.grants(json!({ "capability": "chat.public", "expires_in_days": 0.125 })).await;
        let (booking, acceptance) = two_cards(&alice, &bob).await;
        world.clock.advance(3 * HOUR);
        assert_cancelled(&bob, &booking, "grant_expired").await;
        bob.carries_out(&acceptance).await;
    });
}

#[test]
fn an_unfriend_cancels_a_booking_and_an_acceptance_even_in_a_closed_chat() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        let acceptance = bob.answers(&alice.books(wednesday()).await).await.ok();
        alice.closes().await;
        alice.opens(&mut bob, json!({})).await;
        let booking = alice.proposes(soon()).await.ok();
        alice.unfriends().await;
        assert_cancelled(&alice, &booking, "revoked").await;
        assert_cancelled(&bob, &acceptance, "revoked").await;
    });
}

#[test]
fn an_emergency_stop_cancels_the_bots_own_cards_and_leaves_the_friends_waiting() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let acceptance = bob.answers(&alice.books(wednesday()).await).await.ok();
        let booking = alice.proposes(soon()).await.ok();
        bob.stops().await;
        alice.decides(&booking, "approved").await.refused(409, "conversation_paused");
        bob.resumes().await;
        assert_cancelled(&bob, &acceptance, "emergency_stop").await;

        alice.decides(&booking, "approved").await.refused(409, "conversation_paused");
        bob.login.post(&bob.chat_path("/extend"), json!({})).await.ok();
        alice.carries_out(&booking).await;
    });
}

#[test]
fn a_card_that_a_conflict_kept_can_still_be_rejected_or_cancelled() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        alice.adds_entry(wednesday()).await;
        let first = alice.proposes(wednesday()).await.ok();
        let second = alice.proposes(wednesday()).await.ok();
        for held in [&first, &second] {
            alice.fails(held, "calendar_conflict").await;
        }
        alice.decides(&first, "rejected").await.ok();
        alice.closes().await;
        assert_eq!(alice.transcript().await["actions"].each("/status"), ["rejected", "cancelled"]);
        assert_eq!(alice.cards().await, json!([]));
    });
}
