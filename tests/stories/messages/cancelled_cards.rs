//! Cards whose line can no longer be delivered.

use super::props::*;
use crate::kit::*;

/// Asserts that the one card of `sender` was cancelled for `reason`, and that this is final.
async fn assert_cancelled(sender: &Person, held: &Value, reason: &str) {
    sender.decides(held, "approved").await.refused(409, "invalid_state");
    let message = &held["message"]["message_id"];
    cards_in(sender, "all").await.has(json!([{
        "status": "cancelled", "decision": reason, "message": { "status": "cancelled" },
    }]));
    sender.events("approval.decided").await.has(json!([{
        "approval_id": card_of(held), "kind": "outbound_message", "decision": "cancelled",
        "reason": reason, "message_id": message,
    }]));
    sender.audited("approval.cancelled").await.has(json!([{
        "subject": card_of(held), "owners": [sender.owner_id],
        "data": { "kind": "outbound_message", "subject_id": message, "reason": reason },
    }]));
}

#[test]
fn an_unfriend_cancels_the_card_and_nothing_arrives() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let held = alice.says(&bob, LINE).await.ok();
        bob.login.delete(&format!("/v1/relationships/{friendship}")).await.ok();
        let by_tool = alice.assistant.tool("decide_approval", verdict(&held, "approved")).await;
        by_tool.refused(409, "invalid_state");
        assert_cancelled(&alice, &held, "revoked").await;
        assert!(!all_seen_by(&bob).await.contains(&chat_of(&held)));
    });
}

#[test]
fn a_block_cancels_the_cards_of_both_and_only_the_blocker_sees_it_as_one() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        shares(&alice, &friendship).await;
        let hers = alice.says(&bob, LINE).await.ok();
        let his = bob.says(&alice, "Go away").await.ok();
        bob.login.post("/v1/blocks", json!({ "relationship_id": friendship })).await.ok();
        assert_cancelled(&alice, &hers, "revoked").await;
        assert_cancelled(&bob, &his, "blocked").await;
    });
}

#[test]
fn a_revoked_grant_cancels_the_cards_of_that_direction_and_the_chat_stays_open() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        shares(&alice, &friendship).await;
        bob.tells(&alice, "Hello there").await;
        let hers = alice.says(&bob, LINE).await.ok();
        let his = bob.says(&alice, "One more thing").await.ok();
        unshares(&bob).await;
        assert_cancelled(&alice, &hers, "grant_revoked").await;
        assert_eq!(read(&alice.login, &chat_of(&hers)).await["status"], "open");
        assert_eq!(bob.decides(&his, "approved").await.ok()["status"], "delivered");
    });
}

#[test]
fn a_lapsed_grant_cancels_the_card() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let brief = json!({ "capability": "chat.public", "expires_in_days": 0.25 });
        bob.login.post(&format!("/v1/relationships/{friendship}/grants"), brief).await.ok();
        let held = alice.says(&bob, LINE).await.ok();
        world.clock.advance(7 * HOUR);
        assert_cancelled(&alice, &held, "grant_expired").await;
        assert!(bob.heard().await.is_empty());
    });
}

#[test]
fn removing_a_member_cancels_its_cards_quietly_and_those_addressed_to_it_aloud() {
    World::run(async |world| {
        let (alice, home) = (world.person("alice").await, world.flybot("bob").await);
        let members = format!("/v1/homes/{}/members", home.bot);
        let added = home.login.post(&members, json!({ "name": "max" })).await.ok();
        let [bot, handle] = ["bot_id", "handle"].map(|name| added[name].str().to_owned());
        let max = Person { bot, handle, ..home };
        shares(&alice, &alice.joins(&max.invite().await).await).await;
        let hers = alice.says(&max, LINE).await.ok();
        max.says(&alice, "Hello there").await.ok();

        max.login.delete(&format!("{members}/{}", max.bot)).await.ok();
        assert_cancelled(&alice, &hers, "recipient_revoked").await;
        assert_eq!(cards_in(&max, "all").await.each("/decision"), ["member_revoked"]);
        alice.says(&max, "Still there?").await.refused(404, "bot_not_found");
        max.says(&alice, "Still here").await.refused(403, "bot_revoked");
        let in_chat = json!({ "conversation_id": chat_of(&hers), "text": "Still there?" });
        alice.assistant.tool("send_message", in_chat).await.refused(403, "bot_revoked");

        max.login.post(&members, json!({ "name": "max" })).await.ok();
        assert_eq!(max.events("approval.decided").await, json!([]));
    });
}

#[test]
fn a_stopped_recipient_leaves_the_card_waiting_until_it_is_back() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let chat = chat_of(&alice.tells(&bob, "Hello there").await);
        let held = alice.says(&bob, LINE).await.ok();
        stops(&bob).await;
        alice.decides(&held, "approved").await.refused(403, "bot_frozen");
        resumes(&bob).await;
        alice.decides(&held, "approved").await.refused(409, "conversation_paused");
        bob.login.post(&chat_path(&chat, "/extend"), json!({})).await.ok();
        alice.decides(&held, "approved").await.ok();
        assert_eq!(bob.heard().await, ["Hello there", LINE]);
    });
}

#[test]
fn a_first_line_to_a_recipient_that_was_stopped_meanwhile_waits_too() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let held = alice.says(&bob, LINE).await.ok();
        stops(&bob).await;
        alice.decides(&held, "approved").await.refused(403, "bot_frozen");
        resumes(&bob).await;
        assert!(!all_seen_by(&bob).await.contains(&chat_of(&held)));
        alice.decides(&held, "approved").await.ok();
        assert_eq!(bob.heard().await, [LINE]);
    });
}
