//! Cards, addresses and errors.

use super::with;
use crate::kit::*;

#[test]
fn a_strangers_bot_looks_like_no_bot_at_all() {
    World::run(async |world| {
        let (alice, stranger) = (world.person("alice").await, world.person("carol").await);
        for (method, params) in [
            ("SendMessage", message("Hi")),
            ("ListTasks", json!({})),
            ("GetExtendedAgentCard", json!({})),
        ] {
            let refusal = async |bot: &str| {
                alice.assistant.a2a(bot, method, params.clone()).await.refused(404, "bot_not_found")
            };
            let unknown = refusal("nobody").await;
            assert_eq!(unknown["rpc"], -32001);
            assert_eq!(
                [refusal(&stranger.bot).await, refusal(&stranger.handle).await],
                [unknown.clone(), unknown]
            );
        }
        let card = async |bot: &str| {
            let path = format!("/v1/bots/{bot}/a2a/.well-known/agent-card.json");
            world.anyone.get(&path).await.ok().to_string().replace(bot, "")
        };
        assert_eq!(card(&stranger.bot).await, card("nobody").await);
    });
}

#[test]
fn only_the_extended_card_names_friends_and_every_card_is_one_that_a2a_defines() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let public = world.anyone.get("/.well-known/agent-card.json").await.ok();
        let all = alice.assistant.a2a("", "GetExtendedAgentCard", Value::Null).await.ok();
        let bobs = alice
            .assistant
            .a2a(&bob.handle.to_uppercase(), "GetExtendedAgentCard", json!({}))
            .await
            .ok();
        assert_eq!(public["skills"].each("/id"), ["chat"]);
        assert_eq!(all["skills"].each("/id"), ["chat", &bob.bot]);
        let own = format!("/v1/bots/{}/a2a", bob.bot);
        for (card, path) in [(public, "/a2a"), (all, "/a2a"), (bobs, &own)] {
            let card: ::a2a::AgentCard = serde_json::from_value(card).unwrap();
            assert_eq!(card.supported_interfaces[0].url, format!("{}{path}", world.server().url()));
        }
    });
}

#[test]
fn each_bad_call_has_its_number_and_drafts_nothing() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let hi = |name, value| with(message("Hi"), name, &value);
        for (method, params, number) in [
            ("message/send", json!({}), -32601),
            ("SendStreamingMessage", message("Hi"), -32004),
            ("SubscribeToTask", json!({ "id": "x" }), -32004),
            ("GetTaskPushNotificationConfig", json!({}), -32003),
            ("GetTask", json!({ "id": "x" }), -32001),
            ("GetTask", json!([]), -32602),
            ("GetTask", json!({ "id": "x", "tenant": "another" }), -32602),
            ("ListTasks", json!({ "pageSize": 101 }), -32602),
            ("ListTasks", json!({ "pageToken": "x" }), -32602),
            ("ListTasks", json!({ "historyLength": -1 }), -32602),
            ("SendMessage", json!({}), -32602),
            ("SendMessage", hi("parts", json!([])), -32602),
            ("SendMessage", hi("parts", json!([{ "text": "x".repeat(4_001) }])), -32602),
            ("SendMessage", hi("parts", json!([{ "raw": "AAAA" }])), -32005),
            ("SendMessage", hi("role", json!("ROLE_AGENT")), -32602),
            ("SendMessage", hi("contextId", json!("made up")), -32602),
            ("SendMessage", hi("taskId", json!("made up")), -32001),
            ("SendMessage", message("My password: hunter2"), -32602),
        ] {
            let refusal =
                alice.assistant.a2a(&bob.bot, method, params.clone()).await.outcome.unwrap_err();
            assert_eq!(refusal["rpc"], number, "{method} {params}: {refusal}");
        }
        alice.assistant.a2a("", "SendMessage", message("Hi")).await.refused(200, "invalid_request");
        let call = r#"{"jsonrpc":"2.0","id":1,"method":"ListTasks"}"#;
        for (version, body, number) in [
            ("", call, json!(-32009)),
            ("1.1", call, json!(-32009)),
            ("1.0.1", call, Value::Null),
            ("1.0", "{", json!(-32700)),
            ("1.0", "[]", json!(-32600)),
        ] {
            let request =
                alice.assistant.request("POST", "/a2a").header("a2a-version", version).body(body);
            assert_eq!(
                Caller::send(request).await.ok()["error"]["code"],
                number,
                "{version} {body}"
            );
        }
        assert_eq!(alice.cards().await, json!([]));
    });
}

#[test]
fn the_pace_of_lines_holds_here_too() {
    World::run_with(&[("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "1")], async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.sends(&bob, message("Tennis?")).await;
        let refused = alice.assistant.a2a(&bob.bot, "SendMessage", message("Golf?")).await;
        assert_eq!(refused.retry_after.as_deref(), Some("60"));
        refused.refused(429, "rate_limited");
    });
}
