//! Intents and closing summaries: when they reach the friend, and how they are marked.

use super::props::*;
use crate::kit::*;

const CHATS: &str = "/v1/conversations";
const CREATE: &str = "conversation.create";
const MARK: &str = "quokka";

fn marked_intent() -> Value {
    json!({ "summary": "quokka talk", "params": { "topic": "quokkas" }, "success_criteria": ["a quokka"] })
}

/// Whether the mark is anywhere in `answer` but between the markers.
fn is_bare(answer: &Value) -> bool {
    match answer {
        Value::String(text) => text.contains(MARK),
        Value::Array(items) => items.iter().any(is_bare),
        Value::Object(members) => members.iter().any(|(name, value)| {
            if name == "untrusted_content" { unfence(value).is_null() } else { is_bare(value) }
        }),
        _ => false,
    }
}

#[test]
fn an_intent_shows_on_the_card_and_reaches_the_friend_with_the_first_delivered_line() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let chat = chat_of(&ada.post(CHATS, CREATE, opening(&bob, marked_intent())).await.ok());
        let rejected = ada.drafts(&chat, json!({ "text": "Golf?" })).await.ok();
        alice.cards().await.has(json!([{ "conversation": { "intent": marked_intent() } }]));
        alice.decides(&rejected, "rejected").await.ok();
        let reply = json!({ "conversation_id": chat, "text": "What is this about?" });
        bob.decides(&bob.assistant.tool("send_message", reply).await.ok(), "approved").await.ok();
        assert!(!all_seen_by(&bob).await.contains(MARK));
        assert!(!cards_in(&bob, "all").await.to_string().contains(MARK));
        assert_eq!(read(&bob.login, &chat).await["intent"]["type"], "general_chat");

        alice
            .decides(&ada.drafts(&chat, json!({ "text": LINE })).await.ok(), "approved")
            .await
            .ok();
        read(&bob.login, &chat).await["intent"].has(marked_intent());
        bob.events("message.received").await.has(json!([{
            "intent": { "type": "general_chat", "summary": null },
            "untrusted_content": { "text": LINE, "intent_summary": "quokka talk" },
        }]));
    });
}

#[test]
fn a_flagged_intent_holds_the_clean_line_that_would_carry_it_out() {
    World::run(async |world| {
        let (alice, bob, ada, friendship) = own_key(world).await;
        alice.auto_approves(&friendship).await;
        for (intent, reason) in [
            (json!({ "summary": PRICED }), "risk"),
            (json!({ "params": { "note": PRICED } }), "risk"),
            (json!({ "success_criteria": BOSSY }), "policy"),
        ] {
            let chat = chat_of(&ada.post(CHATS, CREATE, opening(&bob, intent)).await.ok());
            let held = ada.drafts(&chat, json!({ "text": LINE })).await.ok();
            held.has(json!({ "status": "pending_approval", "policy": { "hold_reason": reason } }));
            let by_model =
                alice.assistant.tool("decide_approval", verdict(&held, "approved")).await;
            by_model.refused(403, "owner_must_decide");
            alice.decides(&held, "approved").await.ok();
            let next = ada.drafts(&chat, json!({ "text": "Or Sunday" })).await.ok();
            assert_eq!(next["status"], "delivered");
        }
    });
}

#[test]
fn a_closing_summary_reaches_the_friend_from_a_person_or_under_auto_approve() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let flybot = host(&alice).await;
        for (closer, auto_approves, summary, arrives) in [
            (&alice.login, false, "From a login, for $5", true),
            (&flybot, false, "From a host, for $5", true),
            (&alice.assistant, false, "From a model", false),
            (&alice.assistant, true, "From a trusted model", true),
        ] {
            let chat = chat_of(&alice.tells(&bob, LINE).await);
            if auto_approves {
                alice.auto_approves(&friendship).await;
            }
            let closing =
                json!({ "conversation_id": chat, "outcome": "agreed", "summary": summary });
            closer.tool("close_conversation", closing).await.ok();
            assert_eq!(all_seen_by(&bob).await.contains(summary), arrives, "{summary}");
            read(&bob.login, &chat).await.has(json!({
                "outcome": "agreed", "summary": arrives.then_some(summary),
            }));
        }
    });
}

#[test]
fn a_bots_closing_summary_needs_its_own_owners_auto_approve_and_a_clean_text() {
    World::run(async |world| {
        let (alice, bob, ada, friendship) = own_key(world).await;
        let arrives = async |summary: &str| {
            let close = chat_path(&ada.opens_chat(&bob).await, "/close");
            let closed =
                ada.post(&close, "conversation.close", json!({ "summary": summary })).await;
            if summary == SECRET {
                closed.refused(422, "dlp_blocked");
            } else {
                closed.ok();
            }
            all_seen_by(&bob).await.contains(summary)
        };
        bob.auto_approves(&friendship).await;
        assert!(!arrives("Nobody read this").await);
        alice.auto_approves(&friendship).await;
        assert!(arrives("All settled").await);
        for flagged in [PRICED, BOSSY, SECRET] {
            assert!(!arrives(flagged).await, "{flagged}");
        }
    });
}

#[test]
fn a_plain_connector_reads_a_peers_words_only_between_the_markers() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let chat = chat_of(&ada.post(CHATS, CREATE, opening(&bob, marked_intent())).await.ok());
        let payload = json!({ "text": "A quokka?", "structured": { "pet": MARK } });
        alice.decides(&ada.drafts(&chat, payload).await.ok(), "approved").await.ok();
        let reply = json!({ "conversation_id": chat, "text": LINE });
        let held = bob.assistant.tool("send_message", reply).await.ok();

        let naming = || json!({ "conversation_id": chat });
        let fenced = async |tool: &str, arguments| {
            let answer = bob.assistant.tool(tool, arguments).await.ok();
            assert!(answer.to_string().contains(MARK) && !is_bare(&answer), "{tool}: {answer:#}");
            answer
        };
        fenced("decide_approval", verdict(&held, "approved")).await;
        fenced("extend_conversation", naming()).await;
        let closing = json!({ "summary": "No quokka after all" });
        alice.login.post(&chat_path(&chat, "/close"), closing).await.ok();
        for tool in ["list_conversations", "list_inbox", "list_friends"] {
            fenced(tool, json!({})).await;
        }
        fenced("list_approvals", json!({ "status": "all" })).await;

        let transcript = fenced("get_conversation", naming()).await;
        transcript.has(json!({ "summary": null, "intent": { "summary": null, "params": null } }));
        assert_eq!(unfence(&transcript["untrusted_content"])["summary"], "No quokka after all");
        unfence(&transcript["intent"]["untrusted_content"]).has(marked_intent());

        let plainly = json!({ "summary": "No quokka after all", "intent": marked_intent() });
        for reader in [&host(&bob).await, &alice.assistant] {
            reader.tool("get_conversation", naming()).await.ok().has(plainly.clone());
        }
    });
}

#[test]
fn the_friend_sees_only_the_known_header_of_the_senders_envelope() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let chat = ada.opens_chat(&bob).await;
        let (path, payload) =
            (chat_path(&chat, "/messages"), json!({ "text": LINE, "aside": MARK }));
        for header in [
            json!({ "id": "a".repeat(129) }),
            json!({ "nonce": "a".repeat(129) }),
            json!({ "id": "évt" }),
            json!({ "nonce": "nœud" }),
        ] {
            let envelope = ada.envelope("message.draft", payload.clone(), &header);
            ada.caller.post(&path, envelope).await.refused(400, "invalid_envelope");
        }
        let header = json!({ "conversation_id": chat, "id": "a".repeat(128), "extra": MARK });
        let mut envelope = ada.envelope("message.draft", payload, &header);
        envelope["sig"]["extra"] = MARK.into();
        alice.decides(&ada.caller.post(&path, envelope.clone()).await.ok(), "approved").await.ok();

        let shown = bob.events("message.received").await[0]["sender_envelope"].take();
        for name in ["v", "type", "id", "ts", "nonce", "from", "conversation_id", "payload_sha256"]
        {
            assert_eq!(shown[name], envelope[name], "{name}");
        }
        assert_eq!(shown["sig"]["value"], envelope["sig"]["value"]);
        assert!(!all_seen_by(&bob).await.contains(MARK));
    });
}
