//! Drafting an action: its fields, who may, and how often.

use super::scene::*;

#[test]
fn a_draft_is_held_whatever_the_settings_and_recorded_for_its_owner() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        alice.auto_approves(&alice.friendship).await;
        bob.grants(json!({ "capability": BOOK })).await;
        let params = with(titled(wednesday(), TITLE), &json!({ "conference": "auto" }));
        let held = alice.proposes(params.clone()).await.with_status(202);
        assert!(held["action_id"].str().starts_with("act_"));
        let policy = json!({
            "decision": "require_approval", "reasons": ["action.commitment", "calendar.write"],
            "policy_version": "2026.10.1-mvp",
        });
        held.has(json!({ "status": "pending_approval", "sensitivity": "high", "policy": policy }));

        let (actor, params) =
            (format!("bot:{}", alice.bot), with(params, &json!({ "attendees": [bob.bot] })));
        alice.transcript().await.has(json!({ "status": "awaiting_approval", "actions": [{
            "action_id": held["action_id"], "actor_bot": alice.bot, "action_type": BOOK,
            "params": params, "status": "pending_approval", "result": null,
        }] }));
        alice.rulings_on("action.draft").await.has(json!([{
            "actor": actor, "subject": alice.chat, "owners": [alice.owner_id],
            "data": with(policy, &json!({ "action_id": held["action_id"], "action_type": BOOK })),
        }]));
        alice.audited("action.drafted").await.has(json!([{
            "actor": actor, "subject": held["action_id"], "owners": [alice.owner_id],
            "data": {
                "conversation_id": alice.chat, "action_type": BOOK, "params": params,
                "envelope_id": "evt_1", "sig": { "alg": "Ed25519" }, "approval_id": held["approval_id"],
            },
        }]));
        assert_eq!(alice.diary().await, json!([]));
    });
}

#[test]
fn a_flawed_draft_is_refused_and_leaves_nothing() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let params = |change: Value| json!({ "params": with(wednesday(), &change) });
        for (flaw, code) in [
            (json!({ "justification": 7 }), "invalid_request"),
            (json!({ "params": null }), "invalid_request"),
            (json!({ "params": [] }), "invalid_request"),
            (json!({ "params": {} }), "invalid_time"),
            (params(json!({ "title": ["Lunch"] })), "invalid_request"),
            (params(json!({ "title": "a".repeat(5000) })), "invalid_request"),
            (params(json!({ "booking_id": 7 })), "invalid_request"),
            (params(json!({ "start": "noon" })), "invalid_time"),
            (params(json!({ "end": null })), "invalid_time"),
            (params(json!({ "end": at(6, "10:00") })), "invalid_request"),
            (params(json!({ "start": at(5, "09:30") })), "invalid_request"),
            (params(json!({ "attendees": [] })), "invalid_request"),
            (params(json!({ "attendees": bob.bot })), "invalid_request"),
            (params(json!({ "attendees": [bob.handle] })), "invalid_request"),
            (params(json!({ "attendees": [bob.bot, alice.bot] })), "invalid_request"),
        ] {
            println!("{flaw}");
            let draft = with(json!({ "action_type": BOOK, "params": wednesday() }), &flaw);
            alice.drafts(draft).await.refused(400, code);
        }
        assert_eq!(alice.cards().await, json!([]));
        assert_eq!(alice.rulings_on("action.draft").await, json!([]));
        alice.transcript().await.has(json!({ "status": "open", "actions": [] }));
    });
}

#[test]
fn only_a_booking_that_the_intent_allows_gets_through_and_each_refusal_is_recorded() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        let payment = json!({ "action_type": "payment.initiate", "params": {} });
        alice.drafts(payment).await.refused(403, "intent_scope_violation");
        alice.drafts(json!({})).await.refused(403, "intent_scope_violation");
        for intent in
            [json!({ "type": "general_chat" }), json!({ "allowed_capabilities": [FREEBUSY] })]
        {
            alice.opens(&mut bob, intent).await;
            alice.proposes(json!({ "start": "noon" })).await.refused(403, "intent_scope_violation");
        }
        let denied =
            json!({ "data": { "decision": "deny", "reasons": ["intent_scope_violation"] } });
        let rulings = alice.rulings_on("action.draft").await;
        rulings.has(json!([denied, denied, denied, denied]));
        assert_eq!(rulings[3]["data"]["action_type"], BOOK);
        assert_eq!(bob.rulings_on("action.draft").await, json!([]));
    });
}

#[test]
fn a_draft_is_signed_by_a_bot_in_the_chat_for_that_chat() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        let mut eve = Side::new(world, &world.person("eve").await, "eva").await;
        "cnv_01ARZ3NDEKTSV4RRFFQ69G5FAV".clone_into(&mut eve.chat);
        eve.proposes(wednesday()).await.refused(404, "conversation_not_found");

        let path = alice.chat_path("/actions");
        let draft = json!({ "action_type": BOOK, "params": wednesday() });
        eve.signer.post(&path, "action.draft", draft.clone()).await.refused(403, "not_a_member");
        for header in [json!({ "conversation_id": eve.chat }), json!({ "to": eve.bot })] {
            let envelope = alice.signer.envelope("action.draft", draft.clone(), &header);
            alice.signer.caller.post(&path, envelope).await.refused(400, "invalid_envelope");
        }
        alice.login.post(&path, draft).await.refused(403, "bot_only");
    });
}

#[test]
fn a_booking_needs_an_open_chat_leave_to_write_and_a_friendship() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        bob.stops().await;
        alice.proposes(wednesday()).await.refused(409, "conversation_paused");
        bob.resumes().await;
        bob.closes().await;
        alice.proposes(wednesday()).await.refused(409, "conversation_closed");

        alice.opens(&mut bob, json!({})).await;
        bob.revokes_chat().await;
        alice.proposes(wednesday()).await.refused(403, "capability_not_granted");
        bob.unfriends().await;
        alice.proposes(wednesday()).await.refused(403, "no_relationship");
        alice.audited("policy.denied").await.has(json!([{ "subject": bob.bot }]));
    });
}

#[test]
fn a_bot_drafts_twenty_actions_an_hour_in_all_its_chats_whatever_becomes_of_them() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        alice.proposes(titled(wednesday(), SECRET)).await.refused(422, "dlp_blocked");
        for _ in 0..20 {
            alice.decides(&alice.proposes(wednesday()).await.ok(), "rejected").await.ok();
        }
        alice.opens(&mut bob, json!({})).await;
        let answer = alice.proposes(wednesday()).await;
        assert_eq!(answer.retry_after.as_deref(), Some("3600"));
        answer.refused(429, "rate_limited");
        bob.proposes(wednesday()).await.ok();

        world.clock.advance(59 * MINUTE);
        alice.proposes(wednesday()).await.refused(429, "rate_limited");
        world.clock.advance(MINUTE);
        alice.proposes(wednesday()).await.ok();
    });
}
