//! Sending as a Bot whose key the server holds.

use super::props::*;
use crate::kit::*;

#[test]
fn a_send_names_the_friend_by_id_or_by_any_spelling_of_the_handle() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        for (number, to) in [&*bob.bot, "@bob.bot", "bob.bot", "@BOB.Bot"].into_iter().enumerate() {
            let body = json!({
                "to": to, "text": format!("Line {number}"), "structured": { "a": 1 }, "expects_reply": false,
            });
            let held = alice.login.post(&send_path(&alice), body).await.with_status(202);
            held.has(
                json!({ "typed_by_owner": false, "message": { "status": "pending_approval" } }),
            );
            alice.cards().await[number].has(json!({ "bot_id": alice.bot, "message": {
                "to": { "bot_id": bob.bot }, "payload": { "structured": null, "expects_reply": true },
            } }));
        }
    });
}

#[test]
fn a_flawed_send_is_refused_by_either_door_and_opens_no_chat() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (eve, ada) = (world.person("eve").await, world.signer(&alice, "ada").await);
        let (path, usual) = (send_path(&alice), line(&alice, &bob, LINE));
        for (flaw, status, code) in [
            (json!({ "from_bot_id": 7 }), 400, "invalid_request"),
            (json!({ "typed_by_owner": "false" }), 400, "invalid_request"),
            (json!({ "to": ["@bob.bot"] }), 400, "invalid_request"),
            (json!({ "text": "" }), 400, "invalid_request"),
            (json!({ "mentions": "@bob.bot" }), 400, "invalid_request"),
            (json!({ "mentions": [7] }), 400, "invalid_request"),
            (json!({ "mentions": ["@b"] }), 400, "invalid_request"),
            (json!({ "mentions": ["bob bot"] }), 400, "invalid_request"),
            (json!({ "mentions": vec!["@bob.bot"; 9] }), 400, "invalid_request"),
            (json!({ "from_bot_id": unknown("bot") }), 409, "not_custodial"),
            (json!({ "from_bot_id": eve.bot }), 409, "not_custodial"),
            (json!({ "from_bot_id": ada.id }), 409, "not_custodial"),
            (json!({ "to": "@nobody" }), 404, "bot_not_found"),
            (json!({ "to": eve.handle }), 403, "no_relationship"),
            (json!({ "text": SECRET }), 422, "dlp_blocked"),
        ] {
            println!("{flaw}");
            let body = with(&usual, flaw);
            alice.login.post(&path, body.clone()).await.refused(status, code);
            alice.assistant.tool("send_as_member", body).await.refused(status, code);
        }
        ada.caller.post(&path, usual.clone()).await.refused(403, "owner_only");
        alice.assistant.post(&path, usual).await.refused(403, "connector_token_rest_forbidden");

        stops(&bob).await;
        alice.says(&bob, LINE).await.refused(404, "bot_not_found");
        stops(&alice).await;
        alice.says(&bob, LINE).await.refused(403, "bot_frozen");
        assert_eq!(chats(&alice.login).await, json!([]));
    });
}

#[test]
fn a_send_that_names_no_recipient_finds_none() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let sent = alice.login.post(&send_path(&alice), json!({ "text": LINE })).await;
        sent.refused(404, "bot_not_found");
    });
}

#[test]
fn the_path_of_a_send_names_any_bot_of_the_caller_and_no_other() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let ada = world.signer(&alice, "ada").await;
        let send = async |id: &str| {
            alice.login.post(&format!("/v1/homes/{id}/send"), line(&alice, &bob, LINE)).await
        };
        send(&bob.bot).await.refused(404, "bot_not_found");
        send(&unknown("bot")).await.refused(404, "bot_not_found");
        send(&ada.id).await.with_status(202);
        assert_eq!(alice.cards().await.each("/bot_id"), [&*alice.bot]);
    });
}

#[test]
fn a_typed_line_still_waits_for_its_card_and_arrives_marked() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let typed = with(&line(&alice, &bob, LINE), json!({ "typed_by_owner": true }));
        let plain = alice.assistant.tool("send_as_member", typed.clone()).await;
        plain.refused(403, "typed_attestation_forbidden");

        for attester in [&alice.login, &host(&alice).await] {
            let held = attester.tool("send_as_member", typed.clone()).await.ok();
            held.has(json!({
                "typed_by_owner": true, "message": { "status": "pending_approval", "typed_by_owner": true },
            }));
            alice.decides(&held, "approved").await.ok();
        }
        let untyped = with(&line(&alice, &bob, "And Sunday?"), json!({ "typed_by_owner": false }));
        let held = alice.assistant.tool("send_as_member", untyped).await.ok();
        alice.decides(&held, "approved").await.ok();

        let marks = [json!(true), json!(true), Value::Null];
        assert_eq!(bob.events("message.received").await.each("/typed_by_owner"), marks);
        assert_eq!(alice.audited("message.drafted").await.each("/data/typed_by_owner"), marks);
        for owner in [&alice, &bob] {
            let chat = read(&owner.login, &chat_of(&held)).await;
            assert_eq!(chat["messages"].each("/typed_by_owner"), marks);
        }
    });
}

#[test]
fn a_typed_line_meets_auto_approve_and_the_screen_like_any_other() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.auto_approves(&friendship).await;
        let types = async |text| {
            let body = with(&line(&alice, &bob, text), json!({ "typed_by_owner": true }));
            alice.login.post(&send_path(&alice), body).await
        };
        types(LINE).await.ok()["message"]
            .has(json!({ "status": "delivered", "auto_approved": true, "typed_by_owner": true }));
        assert_eq!(types(PRICED).await.ok()["message"]["policy"]["hold_reason"], "risk");
        types(SECRET).await.refused(422, "dlp_blocked");
        assert_eq!(cards_in(&alice, "all").await.each("/status"), ["pending", "approved"]);
    });
}

#[test]
fn mentions_are_tidied_and_only_the_two_bots_of_the_chat_are_kept() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        world.person("eve").await;
        let mentioning = async |text, mentions| {
            let body = with(&line(&alice, &bob, text), json!({ "mentions": mentions }));
            alice.assistant.tool("send_as_member", body).await.ok()
        };
        let held = mentioning(LINE, json!(["BOB.bot", "@eve.bot", "@bob.bot", "@alice.bot"])).await;
        let kept = json!({ "mentions": ["@bob.bot", "@alice.bot"] });
        held["message"].has(kept.clone());
        alice.cards().await[0]["message"].has(kept.clone());
        alice.decides(&held, "approved").await.ok();
        bob.events("message.received").await.has(json!([kept]));
        for owner in [&alice, &bob] {
            read(&owner.login, &chat_of(&held)).await["messages"].has(json!([kept]));
        }
        for (text, nobody) in [("a", json!(["@eve.bot"])), ("b", json!([])), ("c", Value::Null)] {
            assert_eq!(mentioning(text, nobody).await["message"].get("mentions"), None);
        }
    });
}

#[test]
fn a_line_that_the_recipient_could_not_show_is_reported_to_its_sender_once() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let sent = alice.tells(&bob, LINE).await;
        let (chat, message) = (chat_of(&sent), &sent["message"]["message_id"]);
        let report = async || {
            bob.assistant.tool("report_not_delivered", json!({ "message_id": message })).await.ok()
        };
        let noted =
            json!({ "message_id": message, "status": "not_delivered", "reason": "not_shared_yet" });
        assert_eq!(report().await, noted);
        assert_eq!(report().await, with(&noted, json!({ "already_reported": true })));

        alice.events("message.not_delivered").await.has(json!([{
            "message_id": message, "conversation_id": chat, "to": { "bot_id": bob.bot, "handle": "@bob.bot" },
            "reason": "not_shared_yet", "trust": "platform",
        }]));
        for owner in [&alice, &bob] {
            owner.audited("message.not_delivered").await.has(json!([{
                "actor": format!("owner:{}:mcp", bob.owner_id), "subject": message,
                "data": { "conversation_id": chat, "reason": "not_shared_yet" },
            }]));
        }
        assert_eq!(read(&alice.login, &chat).await["messages"].each("/status"), ["delivered"]);
    });
}

#[test]
fn only_the_recipient_of_a_delivered_line_reports_it() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let eve = world.person("eve").await;
        let naming = |sent: &Value| json!({ "message_id": sent["message"]["message_id"] });
        let delivered = naming(&alice.tells(&bob, LINE).await);
        let pending = naming(&alice.says(&bob, "Or Sunday").await.ok());
        for (reporter, arguments, status, code) in [
            (&alice, delivered.clone(), 404, "message_not_found"),
            (&eve, delivered.clone(), 404, "message_not_found"),
            (&bob, json!({ "message_id": unknown("msg") }), 404, "message_not_found"),
            (&bob, with(&delivered, json!({ "reason": "rude" })), 400, "invalid_request"),
            (&bob, pending, 404, "message_not_found"),
        ] {
            reporter.assistant.tool("report_not_delivered", arguments).await.refused(status, code);
        }
        assert_eq!(alice.events("message.not_delivered").await, json!([]));
    });
}
