//! Which chat a send goes into.

use super::props::*;
use crate::kit::*;

/// Opens one more chat with a delivered line, and returns its id.
async fn another_chat(opener: &Person, friend: &Person) -> String {
    let arguments = json!({ "friend": friend.bot, "text": "A new subject" });
    let started = opener.assistant.tool("start_conversation", arguments).await.ok();
    opener.decides(&started, "approved").await.ok();
    chat_of(&started["conversation"])
}

#[test]
fn a_send_goes_into_the_chat_that_was_used_last_and_opens_one_when_none_is_left() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let older = another_chat(&alice, &bob).await;
        world.clock.advance(MINUTE);
        let newer = another_chat(&alice, &bob).await;
        let chosen = async |text| chat_of(&alice.says(&bob, text).await.ok());
        assert_eq!(chosen("a").await, newer);

        world.clock.advance(MINUTE);
        let reply = json!({ "conversation_id": older, "text": "Back to this" });
        bob.decides(&bob.assistant.tool("send_message", reply).await.ok(), "approved").await.ok();
        assert_eq!(chosen("b").await, older);
        bob.login.post(&chat_path(&older, "/close"), json!({})).await.ok();
        assert_eq!(chosen("c").await, newer);

        world.clock.advance(3 * DAY);
        let fresh = chosen("d").await;
        assert_eq!(chats(&alice.login).await.each("/conversation_id"), [&*fresh, &newer, &older]);
        read(&alice.login, &fresh).await["intent"]
            .has(json!({ "type": "general_chat", "summary": "chat" }));
    });
}

#[test]
fn a_send_may_name_a_live_chat_of_that_pair() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let carol = world.person("carol").await;
        alice.joins(&carol.invite().await).await;
        let with_carol = another_chat(&alice, &carol).await;
        let (older, closed) = (another_chat(&alice, &bob).await, another_chat(&alice, &bob).await);
        alice.login.post(&chat_path(&closed, "/close"), json!({})).await.ok();
        for _ in 0..2 {
            world.clock.advance(MINUTE);
            another_chat(&alice, &bob).await;
        }
        let paused = looped(&alice, &bob).await;

        let send = async |chat: Value| {
            let named = json!({ "conversation_id": chat, "typed_by_owner": true });
            alice.login.post(&send_path(&alice), with(&line(&alice, &bob, LINE), named)).await
        };
        assert_eq!(chat_of(&send(json!(format!(" {older} "))).await.ok()), older);
        for (chat, status, code) in [
            (json!(7), 400, "invalid_request"),
            (json!(unknown("cnv")), 404, "conversation_not_found"),
            (json!(with_carol), 404, "conversation_not_found"),
            (json!(closed), 409, "conversation_closed"),
            (json!(paused), 409, "conversation_paused"),
        ] {
            send(chat).await.refused(status, code);
        }
    });
}

#[test]
fn a_blank_chat_id_is_a_flaw_in_the_send() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        for blank in ["", "  "] {
            let body = with(&line(&alice, &bob, LINE), json!({ "conversation_id": blank }));
            alice.login.post(&send_path(&alice), body).await.refused(400, "invalid_request");
        }
    });
}

#[test]
fn only_a_host_or_a_typed_line_passes_over_a_paused_chat() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (paused, usual) = (looped(&alice, &bob).await, line(&alice, &bob, LINE));
        for caller in [&alice.assistant, &alice.login] {
            caller.tool("send_as_member", usual.clone()).await.refused(409, "conversation_paused");
        }
        let typed = with(&usual, json!({ "typed_by_owner": true }));
        for (caller, body) in [(&host(&alice).await, usual), (&alice.login, typed)] {
            let fresh = chat_of(&caller.tool("send_as_member", body).await.ok());
            assert_ne!(fresh, paused);
            alice.login.post(&chat_path(&fresh, "/close"), json!({})).await.ok();
        }
        assert_eq!(read(&bob.login, &paused).await["status"], "paused_loop");
    });
}

#[test]
fn a_model_does_not_escape_a_pause_by_opening_another_chat() {
    World::run(async |world| {
        let (alice, bob, ada, friendship) = own_key(world).await;
        shares(&alice, &friendship).await;
        let (chat, payload) = (ada.opens_chat(&bob).await, || json!({ "text": LINE }));
        ada.drafts(&chat, payload()).await.ok();
        ada.drafts(&chat, payload()).await.refused(409, "conversation_paused");

        let start = json!({ "friend": friendship, "text": LINE });
        bob.assistant.tool("start_conversation", start).await.refused(409, "conversation_paused");
        let opened =
            ada.post("/v1/conversations", "conversation.create", opening(&bob, json!({}))).await;
        opened.refused(409, "conversation_paused");
    });
}

#[test]
fn a_send_does_not_fall_into_a_chat_that_only_the_friend_can_see() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let hers = chat_of(&alice.says(&bob, LINE).await.ok());
        bob.says(&alice, "Anyone there?").await.refused(403, "bot_not_shared");
        shares(&alice, &friendship).await;
        let named = json!({ "conversation_id": hers, "text": "Anyone there?" });
        bob.assistant.tool("send_message", named).await.refused(404, "conversation_not_found");
        assert_ne!(chat_of(&bob.says(&alice, "Anyone there?").await.ok()), hers);
    });
}

#[test]
fn a_refused_first_line_leaves_only_its_notice_and_its_denial() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        bob.says(&alice, LINE).await.refused(403, "bot_not_shared");
        assert_eq!(chats(&bob.login).await, json!([]));
        assert_eq!(bob.audited("conversation.created").await, json!([]));
        bob.audited("policy.decision").await.has(json!([{
            "data": { "decision": "deny", "reasons": ["grant.reply_only:chat.public"] },
        }]));
        let events = alice.login.get("/v1/events").await.ok();
        assert_eq!(
            events["events"].each("/event_type"),
            ["relationship.changed", "share.requested"]
        );
        assert!(!all_seen_by(&alice).await.contains(LINE));
    });
}

#[test]
fn a_new_friendship_does_not_bring_back_the_chats_of_the_old_one() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let old = [another_chat(&alice, &bob).await, another_chat(&alice, &bob).await];
        bob.login.delete(&format!("/v1/relationships/{friendship}")).await.ok();
        for owner in [&alice, &bob] {
            let closed = json!({ "outcome": "revoked", "trust": "platform", "summary": null });
            owner.events("conversation.closed").await.has(json!([closed, closed]));
        }
        world.clock.advance(MINUTE);
        alice.joins(&bob.invite().await).await;
        assert!(!old.contains(&chat_of(&alice.tells(&bob, LINE).await)));
    });
}
