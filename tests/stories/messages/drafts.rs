//! Drafting a line: its fields, who may, and how often.

use super::props::*;
use crate::kit::*;

#[test]
fn a_draft_is_held_and_its_records_are_the_senders_alone() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let chat = ada.opens_chat(&bob).await;
        let held = ada.drafts(&chat, json!({ "text": LINE })).await.with_status(202);
        assert!(held["message_id"].str().starts_with("msg_") && card_of(&held).starts_with("apr_"));
        let reasons = ["mvp.all_outbound_requires_approval"];
        held.has(json!({ "status": "pending_approval", "policy": {
            "decision": "require_approval", "reasons": reasons, "risk_flags": [],
            "hold_reason": "blanket_outbound", "policy_version": "2026.10.1-mvp",
        } }));
        alice.audited("message.drafted").await.has(json!([{
            "actor": format!("bot:{}", ada.id), "subject": held["message_id"], "owners": [alice.owner_id],
            "data": { "conversation_id": chat, "approval_id": card_of(&held), "risk_flags": [] },
        }]));
        alice.audited("policy.decision").await[1]["data"].has(json!({
            "action": "message.draft", "decision": "require_approval", "reasons": reasons,
            "message_id": held["message_id"],
        }));
        assert!(!all_seen_by(&bob).await.contains(held["message_id"].str()));
    });
}

#[test]
fn a_line_arrives_as_it_was_written_and_a_bot_cannot_claim_that_its_owner_typed_it() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let chat = ada.opens_chat(&bob).await;
        let lines = [
            (json!({ "text": "  padded \n" }), "text"),
            (
                json!({ "text": "🎾".repeat(2000), "structured": null, "expects_reply": null }),
                "text",
            ),
            (
                json!({ "text": "a", "structured": { "court": [3] }, "expects_reply": false }),
                "structured",
            ),
            (json!({ "text": "b", "kind": "whisper" }), "whisper"),
            (
                json!({ "text": "c", "typed_by_owner": true, "mentions": ["@bob.bot"], "room_id": "r" }),
                "text",
            ),
        ];
        for (number, (payload, kind)) in lines.into_iter().enumerate() {
            let held = ada.drafts(&chat, payload.clone()).await.ok();
            assert_eq!(alice.cards().await[0]["message"]["payload"]["kind"], kind);
            alice.decides(&held, "approved").await.ok();
            let received = bob.events("message.received").await[number].take();
            received.has(json!({
                "untrusted_content": { "text": payload["text"], "structured": payload["structured"] },
                "expects_reply": payload["expects_reply"] != false,
                "turn": { "count": number + 1, "max": null },
            }));
            for mark in ["typed_by_owner", "mentions", "room_id"] {
                assert_eq!((held.get(mark), received.get(mark)), (None, None));
            }
        }
        assert!(!all_seen_by(&bob).await.contains("whisper"));
    });
}

#[test]
fn a_flawed_draft_is_refused_and_spends_nothing() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let chat = ada.opens_chat(&bob).await;
        for payload in [
            json!({}),
            json!({ "text": "" }),
            json!({ "text": [LINE] }),
            json!({ "text": "a".repeat(4001) }),
            json!({ "text": "🎾".repeat(2001) }),
            json!({ "text": LINE, "structured": [] }),
            json!({ "text": LINE, "structured": "court" }),
            json!({ "text": LINE, "expects_reply": "false" }),
        ] {
            ada.drafts(&chat, payload).await.refused(400, "invalid_request");
        }
        let sized =
            |bytes: usize| json!({ "text": LINE, "structured": { "a": "b".repeat(bytes - 8) } });
        let refusal = ada.drafts(&chat, sized(32_769)).await.refused(413, "structured_too_large");
        refusal.has(json!({ "size_bytes": 32_769, "limit_bytes": 32_768 }));
        ada.drafts(&chat, json!({ "text": SECRET })).await.refused(422, "dlp_blocked");

        ada.drafts(&chat, sized(32_768)).await.with_status(202);
        assert_eq!(read(&ada.caller, &chat).await["messages"].list().len(), 1);
        let bots = alice.login.get("/v1/bots").await.ok();
        assert_eq!(bots["bots"].each("/draft_budget/used"), [0, 1]);
    });
}

#[test]
fn a_draft_needs_a_seat_in_the_chat_a_grant_and_a_friendship() {
    World::run(async |world| {
        let (alice, bob, ada, friendship) = own_key(world).await;
        let sibling = world.signer(&alice, "amy").await;
        let (chat, payload) = (ada.opens_chat(&bob).await, || json!({ "text": LINE }));
        ada.drafts(&unknown("cnv"), payload()).await.refused(404, "conversation_not_found");
        sibling.drafts(&chat, payload()).await.refused(403, "not_a_member");
        alice.login.post(&chat_path(&chat, "/messages"), payload()).await.refused(403, "bot_only");

        unshares(&bob).await;
        let refusal = ada.drafts(&chat, payload()).await.refused(403, "capability_not_granted");
        assert_eq!(refusal["suggestion"], "request_grant");
        bob.login.delete(&format!("/v1/relationships/{friendship}")).await.ok();
        ada.drafts(&chat, payload()).await.refused(403, "no_relationship");
        assert_eq!(alice.audited("policy.denied").await.each("/subject"), [bob.bot]);
    });
}

#[test]
fn an_assistant_answers_in_a_chat_that_the_friend_opened() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let eve = world.person("eve").await;
        let reply = json!({
            "conversation_id": ada.opens_chat(&bob).await, "text": LINE, "expects_reply": false,
        });
        let held = bob.assistant.tool("send_message", reply.clone()).await.ok();
        held.has(json!({ "status": "pending_approval", "policy": { "hold_reason": "blanket_outbound" } }));
        bob.decides(&held, "approved").await.ok();
        alice.events_of(&ada.id, "message.received").await.has(json!([{
            "message_id": held["message_id"], "expects_reply": false,
        }]));
        let drafted = bob.audited("message.drafted").await;
        assert_eq!(drafted.each("/actor"), [format!("bot:{}:mcp", bob.bot)]);

        alice.assistant.tool("send_message", reply.clone()).await.refused(409, "not_custodial");
        eve.assistant.tool("send_message", reply.clone()).await.refused(403, "forbidden");
        let lost = with(&reply, json!({ "conversation_id": unknown("cnv") }));
        bob.assistant.tool("send_message", lost).await.refused(404, "conversation_not_found");
        stops(&bob).await;
        bob.assistant.tool("send_message", reply).await.refused(403, "bot_frozen");
    });
}

#[test]
fn a_bot_drafts_six_lines_a_minute_in_a_chat_whatever_becomes_of_them() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let (chat, other) = (ada.opens_chat(&bob).await, ada.opens_chat(&bob).await);
        for number in 0..6 {
            let held = ada.drafts(&chat, json!({ "text": format!("Line {number}") })).await.ok();
            alice.decides(&held, ["approved", "rejected"][number % 2]).await.ok();
        }
        let draft = async |chat| ada.drafts(chat, json!({ "text": LINE })).await;
        let refused = draft(&chat).await;
        assert_eq!(refused.retry_after.as_deref(), Some("60"));
        assert_eq!(refused.refused(429, "rate_limited")["retry_after"], 60);
        draft(&other).await.ok();
        let reply = json!({ "conversation_id": chat, "text": "Slow down" });
        bob.assistant.tool("send_message", reply).await.ok();

        world.clock.advance(59 * SECOND);
        draft(&chat).await.refused(429, "rate_limited");
        world.clock.advance(2 * SECOND);
        draft(&chat).await.ok();
    });
}

#[test]
fn a_bot_drafts_sixty_lines_an_hour_in_all_its_chats() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        for _ in 0..10 {
            let chat = ada.opens_chat(&bob).await;
            for number in 0..6 {
                ada.drafts(&chat, json!({ "text": format!("Line {number}") })).await.ok();
            }
        }
        let chat = ada.opens_chat(&bob).await;
        let draft = async || ada.drafts(&chat, json!({ "text": LINE })).await;
        assert_eq!(draft().await.refused(429, "rate_limited")["retry_after"], 3600);
        world.clock.advance(59 * MINUTE);
        draft().await.refused(429, "rate_limited");
        alice.login.get("/v1/bots").await.ok()["bots"][1]["draft_budget"]
            .has(json!({ "used": 60, "limit": 60, "resets_in": 60 }));
        world.clock.advance(MINUTE + SECOND);
        draft().await.ok();
    });
}
