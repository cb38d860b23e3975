//! Fields that wait for the owner, or that never leave.

use super::{Findings, Scene};
use crate::{guards::insist, kit::*};

/// Has a Bot token put a mark in all that it can write. Returns the answer to one draft.
async fn mark_as_a_bot(world: &World, scene: &Scene) -> Value {
    let [bob, carol, dave] = scene.people();
    let signer = world.signer(&scene.alice, "alice.signer").await;
    let relationship = signer.befriends(&scene.alice, bob).await;
    let post = async |name: &str, path: &str, kind: &str, mut payload: Value| {
        let header = json!({
            "id": format!("canary-{name}-id"),
            "nonce": format!("canary-{name}-nonce"),
            "unknown": format!("canary-{name}-header"),
        });
        payload["unknown"] = format!("canary-{name}-payload").into();
        signer.caller.post(path, signer.envelope(kind, payload, &header)).await
    };

    let request = json!({ "target_bot_id": carol.bot, "message": "canary-request" });
    post("request", "/v1/relationships", "relationship.request", request).await.ok();
    let invite = json!({ "message": "canary-invite" });
    post("invite", "/v1/invites", "invite.create", invite).await.ok();
    let path = format!("/v1/invites/{}/join", dave.invite().await);
    post("join", &path, "invite.join", json!({ "message": "canary-join" })).await.ok();
    let wish = json!({
        "relationship_id": relationship, "capability": "calendar.freebusy.read",
        "reason": "canary-reason", "scope": { "window_days": 7, "canary-scope-key": "canary-scope" },
    });
    post("wish", "/v1/grant-requests", "grant.request", wish).await.ok();

    let open = async |name: &str, kind: &str| {
        let intent = json!({
            "type": kind,
            "summary": format!("canary-{name}-summary"),
            "params": { "topic": format!("canary-{name}-params") },
            "success_criteria": format!("canary-{name}-criteria"),
            "allowed_capabilities": ["chat.public", format!("canary-{name}-capability")],
        });
        let payload = json!({ "peer_bot_id": bob.bot, "intent": intent });
        post(name, "/v1/conversations", "conversation.create", payload).await
    };
    open("odd", "canary-intent-type").await.refused(403, "intent_scope_violation");
    let closed = open("closed", "general_chat").await.ok();
    let path = format!("/v1/conversations/{}/close", closed["conversation_id"].str());
    post("close", &path, "conversation.close", json!({ "summary": "canary-close" })).await.ok();

    let chat = open("chat", "schedule_meeting").await.ok();
    let path = format!("/v1/conversations/{}/messages", chat["conversation_id"].str());
    let secret = json!({ "text": "canary-blocked password: hunter2" });
    post("blocked", &path, "message.draft", secret).await.refused(422, "dlp_blocked");
    post("other", &path, "message.draft", json!({ "text": "canary-other-line" })).await.ok();
    let line = json!({ "text": "canary-line", "kind": "canary-kind", "structured": { "note": "canary-structured" } });
    post("line", &path, "message.draft", line).await.ok()
}

/// Has a plain connector do the same. It confirms nothing but a rejection.
async fn mark_as_a_connector(scene: &Scene) {
    let (alice, [bob, carol, _]) = (&scene.alice, scene.people());
    let under_way = alice.tells(bob, "Lunch?").await["conversation_id"].take();
    let replied = bob.tells(alice, "Gladly").await;
    let opening = json!({ "friend": bob.handle, "text": "canary-opening" });
    let unseen = alice.assistant.tool("start_conversation", opening.clone()).await.ok();
    let unseen = &unseen["conversation"]["conversation_id"];

    let relationship = &scene.relationship;
    let closing =
        |chat| json!({ "conversation_id": chat, "outcome": "agreed", "summary": "canary-closing" });
    for (tool, arguments) in [
        ("send_message", json!({ "conversation_id": under_way, "text": "canary-sent" })),
        ("close_conversation", closing(unseen)),
        ("close_conversation", closing(&under_way)),
        ("start_conversation", opening),
        (
            "send_as_member",
            json!({ "to": bob.handle, "text": "canary-as-member", "mentions": ["canary-mention"], "idempotency_key": "canary-key" }),
        ),
        (
            "request_friend",
            json!({ "from_bot_id": alice.bot, "target_handle": carol.handle, "message": "canary-unconfirmed-request" }),
        ),
        (
            "request_grant",
            json!({ "relationship_id": relationship, "capability": "calendar.book", "reason": "canary-unconfirmed-reason" }),
        ),
        (
            "grant_capability",
            json!({ "relationship_id": relationship, "capability": "calendar.freebusy.read", "scope": { "note": "canary-unconfirmed-scope" } }),
        ),
    ] {
        alice.assistant.tool(tool, arguments).await.ok();
    }
    let report =
        json!({ "message_id": replied["message"]["message_id"], "reason": "canary-report" });
    alice.assistant.tool("report_not_delivered", report).await.refused(400, "invalid_request");

    let held = alice.says(bob, "canary-rejected").await.ok();
    let rejection = json!({ "approval_id": held["message"]["approval_id"], "decision": "rejected", "note_to_bot": "canary-note" });
    insist(&alice.assistant, "decide_approval", rejection).await.unwrap();
}

/// Marks everything, lets `ending` happen, and looks for the marks.
fn nothing_is_found_after(ending: impl AsyncFnOnce(&World, &Scene)) {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        mark_as_a_bot(world, &scene).await;
        mark_as_a_connector(&scene).await;
        ending(world, &scene).await;
        let findings = scene.sweep(world).await;
        assert!(findings.is_empty(), "{findings:#?}");
    });
}

#[test]
fn no_mark_is_found_until_a_line_is_approved_and_then_only_its_own() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        let held = mark_as_a_bot(world, &scene).await;
        mark_as_a_connector(&scene).await;
        assert_eq!(scene.sweep(world).await, Findings::new());

        scene.alice.decides(&held, "approved").await.ok();
        let findings = scene.sweep(world).await;
        let intent = ["chat-criteria", "chat-params", "chat-summary"];
        let line = ["line", "line-id", "line-nonce", "structured"];
        assert!(findings.keys().eq(intent.iter().chain(&line)), "{findings:#?}");
        for place in [
            "login /v1/events",
            "Bot /v1/events",
            "connector list_inbox",
            "host get_conversation",
            "stream",
            "export",
        ] {
            assert!(findings["line"].contains(place), "the sweep is blind at {place}");
        }
    });
}

#[test]
fn no_mark_is_found_after_every_card_is_rejected() {
    nothing_is_found_after(async |_, scene| {
        for card in scene.alice.cards().await.list() {
            scene.alice.decides(card, "rejected").await.ok();
        }
    });
}

#[test]
fn no_mark_is_found_after_every_card_and_chat_has_lapsed() {
    nothing_is_found_after(async |world, scene| {
        world.clock.advance(DAY * 8);
        assert_eq!(scene.alice.cards().await, json!([]));
    });
}

#[test]
fn no_mark_is_found_after_the_bots_are_stopped() {
    nothing_is_found_after(async |_, Scene { alice, .. }| {
        for bot in alice.login.get("/v1/bots").await.ok()["bots"].each("/id") {
            alice.login.post("/v1/emergency-stop", json!({ "bot_id": bot })).await.ok();
        }
    });
}

#[test]
fn no_mark_is_found_by_blocking_the_writer() {
    nothing_is_found_after(async |_, scene| {
        for bot in scene.alice.login.get("/v1/bots").await.ok()["bots"].each("/id") {
            for other in scene.people() {
                other.login.post("/v1/blocks", json!({ "bot_id": bot })).await.ok();
            }
        }
    });
}

#[test]
fn no_mark_is_found_by_asking_to_be_the_writers_friend() {
    nothing_is_found_after(async |_, scene| {
        let [_, carol, dave] = scene.people();
        for other in [carol, dave] {
            let request = json!({ "from_bot_id": other.bot, "target_handle": "alice.signer" });
            // It may be accepted or refused; either way it must show nothing.
            let answer = other.login.post("/v1/relationships", request).await.outcome;
            assert!(!format!("{answer:?}").contains("canary"), "{answer:?}");
        }
    });
}
