//! An owner changes a line while approving it.

use super::props::*;
use crate::kit::*;

fn edit(payload: Value) -> Value {
    let mut body = json!({ "decision": "approved_with_edits" });
    body["edited_payload"] = payload;
    body
}

#[test]
fn the_friend_gets_the_edit_and_no_trace_of_the_draft() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let marks = json!({ "typed_by_owner": true, "mentions": [bob.handle] });
        let body = with(&line(&alice, &bob, LINE), marks);
        let held = alice.login.post(&send_path(&alice), body).await.ok();
        let decided =
            alice.login.post(&decision_path(&held), edit(json!({ "text": "Golf?" }))).await;
        decided.ok().has(json!({ "decision": "approved_with_edits", "status": "delivered" }));

        let received = bob.events("message.received").await[0].take();
        received.has(json!({
            "untrusted_content": { "text": "Golf?" }, "edited_by_owner": true, "typed_by_owner": true,
            "sender_envelope": null,
        }));
        assert_eq!(received.get("mentions"), None);
        let digest = alice.audited("message.drafted").await[0]["data"]["payload_sha256"].take();
        let seen = all_seen_by(&bob).await;
        assert!(!seen.contains(LINE) && !seen.contains(digest.str()));
        assert_eq!(bob.audited("message.delivered").await.each("/data/edited"), [true]);

        cards_in(&alice, "approved").await.has(json!([{
            "decision": "approved_with_edits", "message": { "payload": { "text": LINE } },
        }]));
        let chat = read(&alice.login, &chat_of(&held)).await;
        assert_eq!(chat["messages"].each("/content/text"), ["Golf?"]);
        alice.events("approval.decided").await.has(json!([{
            "decision": "approved_with_edits", "delivered_payload": { "text": "Golf?" },
        }]));
    });
}

#[test]
fn an_edit_replaces_the_fields_that_it_names_and_keeps_the_rest() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let chat = ada.opens_chat(&bob).await;
        let draft = json!({ "text": LINE, "structured": { "court": 3 }, "expects_reply": false });
        let edits = [
            (json!({ "attachments": [], "colour": "red" }), json!({ "court": 3 }), false),
            (
                json!({ "structured": { "hole": 9 }, "expects_reply": true }),
                json!({ "hole": 9 }),
                true,
            ),
            (json!({ "structured": null }), Value::Null, false),
        ];
        for (number, (changes, structured, expects_reply)) in edits.into_iter().enumerate() {
            let held = ada.drafts(&chat, draft.clone()).await.ok();
            let body = edit(with(&json!({ "text": "Golf?" }), changes));
            alice.login.post(&decision_path(&held), body).await.ok();
            let received = bob.events("message.received").await[number].take();
            assert_eq!(received["untrusted_content"]["structured"], structured);
            assert_eq!(received["expects_reply"], expects_reply);
        }
    });
}

#[test]
fn a_refused_edit_changes_nothing() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let body = with(&line(&alice, &bob, LINE), json!({ "mentions": [bob.handle] }));
        let held = alice.assistant.tool("send_as_member", body).await.ok();
        let before = alice.cards().await;
        for (payload, status, code) in [
            (json!("Golf?"), 400, "invalid_request"),
            (json!({ "expects_reply": false }), 400, "invalid_request"),
            (json!({ "text": "" }), 400, "invalid_request"),
            (json!({ "text": "a".repeat(4001) }), 400, "invalid_request"),
            (json!({ "text": "a", "structured": [] }), 400, "invalid_request"),
            (json!({ "text": "a", "expects_reply": "no" }), 400, "invalid_request"),
            (
                json!({ "text": "a", "structured": { "a": "b".repeat(32_768) } }),
                413,
                "structured_too_large",
            ),
            (json!({ "text": SECRET }), 422, "dlp_blocked"),
            (json!({ "text": "a", "structured": { "note": SECRET } }), 422, "dlp_blocked"),
        ] {
            alice.login.post(&decision_path(&held), edit(payload)).await.refused(status, code);
        }
        assert_eq!(alice.cards().await, before);
        alice.decides(&held, "approved").await.ok();
        bob.events("message.received").await.has(json!([{
            "untrusted_content": { "text": LINE }, "mentions": [bob.handle], "edited_by_owner": false,
        }]));
    });
}

#[test]
fn the_edit_and_not_the_draft_decides_whether_the_friend_is_warned() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        for (drafted, edited) in [(LINE, BOSSY), (BOSSY, PRICED)] {
            let held = alice.says(&bob, drafted).await.ok();
            alice.login.post(&decision_path(&held), edit(json!({ "text": edited }))).await.ok();
        }
        let warned = "/security/injection_suspected";
        assert_eq!(bob.events("message.received").await.each(warned), [true, false]);
        let chat = chat_of(&chats(&bob.login).await[0]);
        assert_eq!(read(&bob.login, &chat).await["messages"].each(warned), [true, false]);
    });
}

#[test]
fn an_edit_counts_only_when_the_decision_says_so_and_brings_one() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        for (text, body) in [
            ("a", json!({ "decision": "approved", "edited_payload": { "text": "Golf?" } })),
            ("b", json!({ "decision": "approved_with_edits" })),
        ] {
            let held = alice.says(&bob, text).await.ok();
            alice.login.post(&decision_path(&held), body).await.ok();
        }
        assert_eq!(bob.heard().await, ["a", "b"]);
        let received = bob.events("message.received").await;
        assert_eq!(received.each("/edited_by_owner"), [false, false]);
        assert_eq!(received.each("/sender_envelope/from"), [&*alice.bot; 2]);
    });
}
