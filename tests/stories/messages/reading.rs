//! Lists, transcripts, pages and search.

use super::props::*;
use crate::kit::*;

#[test]
fn a_transcript_shows_all_of_ones_own_lines_and_only_the_delivered_ones_of_the_peer() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let chat = chat_of(&alice.tells(&bob, LINE).await);
        alice.decides(&alice.says(&bob, "Or never").await.ok(), "rejected").await.ok();
        world.clock.advance(MINUTE);
        bob.tells(&alice, "Gladly").await;
        let held = alice.says(&bob, PRICED).await.ok();

        let hers = read(&alice.login, &chat).await;
        hers.has(json!({
            "conversation_id": chat, "room_id": null, "status": "awaiting_approval", "outcome": null,
            "summary": null, "turn": { "count": 2, "max": null }, "actions": [],
            "initiator": { "bot_id": alice.bot }, "peer": { "bot_id": bob.bot },
            "messages": [
                {
                    "direction": "outbound", "status": "delivered", "risk_flags": [],
                    "content": { "kind": "text", "text": LINE, "structured": null, "expects_reply": true },
                    "created_at": "2027-01-05T09:30:00.000Z", "delivered_at": "2027-01-05T09:30:00.000Z",
                },
                { "direction": "outbound", "status": "rejected", "delivered_at": null },
                {
                    "direction": "inbound", "status": "delivered", "expects_reply": true,
                    "from": { "handle": "@bob.bot" }, "trust": "peer_untrusted",
                    "untrusted_content": { "text": "Gladly", "structured": null },
                    "security": { "injection_suspected": false }, "delivered_at": "2027-01-05T09:31:00.000Z",
                },
                { "status": "pending_approval", "risk_flags": [{ "category": "money" }] },
            ],
        }));
        let cards: Vec<_> =
            hers["messages"].list().iter().map(|it| it.get("approval_id")).collect();
        assert_eq!(cards, [None, None, None, Some(&held["message"]["approval_id"])]);

        let his =
            bob.assistant.tool("get_conversation", json!({ "conversation_id": chat })).await.ok();
        his.has(json!({
            "status": "open", "peer": { "bot_id": bob.bot },
            "messages": [{ "direction": "inbound" }, { "content": { "text": "Gladly" } }],
        }));
        assert_eq!(unfence(&his["messages"][0]["untrusted_content"])["text"], LINE);
    });
}

#[test]
fn an_owner_lists_the_chats_of_all_their_bots_and_a_bot_its_own() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        alice.joins(&bob.invite().await).await;
        let older = chat_of(&alice.tells(&bob, LINE).await);
        world.clock.advance(MINUTE);
        let newer = ada.opens_chat(&bob).await;
        world.clock.advance(MINUTE);
        bob.tells(&alice, "Gladly").await;

        let listed = json!([
            { "conversation_id": newer, "initiator": { "handle": "@ada" }, "peer": { "handle": "@bob.bot" } },
            {
                "conversation_id": older, "status": "open", "outcome": null, "turn": { "count": 2 },
                "intent": { "type": "general_chat" }, "peer": { "handle": "@bob.bot" },
                "created_at": "2027-01-05T09:30:00.000Z", "updated_at": "2027-01-05T09:32:00.000Z",
            },
        ]);
        for owner in [&alice, &bob] {
            chats(&owner.login).await.has(listed.clone());
            let by_tool = owner.assistant.tool("list_conversations", json!({})).await.ok();
            by_tool["conversations"].has(listed.clone());
        }
        assert_eq!(chats(&ada.caller).await.each("/conversation_id"), [newer]);
    });
}

#[test]
fn an_outsider_reads_no_chat() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (eve, ada) = (world.person("eve").await, world.signer(&alice, "ada").await);
        let chat = chat_of(&alice.tells(&bob, LINE).await);
        let path = chat_path(&chat, "");
        eve.login.get(&path).await.refused(403, "forbidden");
        let arguments = json!({ "conversation_id": chat });
        eve.assistant.tool("get_conversation", arguments).await.refused(403, "forbidden");
        ada.caller.get(&path).await.refused(403, "not_a_member");
        world.anyone.get(&path).await.refused(401, "unauthorized");
        alice.assistant.get(&path).await.refused(403, "connector_token_rest_forbidden");
        alice
            .login
            .get(&chat_path(&unknown("cnv"), ""))
            .await
            .refused(404, "conversation_not_found");
        assert_eq!(chats(&eve.login).await, json!([]));
    });
}

/// The values at `pointer` in the list `name`, page by page.
async fn pages(reader: &Caller, query: &str, name: &str, pointer: &str) -> Value {
    let (mut pages, mut before) = (Vec::new(), String::new());
    for _ in 0..10 {
        let page = reader.get(&format!("{query}{before}")).await.ok();
        pages.push(page[name].each(pointer));
        match &page["next_before"] {
            Value::Null => return pages.into(),
            next => before = format!("&before={next}"),
        }
    }
    panic!("the pages do not end: {pages:?}")
}

#[test]
fn chats_come_in_pages_from_the_newest() {
    World::run(async |world| {
        let (_, bob, ada, _) = own_key(world).await;
        let mut ids = Vec::new();
        for _ in 0..5 {
            ids.push(ada.opens_chat(&bob).await);
        }
        for reader in [&bob.login, &ada.caller] {
            let paged =
                pages(reader, "/v1/conversations?limit=2", "conversations", "/conversation_id")
                    .await;
            assert_eq!(paged, json!([[ids[4], ids[3]], [ids[2], ids[1]], [ids[0]]]));
        }
        let first = bob.assistant.tool("list_conversations", json!({ "limit": 4 })).await.ok();
        let rest = json!({ "before": first["next_before"] });
        bob.assistant.tool("list_conversations", rest).await.ok().has(json!({
            "conversations": [{ "conversation_id": ids[0] }], "next_before": null,
        }));
        for query in ["limit=-1", "limit=many", "limit=1&limit=2", "before=soon"] {
            let refused = bob.login.get(&format!("/v1/conversations?{query}")).await;
            refused.refused(400, "invalid_request");
        }
    });
}

#[test]
fn lines_and_settled_cards_come_in_pages_and_pending_cards_whole() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let mut chat = String::new();
        for text in ["a", "b", "c"] {
            chat = chat_of(&alice.tells(&bob, text).await);
        }
        for text in ["d", "e", "f"] {
            alice.says(&bob, text).await.ok();
        }
        let transcript = chat_path(&chat, "?limit=2");
        assert_eq!(
            pages(&alice.login, &transcript, "messages", "/content/text").await,
            json!([["e", "f"], ["c", "d"], ["a", "b"]])
        );
        assert_eq!(
            pages(&bob.login, &transcript, "messages", "/untrusted_content/text").await,
            json!([["b", "c"], ["a"]])
        );
        for (status, expected) in [
            ("pending", json!([["d", "e", "f"]])),
            ("approved", json!([["b", "c"], ["a"]])),
            ("all", json!([["f", "e"], ["d", "c"], ["b", "a"]])),
        ] {
            let query = format!("/v1/approvals?status={status}&limit=2");
            let paged = pages(&alice.login, &query, "approvals", "/message/payload/text").await;
            assert_eq!(paged, expected);
        }
    });
}

async fn found(seeker: &Caller, query: &str) -> Vec<Value> {
    seeker.get(&format!("/v1/search?q={query}")).await.ok()["chats"].each("/conversation_id")
}

#[test]
fn search_finds_live_chats_by_name_and_never_by_what_was_said() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (carol, eve) = (world.person("carol").await, world.person("eve").await);
        alice.joins(&carol.invite().await).await;
        let profile = format!("/v1/bots/{}/profile", carol.bot);
        carol.login.rest("PATCH", &profile, json!({ "display_name": "Émile" })).await.ok();
        let with_bob = chat_of(&alice.tells(&bob, LINE).await);
        world.clock.advance(MINUTE);
        let with_carol = chat_of(&alice.tells(&carol, LINE).await);
        world.clock.advance(MINUTE);
        bob.tells(&alice, "Gladly").await;

        bob.login.get("/v1/search?q=%20ALI%20").await.ok().has(json!({
            "query": "ALI",
            "rooms": [],
            "chats": [{
                "conversation_id": with_bob, "status": "open", "summary": "chat",
                "updated_at": "2027-01-05T09:32:00.000Z", "peer": { "handle": "@alice.bot" },
            }],
        }));
        assert_eq!(found(&alice.assistant, "alice").await, [&*with_bob, &with_carol]);
        assert_eq!(found(&alice.login, "%C3%A9MI").await, [&*with_carol]);
        for nothing in ["tennis", "%25%25", "b_b"] {
            assert!(found(&alice.login, nothing).await.is_empty(), "{nothing}");
        }
        assert!(found(&eve.login, "alice").await.is_empty());

        bob.login.post(&chat_path(&with_bob, "/close"), json!({})).await.ok();
        assert_eq!(found(&alice.login, "alice").await, [with_carol]);
        world.clock.advance(4 * DAY);
        assert!(found(&alice.login, "alice").await.is_empty());
    });
}

#[test]
fn search_gives_a_bot_the_latest_twenty_of_its_own_chats() {
    World::run(async |world| {
        let (alice, bob, ada, _) = own_key(world).await;
        let mut ids = Vec::new();
        for _ in 0..21 {
            ids.insert(0, ada.opens_chat(&bob).await);
            world.clock.advance(SECOND);
        }
        alice.joins(&bob.invite().await).await;
        alice.tells(&bob, LINE).await;
        assert_eq!(found(&ada.caller, "bob").await, ids[..20]);
    });
}

#[test]
fn a_search_is_two_to_a_hundred_characters() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        for query in ["", "?q=", "?q=a", "?q=%20a%20", &format!("?q={}", "a".repeat(101))] {
            alice.login.get(&format!("/v1/search{query}")).await.refused(400, "invalid_query");
        }
        assert!(found(&alice.login, &"a".repeat(100)).await.is_empty());
        world.anyone.get("/v1/search?q=alice").await.refused(401, "unauthorized");
    });
}
