//! Joining an invite lets the inviter answer, but not begin.

use super::scene::*;

#[test]
fn the_inviter_cannot_begin_and_the_joiner_is_told_once_a_day() {
    World::run(async |world| {
        let (alice, bob, id) = world.friends().await;
        for (wait, notices) in [(SECOND, 1), (DAY.saturating_sub(MINUTE), 1), (2 * MINUTE, 2)] {
            world.clock.advance(wait);
            bob.says(&alice, "Buy my racket").await.refused(403, "bot_not_shared").has(json!({
                "suggestion": "ask_owner_to_share", "bot_id": alice.bot,
                "relationship_id": id, "owner_notified": true,
            }));
            assert_eq!(alice.events("share.requested").await.list().len(), notices);
        }
        alice.events("share.requested").await[0].has(json!({
            "relationship_id": id, "bot_id": alice.bot, "from": { "handle": "@bob.bot" },
            "attempted": "conversation.create", "trust": "platform",
        }));
        assert!(!seen_by(&alice).await.to_string().contains("racket"));
        assert_eq!(bob.cards().await, json!([]));
        bob.login.get("/v1/conversations").await.ok().has(json!({ "conversations": [] }));
        let denial =
            json!({ "data": { "decision": "deny", "reasons": ["grant.reply_only:chat.public"] } });
        bob.audited("policy.decision").await.has(json!([denial, denial, denial]));
    });
}

#[test]
fn the_inviter_writes_only_in_a_chat_that_the_joiner_began_or_wrote_in() {
    World::run(async |world| {
        let (alice, bob, id) = world.friends().await;
        let share = json!({ "friend_bot_id": bob.bot });
        alice.login.post(&format!("/v1/bots/{}/grants", alice.bot), share).await.ok();
        bob.tells(&alice, "While I may begin").await;
        unshares(&alice).await;
        unshares(&bob).await;
        world.clock.advance(MINUTE);
        alice.joins(&bob.invite().await).await;
        assert_eq!(holds(&bob, &id, CHAT).await["reply_only"], true);

        bob.says(&alice, "And again").await.refused(403, "bot_not_shared");
        alice.events("share.requested").await.has(json!([{ "attempted": "message.draft" }]));
        alice.tells(&bob, "Go on").await;
        bob.tells(&alice, "And again").await;
        let fresh = json!({ "friend": alice.handle, "text": "Another matter" });
        bob.assistant.tool("start_conversation", fresh).await.refused(403, "bot_not_shared");
    });
}

#[test]
fn granting_chat_lifts_it_and_granting_anything_else_does_not() {
    World::run(async |world| {
        let (alice, bob, id) = world.friends().await;
        for capability in [BOOK, PROFILE] {
            gives(&alice, &id, json!({ "capability": capability })).await;
            assert_eq!(holds(&bob, &id, capability).await["reply_only"], false);
            assert_eq!(shares(&alice).await[0]["reply_only"], true);
            bob.says(&alice, "Hello").await.refused(403, "bot_not_shared");
        }
        gives(&alice, &id, json!({ "capability": CHAT })).await;
        assert_eq!(shares(&alice).await[0]["reply_only"], false);
        bob.tells(&alice, "Hello").await;
    });
}

#[test]
fn an_invite_in_the_other_direction_lifts_it() {
    World::run(async |world| {
        let (alice, bob, id) = world.friends().await;
        let hers = held(&alice, &id).await;
        let invite = invites(&alice, json!({ "offered_capabilities": [BOOK] })).await;
        let joined = bob.login.post(&join(&invite), json!({ "message": "Unheard" })).await;
        let joined = joined.with_status(201);
        joined.has(json!({
            "relationship_id": id, "status": "active", "awaiting": null, "regranted": true,
        }));
        assert_eq!(joined.get("grants"), None);

        assert_eq!(names(&held(&bob, &id).await), [BOOK, CHAT, PROFILE]);
        assert_eq!(held(&alice, &id).await, hers);
        assert_eq!(listed(&alice, &invite).await["status"], "used");
        for told in [&alice, &bob] {
            told.events("grant.changed").await.has(json!([{
                "relationship_id": id, "status": "granted",
                "granted_bot": alice.bot, "grantee_bot": bob.bot,
            }]));
        }
        let record = json!({ "relationship_id": id, "regrant": true });
        last(&bob.audited("invite.joined").await)["data"].has(record);
        assert!(!seen_by(&alice).await.to_string().contains("Unheard"));
        bob.tells(&alice, "Now I may begin").await;
    });
}

#[test]
fn after_a_revoke_a_new_invite_and_a_share_back_make_the_two_equals() {
    World::run(async |world| {
        let (alice, bob) = (world.flybot("alice").await, world.flybot("bob").await);
        let (ada, ben) = (member(&alice, "ada").await, member(&bob, "ben").await);
        let id = ben.joins(&ada.invite().await).await;
        unshares(&ada).await;

        let invite = ada.assistant.tool("create_invite", json!({ "bot_id": ada.bot })).await.ok();
        let joined =
            ben.assistant.tool("join_invite", json!({ "code": invite["code"] })).await.ok();
        joined.has(json!({ "relationship_id": id, "regranted": true }));
        for repeated in [false, true] {
            let share = json!({ "bot_id": ben.bot, "friend_bot_id": ada.bot });
            ben.assistant.tool("grant_bot_to_friend", share).await.ok().has(json!({
                "relationship_id": id, "idempotent": repeated,
                "friend": { "display_name": "ada", "owner_display_name": "alice" },
            }));
        }
        for (me, friend) in [(&ada, &ben), (&ben, &ada)] {
            shares(me).await.has(json!([{ "capabilities": DEFAULTS, "reply_only": false }]));
            let start = json!({ "bot_id": me.bot, "friend": friend.handle, "text": "Hello" });
            me.assistant.tool("start_conversation", start).await.ok();
        }
    });
}
