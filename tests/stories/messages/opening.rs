//! Opening a chat: its intent, its deadline, and who may.

use super::props::*;
use crate::kit::*;

const CHATS: &str = "/v1/conversations";
const CREATE: &str = "conversation.create";

#[test]
fn a_chat_opens_with_the_defaults_of_its_intent() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let payload = opening(&bob, json!({ "max_turns": 3 }));
        let opened = ada.post(CHATS, CREATE, payload).await.with_status(201);
        let defaults = ["chat.public", "profile.read"];
        let intent = json!({
            "type": "general_chat", "summary": "", "params": {}, "allowed_capabilities": defaults,
            "success_criteria": null, "max_turns": null,
        });
        opened.has(json!({
            "status": "open",
            "intent": intent,
            "limits": { "max_turns": null, "rate_per_min": 6, "expires_at": "2027-01-08T09:30:00.000Z" },
            "effective_capabilities": { "me_on_peer": defaults, "peer_on_me": defaults },
        }));
        let chat = chat_of(&opened);
        assert!(chat.starts_with("cnv_"));

        bob.events("conversation.started").await.has(json!([{
            "conversation_id": chat,
            "from": { "bot_id": ada.id, "handle": "@ada", "owner_display_name": "alice", "owner_verified": true },
            "trust": "peer_untrusted",
            "untrusted_content": { "intent": { "type": "general_chat" } },
        }]));
        alice.audited("conversation.created").await.has(json!([{
            "actor": format!("bot:{}", ada.id), "subject": chat, "data": { "peer": bob.bot },
        }]));
        alice.audited("policy.decision").await.has(json!([{ "data": {
            "action": CREATE, "decision": "allow", "reasons": ["relationship.active", "intent.allowed"],
        } }]));
    });
}

#[test]
fn a_chat_can_use_only_what_its_intent_allows_and_a_grant_gives() {
    World::run(async |world| {
        let (_, bob, ada, friendship) = own_key(world).await;
        let (chat, freebusy) = ("chat.public", "calendar.freebusy.read");
        let grants = format!("/v1/relationships/{friendship}/grants");
        bob.login.post(&grants, json!({ "capability": freebusy })).await.ok();
        let wishes = [chat, freebusy, "payment.initiate", "flying"];
        for (kind, allowed) in
            [("general_chat", json!([chat])), ("schedule_meeting", json!([chat, freebusy]))]
        {
            let payload = opening(&bob, json!({ "type": kind, "allowed_capabilities": wishes }));
            let opened = ada.post(CHATS, CREATE, payload).await.ok();
            opened.has(json!({
                "intent": { "type": kind, "allowed_capabilities": allowed },
                "effective_capabilities": { "me_on_peer": allowed, "peer_on_me": [chat] },
            }));
            read(&bob.login, &chat_of(&opened)).await["effective_capabilities"]
                .has(json!({ "me_on_peer": [chat], "peer_on_me": allowed }));
        }
    });
}

#[test]
fn a_flawed_opening_is_refused_and_leaves_no_chat() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let eve = world.person("eve").await;
        let stating = |intent| opening(&bob, intent);
        let changing = |changes| with(&stating(json!({})), changes);
        let flaws = [
            (changing(json!({ "type": "group" })), 400, "invalid_request"),
            (json!({ "intent": { "type": "general_chat" } }), 400, "invalid_request"),
            (changing(json!({ "peer_bot_id": [bob.bot] })), 400, "invalid_request"),
            (changing(json!({ "peer_bot_id": unknown("bot") })), 404, "bot_not_found"),
            (changing(json!({ "peer_bot_id": bob.handle })), 404, "bot_not_found"),
            (changing(json!({ "peer_bot_id": eve.bot })), 403, "no_relationship"),
            (json!({ "peer_bot_id": bob.bot }), 403, "intent_scope_violation"),
            (stating(json!({ "type": "buy_shares" })), 403, "intent_scope_violation"),
            (stating(json!({ "summary": 7 })), 400, "invalid_request"),
            (stating(json!({ "summary": "a".repeat(1001) })), 400, "invalid_request"),
            (stating(json!({ "summary": SECRET })), 422, "dlp_blocked"),
            (stating(json!({ "params": { "note": SECRET } })), 422, "dlp_blocked"),
            (stating(json!({ "success_criteria": [SECRET] })), 422, "dlp_blocked"),
            (stating(json!({ "expires_at": "next week" })), 400, "invalid_time"),
            (stating(json!({ "expires_at": "2027-01-05T09:29:00.000Z" })), 400, "invalid_time"),
            (stating(json!({ "expires_at": world.now() + 31 * DAY })), 400, "invalid_time"),
        ];
        for (payload, status, code) in flaws {
            println!("{payload}");
            ada.post(CHATS, CREATE, payload).await.refused(status, code);
        }
        alice.login.post(CHATS, stating(json!({}))).await.refused(403, "bot_only");
        assert_eq!(chats(&alice.login).await, json!([]));
        assert_eq!(bob.events("conversation.started").await, json!([]));
        assert_eq!(bob.audited("policy.decision").await, json!([]));

        alice.audited("policy.denied").await.has(json!([{
            "subject": eve.bot, "data": { "code": "no_relationship" },
        }]));
        let denials = alice.audited("policy.decision").await;
        let (unsupported, blocked) = ("intent.unsupported", "dlp.blocked");
        assert_eq!(
            denials.each("/data/reasons/0"),
            [unsupported, unsupported, blocked, blocked, blocked]
        );
        denials[2]["data"].has(json!({ "decision": "deny", "categories": ["secret.password"] }));
    });
}

#[test]
fn no_chat_opens_with_a_bot_that_is_stopped_or_no_longer_shared() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let open = async || ada.post(CHATS, CREATE, opening(&bob, json!({}))).await;
        stops(&bob).await;
        open().await.refused(403, "bot_frozen");
        resumes(&bob).await;
        unshares(&bob).await;
        let refusal = open().await.refused(403, "capability_not_granted");
        assert_eq!(refusal["suggestion"], "request_grant");
        alice.audited("policy.decision").await.has(json!([{
            "data": { "decision": "deny", "reasons": ["capability_not_granted:chat.public"] },
        }]));
    });
}

#[test]
fn a_bot_that_may_only_reply_cannot_open_and_the_friend_hears_of_it_once_a_day() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let ben = world.signer(&bob, "ben").await;
        let invite = bob.login.post("/v1/invites", json!({ "bot_id": ben.id })).await.ok();
        let friendship = alice.joins(invite["code"].str()).await;
        for (wait, notices) in [(SECOND, 1), (HOUR, 1), (DAY, 2)] {
            world.clock.advance(wait);
            let refused = ben.post(CHATS, CREATE, opening(&alice, json!({}))).await;
            refused.refused(403, "bot_not_shared").has(json!({
                "suggestion": "ask_owner_to_share", "bot_id": alice.bot,
                "relationship_id": friendship, "owner_notified": true,
            }));
            assert_eq!(alice.events("share.requested").await.list().len(), notices);
        }
        alice.events("share.requested").await[0].has(json!({
            "relationship_id": friendship, "bot_id": alice.bot, "from": { "bot_id": ben.id },
            "attempted": CREATE, "trust": "platform",
        }));
    });
}

#[test]
fn two_friends_open_fifty_chats_a_day_between_them() {
    World::run(async |world| {
        let (alice, bob, ada, friendship) = own_key(world).await;
        shares(&alice, &friendship).await;
        let start = async |text| {
            bob.assistant
                .tool("start_conversation", json!({ "friend": "@ada", "text": text }))
                .await
        };
        for _ in 0..49 {
            let chat = ada.opens_chat(&bob).await;
            alice.login.post(&chat_path(&chat, "/close"), json!({})).await.ok();
        }
        start(SECRET).await.refused(422, "dlp_blocked");
        bob.decides(&start(LINE).await.ok(), "approved").await.ok();

        let refused = ada.post(CHATS, CREATE, opening(&bob, json!({}))).await;
        assert_eq!(refused.retry_after.as_deref(), Some("3600"));
        assert_eq!(refused.refused(429, "rate_limited")["retry_after"], 3600);
        start(LINE).await.refused(429, "rate_limited");
        world.clock.advance(DAY + SECOND);
        ada.opens_chat(&bob).await;
    });
}

#[test]
fn an_assistant_starts_a_new_chat_with_a_friend_by_any_of_their_names() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let start = async |arguments| {
            let arguments = with(&json!({ "friend": "bob", "text": LINE }), arguments);
            alice.assistant.tool("start_conversation", arguments).await
        };
        for friend in [&*friendship, &bob.bot, "@BOB.bot", "bob.bot", "BOB"] {
            start(json!({ "friend": friend })).await.ok().has(json!({
                "conversation": {
                    "status": "open",
                    "intent": { "type": "general_chat", "summary": "chat" },
                    "limits": { "rate_per_min": 6 },
                },
                "message": { "status": "pending_approval" },
            }));
        }
        let meeting = start(json!({ "intent": "schedule_meeting" })).await.ok();
        assert_eq!(meeting["conversation"]["intent"]["type"], "schedule_meeting");

        let ada = world.signer(&alice, "ada").await;
        world.person("eve").await;
        start(json!({ "friend": "eve" })).await.refused(404, "friend_not_found");
        start(json!({ "bot_id": ada.id })).await.refused(409, "not_custodial");
        start(json!({ "text": "" })).await.refused(400, "invalid_request");
        start(json!({ "text": SECRET })).await.refused(422, "dlp_blocked");
        assert_eq!(chats(&alice.login).await.list().len(), 6);
        assert_eq!(chats(&bob.login).await, json!([]));
    });
}

#[test]
fn a_friend_who_copies_a_name_does_not_catch_the_chat() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let eve = world.person("eve").await;
        alice.joins(&eve.invite().await).await;
        let profile = format!("/v1/bots/{}/profile", eve.bot);
        eve.login.rest("PATCH", &profile, json!({ "display_name": "Bob" })).await.ok();
        let start = async |friend: &str| {
            let arguments = json!({ "friend": friend, "text": LINE });
            alice.assistant.tool("start_conversation", arguments).await
        };
        start("bob").await.refused(409, "ambiguous_friend");
        start(&bob.handle).await.ok();
        assert_eq!(alice.cards().await.each("/message/to/bot_id"), [&*bob.bot]);
    });
}
