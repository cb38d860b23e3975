//! Whose word counts as the owner's, and for which cards.

use super::props::*;
use crate::kit::*;

const DECIDE: &str = "decide_approval";

fn edited(held: &Value) -> Value {
    with(&verdict(held, "approved_with_edits"), json!({ "edited_payload": { "text": "Golf?" } }))
}

#[test]
fn a_card_and_its_record_say_whose_word_decided_it() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let flybot = host(&alice).await;
        for (caller, text) in [(&alice.login, "a"), (&flybot, "b"), (&alice.assistant, "c")] {
            let held = alice.says(&bob, text).await.ok();
            caller.confirm(DECIDE, verdict(&held, "approved")).await.ok();
        }
        alice.tells(&bob, "d").await;
        let ways = ["login", "host", "confirm_code", "login"];
        assert_eq!(cards_in(&alice, "approved").await.each("/decided_via"), ways);
        let records = alice.audited("approval.decided").await;
        assert_eq!(records.each("/data/decided_via"), ways);
        let by_tool = format!("owner:{}:mcp", alice.owner_id);
        assert_eq!(records.each("/actor")[1..3], [&*by_tool; 2]);
    });
}

#[test]
fn a_login_or_a_host_approves_flagged_lines_and_edits() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        for caller in [&alice.login, &host(&alice).await] {
            for text in [PRICED, BOSSY] {
                let held = alice.says(&bob, text).await.ok();
                caller.confirm(DECIDE, verdict(&held, "approved")).await.ok();
            }
            let held = alice.says(&bob, LINE).await.ok();
            let challenge = caller.tool(DECIDE, edited(&held)).await.ok();
            challenge["summary"].has(json!({ "edited_payload": { "text": "Golf?" } }));
            caller.confirm(DECIDE, edited(&held)).await.ok();
            alice.login.post(&chat_path(&chat_of(&held), "/close"), json!({})).await.ok();
        }
        assert_eq!(bob.heard().await, [PRICED, BOSSY, "Golf?"].repeat(2));
    });
}

#[test]
fn a_plain_connector_is_sent_to_the_console_for_a_flagged_line_or_an_edit_but_may_reject() {
    World::run_with(&[("PUBLIC_BASE_URL", "https://bots.example.com/")], async |world| {
        let (alice, bob, _) = world.friends().await;
        for text in [PRICED, BOSSY, LINE] {
            let held = alice.says(&bob, text).await.ok();
            let arguments = if text == LINE { edited(&held) } else { verdict(&held, "approved") };
            let code =
                alice.login.tool(DECIDE, arguments.clone()).await.ok()["confirm_code"].take();
            for arguments in [with(&arguments, json!({ "confirm_code": code })), arguments] {
                let refused = alice.assistant.tool(DECIDE, arguments).await;
                assert_eq!(
                    refused.refused(403, "owner_must_decide")["approve_url"],
                    format!("https://bots.example.com/ui#/approvals/{}", card_of(&held))
                );
            }
            let rejected = alice.assistant.confirm(DECIDE, verdict(&held, "rejected")).await;
            assert_eq!(rejected.ok()["status"], "rejected");
        }
        assert!(bob.heard().await.is_empty());
    });
}

#[test]
fn a_plain_connector_approves_a_card_that_has_no_hold_reason() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let ada = world.signer(&alice, "ada").await;
        let invite = ada.post("/v1/invites", "invite.create", json!({})).await.ok();
        let cards = alice.cards().await;
        cards.has(json!([{ "kind": "invite", "reasons": ["invite.requires_owner"], "conversation_id": null }]));
        assert_eq!(cards[0].get("hold_reason"), None);
        let decided = alice.assistant.confirm(DECIDE, verdict(&invite, "approved")).await.ok();
        decided.has(json!({ "invite_id": invite["invite_id"], "status": "active" }));
    });
}

#[test]
fn a_connector_can_move_decisions_to_the_console_and_only_a_login_can_move_them_back() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let setting = async || alice.login.get("/v1/me").await.ok()["decisions"].take();
        assert_eq!(setting().await, "chat");
        let held = alice.says(&bob, LINE).await.ok();
        let approval = verdict(&held, "approved");
        let code = alice.assistant.tool(DECIDE, approval.clone()).await.ok()["confirm_code"].take();

        alice.assistant.tool("set_decisions", json!({ "decisions": "console" })).await.ok();
        let early = with(&approval, json!({ "confirm_code": code }));
        let refusal = alice.assistant.tool(DECIDE, early).await.refused(403, "owner_must_decide");
        assert!(refusal["approve_url"].str().ends_with(card_of(&held)), "{refusal:#}");
        for connector in [&alice.assistant, &host(&alice).await] {
            let back = connector.tool("set_decisions", json!({ "decisions": "chat" })).await;
            back.refused(403, "owner_must_decide");
        }
        let set = async |to| alice.login.rest("PATCH", "/v1/me", json!({ "decisions": to })).await;
        set("phone").await.refused(400, "invalid_request");
        assert_eq!(setting().await, "console");

        assert_eq!(set("chat").await.ok()["decisions"], "chat");
        alice.assistant.confirm(DECIDE, approval).await.ok();
    });
}

#[test]
fn with_decisions_in_the_console_a_plain_connector_widens_nothing() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let (carol, dan) = (world.person("carol").await, world.person("dan").await);
        let request = json!({ "from_bot_id": carol.bot, "target_bot_id": alice.bot });
        let asked = carol.login.post("/v1/relationships", request).await.ok();
        let held = alice.says(&bob, LINE).await.ok();
        let chat = looped(&alice, &bob).await;
        alice.login.post(&chat_path(&chat, "/extend"), json!({})).await.ok();
        alice.login.rest("PATCH", "/v1/me", json!({ "decisions": "console" })).await.ok();
        let before = alice.login.get("/v1/audit-events").await.ok();

        let booking = json!({ "relationship_id": friendship, "capability": "calendar.book" });
        for (tool, arguments) in [
            (DECIDE, verdict(&held, "approved")),
            (
                "respond_friend_request",
                json!({ "relationship_id": asked["relationship_id"], "decision": "accept" }),
            ),
            (
                "set_auto_approve",
                json!({ "relationship_id": friendship, "auto_approve_chat": true }),
            ),
            ("set_auto_approve", json!({ "auto_approve_face_rooms": true })),
            ("extend_conversation", json!({ "conversation_id": chat })),
            ("create_invite", json!({})),
            ("join_invite", json!({ "code": dan.invite().await })),
            ("request_friend", json!({ "from_bot_id": alice.bot, "target_handle": dan.handle })),
            ("grant_capability", booking.clone()),
            ("request_grant", booking),
            ("grant_bot_to_friend", json!({ "bot_id": alice.bot, "friend_bot_id": bob.bot })),
            ("update_bot_profile", json!({ "description": "Plays tennis" })),
            ("enable_custody", json!({})),
            (
                "change_password",
                json!({ "current_password": PASSWORD, "new_password": "another long one" }),
            ),
        ] {
            println!("{tool}");
            let refusal =
                alice.assistant.tool(tool, arguments).await.refused(403, "owner_must_decide");
            assert!(refusal["approve_url"].str().contains("/ui"));
        }
        assert_eq!(alice.login.get("/v1/audit-events").await.ok(), before);
    });
}

#[test]
fn with_decisions_in_the_console_a_plain_connector_still_drafts_and_narrows_and_a_host_decides() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let (carol, flybot) = (world.person("carol").await, host(&alice).await);
        let request = json!({ "from_bot_id": carol.bot, "target_bot_id": alice.bot });
        let asked = carol.login.post("/v1/relationships", request).await.ok();
        alice.login.rest("PATCH", "/v1/me", json!({ "decisions": "console" })).await.ok();
        let held = alice.says(&bob, LINE).await.ok();
        flybot.confirm(DECIDE, verdict(&held, "approved")).await.ok();
        assert_eq!(bob.heard().await, [LINE]);

        for (tool, arguments) in [
            (DECIDE, verdict(&alice.says(&bob, "Golf?").await.ok(), "rejected")),
            (
                "respond_friend_request",
                json!({ "relationship_id": asked["relationship_id"], "decision": "decline" }),
            ),
            (
                "set_auto_approve",
                json!({ "relationship_id": friendship, "auto_approve_chat": false }),
            ),
            ("remove_friend", json!({ "relationship_id": friendship })),
        ] {
            alice.assistant.confirm(tool, arguments).await.ok();
        }
        alice.assistant.tool("block", json!({ "bot_id": carol.bot })).await.ok();
        let stopped = alice.assistant.tool("emergency_stop", json!({ "bot_id": alice.bot })).await;
        assert_eq!(stopped.ok()["status"], "frozen");
    });
}

/// The result of `decide_approval` for a 2026-07-28 client with these capabilities.
async fn modern_call(caller: &Caller, capabilities: &Value, params: Value) -> Value {
    let usual = json!({ "name": DECIDE, "_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": capabilities,
        "io.modelcontextprotocol/clientInfo": { "name": "story", "version": "1" },
    } });
    let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": with(&usual, params) });
    let request = caller
        .request("POST", "/mcp")
        .header("MCP-Protocol-Version", "2026-07-28")
        .header("Mcp-Method", "tools/call")
        .header("Mcp-Name", DECIDE);
    Caller::send(request.json(&call)).await.ok()["result"].take()
}

#[test]
fn a_client_that_can_open_links_is_handed_the_cards_page_and_its_word_approves_nothing() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let held = alice.says(&bob, PRICED).await.ok();
        let (call, opens_links) = (
            json!({ "arguments": verdict(&held, "approved") }),
            json!({ "elicitation": { "url": {} } }),
        );
        let refused = alice.assistant.tool(DECIDE, call["arguments"].clone()).await;
        let page = refused.refused(403, "owner_must_decide")["approve_url"].take();

        let result = modern_call(&alice.assistant, &opens_links, call.clone()).await;
        assert_eq!(result["resultType"], "input_required");
        let requests: Vec<_> = result["inputRequests"].as_object().unwrap().iter().collect();
        let [(name, request)] = requests[..] else { panic!("not one request: {result:#}") };
        request.has(
            json!({ "method": "elicitation/create", "params": { "mode": "url", "url": page } }),
        );

        for action in ["accept", "decline", "cancel"] {
            let mut retry =
                with(&call, json!({ "inputResponses": { name: { "action": action } } }));
            if let Some(state) = result.get("requestState") {
                retry["requestState"] = state.clone();
            }
            let answer = modern_call(&alice.assistant, &opens_links, retry).await;
            assert!(action == "accept" || answer["resultType"] == "complete", "{answer:#}");
        }
        assert_eq!(alice.cards().await.list().len(), 1);
        assert!(bob.heard().await.is_empty());
    });
}

#[test]
fn a_link_is_elicited_only_from_a_client_that_declared_it_and_only_when_it_is_needed() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let flagged = verdict(&alice.says(&bob, PRICED).await.ok(), "approved");
        let clean = verdict(&alice.says(&bob, LINE).await.ok(), "approved");
        for (capabilities, arguments, expected) in [
            (json!({}), &flagged, "owner_must_decide"),
            (json!({ "elicitation": {} }), &flagged, "owner_must_decide"),
            (json!({ "elicitation": { "form": {} } }), &flagged, "owner_must_decide"),
            (json!({ "elicitation": { "url": {} } }), &clean, "confirmation_required"),
        ] {
            let call = json!({ "arguments": arguments });
            let result = modern_call(&alice.assistant, &capabilities, call).await;
            assert_eq!(result["resultType"], "complete");
            assert!(result["content"][0]["text"].str().contains(expected), "{result:#}");
        }
    });
}
