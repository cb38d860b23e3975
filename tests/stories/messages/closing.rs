//! Closing a chat, resuming it, and its deadline.

use super::props::*;
use crate::kit::*;

#[test]
fn closing_tells_both_bots_and_cancels_the_cards_of_both_sides() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let chat = chat_of(&alice.tells(&bob, LINE).await);
        let hers = alice.says(&bob, "Or Sunday").await.ok();
        let his = bob.says(&alice, "Let me look").await.ok();
        let closing = json!({ "outcome": "agreed", "summary": "Saturday at ten" });
        let closed = alice.login.post(&chat_path(&chat, "/close"), closing).await.with_status(200);
        assert_eq!(
            closed,
            json!({ "conversation_id": chat, "status": "closed", "outcome": "agreed" })
        );

        for (owner, held) in [(&alice, &hers), (&bob, &his)] {
            owner.events("conversation.closed").await.has(json!([{
                "conversation_id": chat, "outcome": "agreed", "trust": "peer_untrusted",
                "untrusted_content": { "summary": "Saturday at ten" },
            }]));
            cards_in(owner, "cancelled").await.has(json!([{
                "approval_id": card_of(held), "decision": "conversation_closed",
                "conversation": { "status": "closed", "outcome": "agreed" },
            }]));
            owner.audited("conversation.closed").await.has(json!([{
                "actor": format!("owner:{}", alice.owner_id), "subject": chat, "data": { "outcome": "agreed" },
            }]));
            read(&owner.login, &chat).await.has(json!({
                "status": "closed", "outcome": "agreed", "summary": "Saturday at ten",
            }));
            owner.decides(held, "approved").await.refused(409, "invalid_state");
        }
    });
}

#[test]
fn a_closed_chat_is_final() {
    World::run(async |world| {
        let (_, bob, ada, _) = own_key(world).await;
        let chat = ada.opens_chat(&bob).await;
        let close = chat_path(&chat, "/close");
        ada.post(&close, "conversation.close", json!({}))
            .await
            .with_status(200)
            .has(json!({ "status": "closed", "outcome": "abandoned" }));
        ada.drafts(&chat, json!({ "text": LINE })).await.refused(409, "conversation_closed");
        let again = json!({ "conversation_id": chat, "outcome": "agreed" });
        bob.assistant.tool("close_conversation", again).await.refused(409, "conversation_closed");
        bob.login.post(&chat_path(&chat, "/extend"), json!({})).await.refused(409, "invalid_state");
        read(&bob.login, &chat).await.has(json!({ "outcome": "abandoned", "summary": null }));
    });
}

#[test]
fn only_a_member_closes_and_only_with_an_outcome_that_people_may_choose() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let (eve, sibling) = (world.person("eve").await, world.signer(&alice, "amy").await);
        let chat = ada.opens_chat(&bob).await;
        let (close, nowhere) = (chat_path(&chat, "/close"), chat_path(&unknown("cnv"), "/close"));
        alice.login.post(&nowhere, json!({})).await.refused(404, "conversation_not_found");
        eve.login.post(&close, json!({})).await.refused(403, "forbidden");
        sibling.post(&close, "conversation.close", json!({})).await.refused(403, "not_a_member");
        ada.caller.post(&close, json!({})).await.refused(400, "invalid_envelope");
        let for_another = ada.envelope(
            "conversation.close",
            json!({}),
            &json!({ "conversation_id": unknown("cnv") }),
        );
        ada.caller.post(&close, for_another).await.refused(400, "invalid_envelope");
        for body in [
            json!({ "outcome": "expired" }),
            json!({ "outcome": "revoked" }),
            json!({ "outcome": ["agreed"] }),
            json!({ "summary": {} }),
            json!({ "summary": "a".repeat(1001) }),
        ] {
            alice.login.post(&close, body).await.refused(400, "invalid_request");
        }
        alice.login.post(&close, json!({ "summary": SECRET })).await.refused(422, "dlp_blocked");
        assert_eq!(read(&bob.login, &chat).await["status"], "open");

        stops(&bob).await;
        bob.login.post(&close, json!({})).await.refused(403, "bot_frozen");
        let closed = alice.login.post(&close, json!({ "outcome": "declined" })).await.ok();
        assert_eq!(closed["outcome"], "declined");
    });
}

#[test]
fn closing_a_chat_that_the_friend_never_saw_tells_them_nothing() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let before = all_seen_by(&bob).await;
        let closed = chat_of(&alice.says(&bob, LINE).await.ok());
        let summary = json!({ "summary": "never mind" });
        alice.login.post(&chat_path(&closed, "/close"), summary).await.ok();
        let lapsed = chat_of(&alice.says(&bob, LINE).await.ok());
        alice.login.post(&chat_path(&lapsed, "/extend"), json!({})).await.ok();
        bob.login.get(&chat_path(&lapsed, "")).await.refused(404, "conversation_not_found");
        world.clock.advance(4 * DAY);
        assert_eq!(chats(&alice.login).await.each("/outcome"), ["expired", "abandoned"]);
        assert_eq!(all_seen_by(&bob).await, before);
    });
}

#[test]
fn either_owner_resumes_a_looping_chat_and_its_deadline_stays() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let chat = looped(&alice, &bob).await;
        world.clock.advance(HOUR);
        let resumed =
            bob.login.post(&chat_path(&chat, "/extend"), json!({ "extra_turns": 5 })).await;
        assert_eq!(
            resumed.with_status(200),
            json!({ "conversation_id": chat, "status": "open", "max_turns": null })
        );
        for owner in [&alice, &bob] {
            owner.events("conversation.resumed").await.has(json!([{
                "conversation_id": chat, "max_turns": null, "trust": "platform",
            }]));
            owner.audited("conversation.extended").await.has(json!([{
                "subject": chat, "data": { "resumed_from": "paused_loop" },
            }]));
        }
        assert_eq!(chat_of(&alice.says(&bob, LINE).await.ok()), chat);
        let again = alice.login.post(&chat_path(&chat, "/extend"), json!({})).await.ok();
        assert_eq!(again["status"], "awaiting_approval");
        assert_eq!(read(&alice.login, &chat).await["expires_at"], "2027-01-08T09:30:00.000Z");
    });
}

#[test]
fn an_assistant_resumes_a_chat_with_a_confirm_code() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let chat = looped(&alice, &bob).await;
        let arguments = json!({ "conversation_id": chat, "extra_turns": 3 });
        let challenge = alice.assistant.tool("extend_conversation", arguments.clone()).await.ok();
        challenge["summary"]["conversation"].has(json!({
            "conversation_id": chat, "status": "paused_loop", "turn": { "count": 1, "max": null },
            "initiator": "@alice.bot", "peer": "@bob.bot", "summary": "chat",
        }));
        assert_eq!(read(&bob.login, &chat).await["status"], "paused_loop");
        let resumed = alice.assistant.confirm("extend_conversation", arguments).await.ok();
        resumed.has(json!({ "conversation_id": chat, "status": "open", "max_turns": null }));
        let records = alice.audited("conversation.extended").await;
        assert_eq!(records.each("/actor"), [format!("owner:{}:mcp", alice.owner_id)]);
    });
}

#[test]
fn no_bot_and_no_stranger_resumes_a_chat() {
    World::run(async |world| {
        let (_, bob, ada, _) = own_key(world).await;
        let eve = world.person("eve").await;
        let chat = ada.opens_chat(&bob).await;
        let extend = chat_path(&chat, "/extend");
        ada.caller.post(&extend, json!({})).await.refused(403, "owner_only");
        for (id, status, code) in
            [(chat, 403, "forbidden"), (unknown("cnv"), 404, "conversation_not_found")]
        {
            eve.login.post(&chat_path(&id, "/extend"), json!({})).await.refused(status, code);
            let arguments = json!({ "conversation_id": id });
            eve.assistant.tool("extend_conversation", arguments).await.refused(status, code);
        }
        stops(&bob).await;
        bob.login.post(&extend, json!({})).await.refused(403, "bot_frozen");
    });
}

#[test]
fn a_chat_expires_once_at_its_deadline_and_takes_its_cards_with_it() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let payload = opening(&bob, json!({ "expires_at": "2027-01-05T12:30:00+02:00" }));
        let opened = ada.post("/v1/conversations", "conversation.create", payload).await.ok();
        assert_eq!(opened["limits"]["expires_at"], "2027-01-05T10:30:00.000Z");
        let chat = chat_of(&opened);
        world.clock.advance(59 * MINUTE);
        let held = ada.drafts(&chat, json!({ "text": LINE })).await.ok();
        world.clock.advance(MINUTE + SECOND);

        let expired = json!({ "status": "closed", "outcome": "expired" });
        read(&bob.login, &chat).await.has(expired.clone());
        chats(&ada.caller).await.has(json!([expired]));
        ada.drafts(&chat, json!({ "text": "Still on?" })).await.refused(409, "conversation_closed");
        for step in ["/close", "/extend"] {
            let late =
                alice.login.post(&chat_path(&chat, step), json!({ "outcome": "agreed" })).await;
            late.refused(409, "invalid_state");
        }
        let arguments = json!({ "conversation_id": chat });
        alice.assistant.tool("extend_conversation", arguments).await.refused(409, "invalid_state");
        alice.decides(&held, "approved").await.refused(409, "invalid_state");
        cards_in(&alice, "cancelled").await.has(json!([{
            "decision": "conversation_expired", "conversation": expired,
        }]));

        for (owner, bot) in [(&alice, &ada.id), (&bob, &bob.bot)] {
            owner.events_of(bot, "conversation.closed").await.has(json!([{
                "conversation_id": chat, "outcome": "expired", "trust": "platform", "summary": null,
            }]));
            owner.audited("conversation.closed").await.has(json!([{
                "actor": "platform", "data": { "outcome": "expired" },
            }]));
        }
    });
}

#[test]
fn a_paused_chat_can_still_be_closed_and_still_expires() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let first = looped(&alice, &bob).await;
        let closing = json!({ "conversation_id": first, "outcome": "declined" });
        bob.assistant.tool("close_conversation", closing).await.ok();
        looped(&alice, &bob).await;
        world.clock.advance(3 * DAY + SECOND);
        assert_eq!(chats(&bob.login).await.each("/outcome"), ["expired", "declined"]);
    });
}
