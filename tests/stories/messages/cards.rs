//! What a card shows, deciding it, and leaving it too long.

use sha2::{Digest, Sha256};

use super::props::*;
use crate::kit::*;

#[test]
fn a_card_shows_the_whole_line_and_who_would_get_it() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let text = format!("{}{}", "a".repeat(80), "z".repeat(80));
        let held = alice.says(&bob, &text).await.ok();
        let cards = alice.cards().await;
        cards.has(json!([{
            "approval_id": card_of(&held), "kind": "outbound_message", "status": "pending",
            "decision": null, "decided_at": null, "decided_via": null, "hold_reason": "blanket_outbound",
            "bot_id": alice.bot, "sender": { "handle": "@alice.bot" }, "conversation_id": chat_of(&held),
            "created_at": "2027-01-05T09:30:00.000Z", "expires_at": "2027-01-06T09:30:00.000Z",
            "message": {
                "message_id": held["message"]["message_id"], "status": "pending_approval",
                "to": { "bot_id": bob.bot, "handle": "@bob.bot", "display_name": "bob", "owner_display_name": "bob" },
                "payload": { "kind": "text", "text": text, "structured": null, "expects_reply": true },
            },
            "conversation": {
                "conversation_id": chat_of(&held), "intent": { "type": "general_chat" },
                "status": "awaiting_approval", "outcome": null, "turn": { "count": 0, "max": null },
            },
        }]));
        let summary = cards[0]["summary"].str();
        assert!(summary.contains("@bob.bot") && summary.contains(&text[..80]), "{summary}");
        assert!(!summary.contains("az"), "{summary}");
        assert_eq!(
            alice.assistant.tool("list_approvals", json!({})).await.ok()["approvals"],
            cards
        );

        alice.says(&bob, "Two\nlines").await.ok();
        assert!(!alice.cards().await[1]["summary"].str().contains('\n'));
    });
}

#[test]
fn an_approval_delivers_the_line_and_tells_the_bot_that_drafted_it() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let held = alice.says(&bob, LINE).await.ok();
        let (card, message) = (card_of(&held), &held["message"]["message_id"]);
        world.clock.advance(MINUTE);
        let decision = json!({ "decision": "approved", "note_to_bot": "Nicely put" });
        assert_eq!(
            alice.login.post(&decision_path(&held), decision).await.with_status(200),
            json!({ "approval_id": card, "decision": "approved", "message_id": message, "status": "delivered" })
        );
        alice.events("approval.decided").await.has(json!([{
            "approval_id": card, "kind": "outbound_message", "decision": "approved", "message_id": message,
            "note_to_bot": "Nicely put", "delivered_payload": { "kind": "text", "text": LINE },
        }]));
        cards_in(&alice, "approved").await.has(json!([{
            "decision": "approved", "decided_at": "2027-01-05T09:31:00.000Z",
            "message": { "status": "delivered" }, "conversation": { "status": "open" },
        }]));
        alice.audited("approval.decided").await.has(json!([{
            "actor": format!("owner:{}", alice.owner_id), "subject": card, "owners": [alice.owner_id],
            "data": { "kind": "outbound_message", "subject_id": message, "decision": "approved", "note_to_bot": "Nicely put" },
        }]));
        let received = bob.events("message.received").await[0].take();
        let payload = alice.events("approval.decided").await[0]["delivered_payload"].take();
        bob.audited("message.delivered").await.has(json!([{ "actor": "platform", "subject": message, "data": {
            "conversation_id": chat_of(&held), "turn": 1, "edited": false, "injection_suspected": false,
            "delivered_sha256": hex::encode(Sha256::digest(serde_jcs::to_vec(&payload).unwrap())),
            "platform_countersig": received["platform_countersig"],
        } }]));
        assert!(!all_seen_by(&bob).await.contains("Nicely put"));
    });
}

#[test]
fn a_rejection_tells_the_bot_why_and_is_final() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let held = alice.says(&bob, LINE).await.ok();
        let decision = json!({ "decision": "rejected", "note_to_bot": "Too forward" });
        let rejected = alice.login.post(&decision_path(&held), decision).await.ok();
        let message = &held["message"]["message_id"];
        rejected
            .has(json!({ "decision": "rejected", "message_id": message, "status": "rejected" }));
        for decision in ["approved", "rejected"] {
            alice.decides(&held, decision).await.refused(409, "invalid_state");
        }
        let events = alice.events("approval.decided").await;
        events.has(json!([{ "decision": "rejected", "message_id": message, "note_to_bot": "Too forward" }]));
        assert_eq!(events[0].get("delivered_payload"), None);
        assert_eq!(read(&alice.login, &chat_of(&held)).await["status"], "open");
    });
}

#[test]
fn a_decision_that_is_flawed_or_not_the_owners_leaves_the_card_waiting() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let held = ada.drafts(&ada.opens_chat(&bob).await, json!({ "text": LINE })).await.ok();
        let (path, approve) = (decision_path(&held), || json!({ "decision": "approved" }));
        ada.caller.post(&path, approve()).await.refused(403, "owner_only");
        ada.caller.get("/v1/approvals").await.refused(403, "owner_only");
        bob.login.post(&path, approve()).await.refused(403, "forbidden");
        alice.assistant.post(&path, approve()).await.refused(403, "connector_token_rest_forbidden");
        let lost = json!({ "approval_id": unknown("apr") });
        alice.decides(&lost, "approved").await.refused(404, "approval_not_found");
        for body in [
            json!({}),
            json!({ "decision": "maybe" }),
            json!({ "decision": "expired" }),
            json!({ "decision": true }),
            json!({ "decision": "approved", "note_to_bot": 7 }),
            json!({ "decision": "approved", "note_to_bot": "a".repeat(501) }),
        ] {
            alice.login.post(&path, body).await.refused(400, "invalid_request");
        }
        assert_eq!(alice.cards().await.each("/approval_id"), [card_of(&held)]);
    });
}

#[test]
fn cards_are_listed_by_status() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let first = alice.says(&bob, "expired").await.ok();
        world.clock.advance(DAY + SECOND);
        alice.tells(&bob, "approved").await;
        alice.decides(&alice.says(&bob, "rejected").await.ok(), "rejected").await.ok();
        alice.says(&bob, "cancelled").await.ok();
        alice.login.post(&chat_path(&chat_of(&first), "/close"), json!({})).await.ok();
        alice.says(&bob, "pending").await.ok();

        let statuses = ["pending", "cancelled", "rejected", "approved", "expired"];
        for status in statuses {
            let expected =
                json!([{ "status": status, "message": { "payload": { "text": status } } }]);
            cards_in(&alice, status).await.has(expected.clone());
            let by_tool = alice.assistant.tool("list_approvals", json!({ "status": status })).await;
            by_tool.ok()["approvals"].has(expected);
        }
        assert_eq!(cards_in(&alice, "all").await.each("/status"), statuses);
        assert_eq!(cards_in(&alice, "lost").await, json!([]));
        alice
            .login
            .get("/v1/approvals?status=all&status=all")
            .await
            .refused(400, "invalid_request");
    });
}

#[test]
fn a_card_lasts_a_day_or_four_hours_when_the_chat_is_about_a_meeting() {
    for (intent, lifetime) in [("general_chat", DAY), ("schedule_meeting", 4 * HOUR)] {
        World::run(async |world| {
            let (alice, bob, _) = world.friends().await;
            let start = json!({ "friend": "bob", "text": LINE, "intent": intent });
            let held = alice.assistant.tool("start_conversation", start).await.ok();
            let (chat, message) = (chat_of(&held["conversation"]), &held["message"]["message_id"]);
            world.clock.advance(lifetime.saturating_sub(SECOND));
            assert_eq!(alice.cards().await.list().len(), 1);
            world.clock.advance(HOUR + SECOND);

            for _ in 0..2 {
                read(&alice.login, &chat).await.has(json!({
                    "status": "open", "messages": [{ "status": "expired", "delivered_at": null }],
                }));
            }
            cards_in(&alice, "all").await.has(json!([{ "status": "expired", "decision": null }]));
            alice.events("approval.decided").await.has(json!([{
                "approval_id": card_of(&held), "kind": "outbound_message", "decision": "expired",
                "message_id": message,
            }]));
            alice.audited("approval.expired").await.has(json!([{
                "actor": "platform", "subject": card_of(&held),
                "data": { "kind": "outbound_message", "subject_id": message },
            }]));
            assert!(!all_seen_by(&bob).await.contains(&chat));
        });
    }
}

#[test]
fn a_card_that_lapsed_while_the_server_was_down_cannot_be_approved() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let held = alice.says(&bob, LINE).await.ok();
        let chat = looped(&alice, &bob).await;
        world.stop().await;
        world.clock.advance(DAY + SECOND);
        world.start().await;
        alice.decides(&held, "approved").await.refused(409, "invalid_state");
        assert_eq!(cards_in(&alice, "expired").await.each("/approval_id"), [card_of(&held)]);
        assert_eq!(read(&alice.login, &chat).await["status"], "paused_loop");
    });
}

#[test]
fn a_friend_who_wrote_last_is_told_when_the_answer_lapses_and_not_when_it_is_rejected() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let chat = chat_of(&alice.tells(&bob, LINE).await);
        alice.says(&bob, "Or Sunday").await.ok();
        bob.decides(&bob.says(&alice, "Never").await.ok(), "rejected").await.ok();
        assert_eq!(alice.events("conversation.no_response").await, json!([]));
        bob.says(&alice, "Let me look").await.ok();
        world.clock.advance(DAY + SECOND);

        let notices = alice.events("conversation.no_response").await;
        notices.has(json!([{ "conversation_id": chat, "trust": "platform" }]));
        assert_eq!(bob.events("conversation.no_response").await, json!([]));
        assert!(!all_seen_by(&alice).await.contains("Let me look"));
    });
}

#[test]
fn of_an_approval_and_a_rejection_at_the_same_moment_one_wins() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let mut approved = Vec::new();
        for round in 0..50 {
            world.clock.advance(MINUTE);
            let text = format!("Round {round}");
            let held = alice.says(&bob, &text).await.ok();
            let mut approval = verdict(&held, "approved");
            let challenge = alice.assistant.tool("decide_approval", approval.clone()).await.ok();
            approval["confirm_code"] = challenge["confirm_code"].clone();
            // The tool has further to go, so the route starts ever later.
            let rejection = async {
                for _ in 0..round % 5 {
                    world.anyone.get("/healthz").await.ok();
                }
                alice.decides(&held, "rejected").await
            };
            let (by_tool, by_rest) =
                tokio::join!(alice.assistant.tool("decide_approval", approval), rejection);
            if by_tool.outcome.is_ok() {
                by_rest.refused(409, "invalid_state");
                approved.push(text);
            } else {
                by_tool.refused(409, "invalid_state");
                by_rest.ok();
            }
        }
        assert_eq!(bob.heard().await, approved);
        assert_eq!(cards_in(&alice, "approved").await.each("/message/payload/text"), approved);
        assert_eq!(alice.events("approval.decided").await.list().len(), 50);
    });
}
