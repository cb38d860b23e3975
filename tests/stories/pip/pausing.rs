//! Pausing a friendship.

use super::{task, yes};
use crate::kit::*;

async fn set(owner: &Person, friendship: &str, verb: &str) -> Answer {
    owner.login.post(&format!("/v1/relationships/{friendship}/{verb}"), json!({})).await
}

#[test]
fn a_pause_stops_chat_and_letters_both_ways_until_its_maker_resumes() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.tells(&bob, "Lunch?").await;
        let line = alice.says(&bob, "At noon?").await.ok();
        let letter = alice.drafts(&bob, "task.delegate", task()).await.ok();
        set(&bob, &friendship, "pause")
            .await
            .ok()
            .has(json!({ "status": "active", "paused": true }));

        for (from, to) in [(&alice, &bob), (&bob, &alice)] {
            from.says(to, "Still there?").await.refused(403, "relationship_paused");
            from.writes(to, "task.delegate", task()).await.refused(403, "relationship_paused");
            from.drafts(to, "task.delegate", task()).await.refused(403, "relationship_paused");
        }
        alice.decides(&letter, "approved").await.refused(403, "relationship_paused");
        alice.decides(&line, "approved").await.refused(403, "relationship_paused");
        let wish = json!({ "relationship_id": friendship, "capability": "calendar.book", "reason": "Hear me" });
        alice.assistant.tool("request_grant", wish).await.refused(403, "relationship_paused");
        set(&alice, &friendship, "resume").await.refused(403, "forbidden");

        set(&bob, &friendship, "resume").await.ok().has(json!({ "paused": false }));
        alice.decides(&letter, "approved").await.ok();
        alice.tells(&bob, "Back again").await;
        assert_eq!(bob.heard().await, ["Lunch?", "Back again"]);
        assert_eq!(bob.received().await, ["task.delegate"]);
    });
}

#[test]
fn when_both_have_paused_both_must_resume() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.writes(&bob, "task.delegate", task()).await.ok();
        set(&alice, &friendship, "pause").await.ok();
        set(&bob, &friendship, "pause").await.ok();
        set(&bob, &friendship, "resume")
            .await
            .ok()
            .has(json!({ "paused": true, "paused_by_me": false }));
        bob.reviews(yes()).await.refused(403, "relationship_paused");
        set(&alice, &friendship, "resume").await.ok();
        bob.reviews(yes()).await.ok();
    });
}

#[test]
fn a_shared_room_is_no_way_around_a_pause() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let room = Room::named(&alice, &[&bob]).await;
        let line = json!({ "from_bot_id": alice.bot, "to": bob.handle, "room_id": room.id, "text": "Psst" });
        alice.assistant.tool("send_as_member", line.clone()).await.ok();
        set(&bob, &friendship, "pause").await.ok();
        alice.assistant.tool("send_as_member", line).await.refused(403, "relationship_paused");
    });
}

#[test]
fn a_request_for_a_grant_that_was_held_before_a_pause_waits_it_out() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let signer = world.signer(&alice, "alice.signer").await;
        let friendship = signer.befriends(&alice, &bob).await;
        let wish = json!({ "relationship_id": friendship, "capability": "calendar.book", "reason": "Hear me" });
        signer.post("/v1/grant-requests", "grant.request", wish).await.ok();
        set(&bob, &friendship, "pause").await.ok();
        alice.reviews(yes()).await.refused(403, "relationship_paused");
        assert_eq!(bob.cards().await, json!([]));
        set(&bob, &friendship, "resume").await.ok();
        alice.reviews(yes()).await.ok();
        assert_eq!(bob.only_card().await["kind"], "grant_request");
    });
}
