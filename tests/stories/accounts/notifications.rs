//! Telling one Bot of its owner's new cards, and keeping quiet at night.

use super::support::*;
use crate::kit::*;

const TOPICS: [&str; 8] = [
    "Tennis on Saturday?",
    "The library shuts early",
    "Bring an umbrella",
    "Who has the projector?",
    "Dinner moved to the terrace",
    "My train is late",
    "Pick a film for tonight",
    "The garden needs water",
];

/// Alice, whose first Bot is told of her cards, and her friend. It is 17:30 in her zone.
async fn notified(world: &World, quiet: Option<(&str, &str)>) -> (Person, Person) {
    let (alice, bob, _) = world.friends().await;
    let (start, end) = quiet.unzip();
    let settings = json!({
        "notify_bot_id": alice.bot, "timezone": "Asia/Shanghai", "quiet_start": start, "quiet_end": end,
    });
    sets(&alice, settings).await;
    (alice, bob)
}

/// Drafts a line, and returns its card's id.
async fn raises(owner: &Person, friend: &Person, topic: usize) -> Value {
    owner.says(friend, TOPICS[topic]).await.ok()["message"]["approval_id"].take()
}

#[test]
fn the_chosen_bot_hears_once_of_each_card_and_nothing_of_its_text() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (ada, bell) = (world.signer(&alice, "ada").await, world.signer(&alice, "bell").await);
        raises(&alice, &bob, 0).await;
        sets(&alice, json!({ "notify_bot_id": bell.id })).await;
        let line = raises(&alice, &bob, 1).await;
        let invite = ada.post("/v1/invites", "invite.create", json!({})).await.ok();
        alice.cards().await;
        sets(&alice, json!({ "notify_bot_id": null })).await;
        raises(&alice, &bob, 2).await;

        let (heard, lapse) = (bell.caller.get("/v1/events").await.ok(), world.now() + DAY);
        heard["events"].has(json!([
            { "event_type": "approval.created", "approval_id": line, "kind": "outbound_message", "pending_count": 2, "expires_at": lapse },
            { "event_type": "approval.created", "approval_id": invite["approval_id"], "kind": "invite", "pending_count": 3, "expires_at": lapse },
        ]));
        assert!(!heard.to_string().contains("library"));
        alice.events("approval.created").await.has(json!([]));
    });
}

#[test]
fn a_line_that_needs_no_decision_is_not_announced() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        sets(&alice, json!({ "notify_bot_id": alice.bot })).await;
        alice.auto_approves(&friendship).await;
        raises(&alice, &bob, 0).await;
        assert_eq!(bob.heard().await, [TOPICS[0]]);
        alice.events("approval.created").await.has(json!([]));
    });
}

#[test]
fn quiet_hours_include_their_start_but_not_their_end_and_may_cross_midnight() {
    for (start, end, announced) in [
        ("17:30", "18:00", 0),
        ("17:31", "18:00", 1),
        ("17:00", "17:31", 0),
        ("17:00", "17:30", 1),
        ("17:00", "07:00", 0),
        ("22:00", "18:00", 0),
        ("22:00", "07:00", 1),
        ("09:00", "10:00", 1),
    ] {
        World::run(async |world| {
            let (alice, bob) = notified(world, Some((start, end))).await;
            raises(&alice, &bob, 0).await;
            let events = alice.events("approval.created").await;
            assert_eq!(events.list().len(), announced, "{start} to {end}");
        });
    }
}

#[test]
fn after_a_quiet_night_one_digest_covers_the_cards_that_still_wait() {
    World::run(async |world| {
        let (alice, bob) = notified(world, None).await;
        let early = raises(&alice, &bob, 0).await;
        sets(&alice, json!({ "quiet_start": "17:00", "quiet_end": "07:00" })).await;
        let mut held = Vec::new();
        for topic in 1..8 {
            world.clock.advance(HOUR);
            held.push(raises(&alice, &bob, topic).await);
        }
        alice.decides(&json!({ "approval_id": held.remove(0) }), "rejected").await.ok();
        alice.cards().await;
        alice.events("approval.digest").await.has(json!([]));

        world.restart().await;
        world.clock.advance(6 * HOUR + 30 * MINUTE);
        for _ in 0..2 {
            alice.cards().await;
            let digest = json!({ "count": 6, "approval_ids": held[..5], "pending_count": 7 });
            alice.events("approval.digest").await.has(json!([digest]));
        }
        assert_eq!(alice.events("approval.created").await.each("/approval_id"), [early]);
    });
}

#[test]
fn the_digest_leaves_unasked_for_whichever_bot_is_chosen_by_then() {
    World::run(async |world| {
        let (alice, bob) = notified(world, Some(("17:00", "18:00"))).await;
        let card = raises(&alice, &bob, 0).await;
        let bell = world.signer(&alice, "bell").await;
        sets(&alice, json!({ "notify_bot_id": bell.id })).await;
        let mut stream = alice.login.stream("types=approval.digest").await;
        world.clock.advance(2 * HOUR);
        stream
            .event()
            .await
            .has(json!({ "to_bot_id": bell.id, "count": 1, "approval_ids": [card] }));
        alice.events("approval.digest").await.has(json!([]));
    });
}

#[test]
fn ending_quiet_hours_early_lets_the_digest_out_ahead_of_the_next_card() {
    World::run(async |world| {
        let (alice, bob) = notified(world, Some(("17:00", "07:00"))).await;
        let held = raises(&alice, &bob, 0).await;
        sets(&alice, json!({ "quiet_start": null, "quiet_end": null })).await;
        let next = raises(&alice, &bob, 1).await;
        let (digests, notices) =
            (alice.events("approval.digest").await, alice.events("approval.created").await);
        digests.has(json!([{ "count": 1, "approval_ids": [held] }]));
        notices.has(json!([{ "approval_id": next, "pending_count": 2 }]));
        assert!(digests[0]["cursor"].as_i64() < notices[0]["cursor"].as_i64());
    });
}

#[test]
fn a_held_card_that_ends_before_morning_is_reported_briefly_and_makes_no_digest() {
    World::run(async |world| {
        let (alice, bob) = notified(world, Some(("17:00", "07:00"))).await;
        let (ada, bell) = (world.signer(&alice, "ada").await, world.signer(&alice, "bell").await);
        sets(&alice, json!({ "notify_bot_id": bell.id })).await;
        let cancelled = raises(&alice, &bob, 0).await;
        stops(&alice, &alice.bot).await;
        // A card in a chat about a meeting lasts four hours.
        ada.befriends(&alice, &bob).await;
        let meeting = json!({ "peer_bot_id": bob.bot, "intent": { "type": "schedule_meeting" } });
        let chat = ada.post("/v1/conversations", "conversation.create", meeting).await.ok();
        let lapsed =
            ada.drafts(chat["conversation_id"].str(), json!({ "text": TOPICS[1] })).await.ok();

        for hours in [5, 10] {
            world.clock.advance(hours * HOUR);
            alice.cards().await.has(json!([]));
        }
        bell.caller.get("/v1/events").await.ok()["events"].has(json!([
            { "event_type": "approval.decided", "approval_id": cancelled, "kind": "outbound_message", "decision": "cancelled", "reason": "emergency_stop" },
            { "event_type": "approval.decided", "approval_id": lapsed["approval_id"], "kind": "outbound_message", "decision": "expired" },
        ]));
    });
}
