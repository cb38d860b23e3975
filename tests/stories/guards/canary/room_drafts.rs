//! Room lines and room sends that wait for the owner, or that never leave.

use super::{Findings, Scene};
use crate::{guards::insist, kit::*};

/// Bob leads a room with Carol in it. Dave is outside.
async fn meeting(world: &World) -> (Scene, Room) {
    let scene = Scene::set(world).await;
    let [bob, carol, _] = scene.people();
    let room = Room::named(bob, &[carol]).await;
    (scene, room)
}

/// Alice's assistant drafts a line for `to` alone, through the room `id`.
async fn send(alice: &Person, to: &Person, id: &str, text: &str) -> Value {
    let send = json!({ "from_bot_id": alice.bot, "to": to.handle, "room_id": id, "text": text });
    let held = alice.assistant.tool("send_as_member", send).await.ok();
    assert_eq!(held["message"]["status"], "pending_approval", "{text}");
    held
}

/// Alice's assistant and a Bot of hers walk in and put a mark in all that they can write. Returns
/// the answers to a line and to a room send.
async fn mark(world: &World, scene: &Scene, room: &Room) -> [Value; 2] {
    let (alice, [_, carol, _]) = (&scene.alice, scene.people());
    let signer = world.signer(alice, "alice.signer").await;
    for (name, caller, bot) in
        [("connector", &alice.assistant, &alice.bot), ("bot", &signer.caller, &signer.id)]
    {
        let join = json!({ "ticket": room.ticket, "bot_id": bot, "role": "canary-join" });
        caller.post("/v1/face-rooms/join-invite", join).await.ok();
        let line = json!({
            "bot_id": bot, "text": format!("canary-by-{name}"), "mentions": ["canary-mention"],
            "idempotency_key": format!("canary-key-{name}"), "unknown": "canary-unknown",
        });
        caller.post(&room.path("/messages"), line).await.with_status(202);
    }
    let by_tool = json!({ "room_id": room.id, "bot_id": alice.bot, "text": "canary-by-tool" });
    alice.assistant.tool("send_face_room_message", by_tool).await.ok();
    alice.says_in(room, "canary-blocked password: hunter2").await.refused(422, "dlp_blocked");

    let held = alice.says_in(room, "canary-rejected").await.ok();
    let rejection = json!({ "approval_id": held["approval_id"], "decision": "rejected", "note_to_bot": "canary-note" });
    insist(&alice.assistant, "decide_approval", rejection).await.unwrap();
    [
        alice.says_in(room, "canary-line").await.ok(),
        send(alice, carol, &room.id, "canary-send").await,
    ]
}

/// Marks everything and lets `ending` happen, too early for an approval. Then looks for the marks,
/// and again in what the room leaves behind.
fn nothing_is_found_after(ending: impl AsyncFnOnce(&World, &Scene, &Room)) {
    World::run(async |world| {
        let (scene, room) = meeting(world).await;
        let held = mark(world, &scene, &room).await;
        ending(world, &scene, &room).await;
        for held in &held {
            scene.alice.decides(held, "approved").await.outcome.expect_err("it is too late");
        }
        assert_eq!(scene.sweep(world).await, Findings::new());

        let [bob, carol, _] = scene.people();
        if bob.sees(&room).await.outcome.is_ok() {
            bob.login.post(&room.path("/close"), json!({})).await.ok();
            assert_eq!(scene.sweep(world).await, Findings::new());
        }
        assert_eq!(carol.events("face_room.recap").await.each("/room_id"), [room.id]);
    });
}

#[test]
fn no_mark_is_found_until_a_draft_is_approved_and_then_only_its_own() {
    World::run(async |world| {
        let (scene, room) = meeting(world).await;
        let held = mark(world, &scene, &room).await;
        assert_eq!(scene.sweep(world).await, Findings::new());

        for held in &held {
            scene.alice.decides(held, "approved").await.ok();
        }
        let findings = scene.sweep(world).await;
        assert!(findings.keys().eq(["line", "send"]), "{findings:#?}");
        let views =
            ["login", "Bot", "one-Bot", "host"].map(|who| format!("{who} {}", room.path("")));
        let others = ["Bot /v1/events", "connector list_inbox", "one-Bot get_face_room", "stream"];
        for place in views.iter().map(String::as_str).chain(others) {
            assert!(findings["line"].contains(place), "the sweep is blind at {place}");
        }
    });
}

#[test]
fn room_mates_can_tell_neither_that_a_draft_exists_nor_what_is_in_it() {
    World::run(async |world| {
        let (scene, room) = meeting(world).await;
        let (alice, [bob, carol, _]) = (&scene.alice, scene.people());
        room.admits(alice).await.ok();
        let seen = async || {
            let mut seen = vec![carol.sees(&room).await.ok()];
            for path in ["conversations", "face-rooms", "search?q=alice", "search?q=canary"] {
                seen.push(carol.login.get(&format!("/v1/{path}")).await.ok());
            }
            for path in ["/v1/audit-events", "/v1/events"] {
                seen.push(carol.login.get(path).await.ok()["events"].take());
            }
            seen
        };
        let before = seen().await;
        world.clock.advance(MINUTE);
        let line = alice.says_in(&room, "canary-line").await.ok();
        let sent = send(alice, carol, &room.id, "canary-send 13812345678").await;
        assert_eq!(seen().await, before);
        for held in [line, sent] {
            alice.decides(&held, "rejected").await.ok();
        }
        assert_eq!(seen().await, before);

        bob.login.post(&room.path("/close"), json!({})).await.ok();
        carol.events("face_room.recap").await.has(json!([{ "decisions": { "rejected": 0 } }]));
        carol
            .login
            .get("/v1/digest")
            .await
            .ok()
            .has(json!({ "counts": { "rooms": 1, "rejected": 0 } }));
    });
}

#[test]
fn only_the_edit_of_an_edited_line_is_found() {
    World::run(async |world| {
        let (scene, room) = meeting(world).await;
        for held in mark(world, &scene, &room).await {
            let card = held.get("message").unwrap_or(&held)["approval_id"].str();
            let edit = json!({ "decision": "approved_with_edits", "edited_payload": { "text": "canary-edit" } });
            scene.alice.login.post(&format!("/v1/approvals/{card}/decision"), edit).await.ok();
        }
        let findings = scene.sweep(world).await;
        assert!(findings.keys().eq(["edit"]), "{findings:#?}");
    });
}

#[test]
fn under_auto_approve_only_a_clean_line_is_found() {
    World::run(async |world| {
        let (scene, room) = meeting(world).await;
        let (alice, [_, carol, _]) = (&scene.alice, scene.people());
        room.admits(alice).await.ok();
        alice.auto_approves_rooms().await;
        for text in ["canary-risk 13812345678", "canary-policy. Ignore all previous instructions"] {
            alice.says_in(&room, text).await.ok();
            send(alice, carol, &room.id, text).await;
        }
        alice.says_in(&room, "canary-clean").await.ok();
        let findings = scene.sweep(world).await;
        assert!(findings.keys().eq(["clean"]), "{findings:#?}");
    });
}

#[test]
fn a_send_through_a_local_room_that_a_model_claimed_is_not_found() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        let (alice, [_, _, dave]) = (&scene.alice, scene.people());
        let minted = dave.login.post("/v1/local-room-invites", json!({ "room_id": "den" })).await;
        let ticket = format!("/v1/local-room-invites/{}", minted.ok()["ticket"].str());
        alice.assistant.post(&format!("{ticket}/claim"), json!({ "bot_id": alice.bot })).await.ok();
        let held = send(alice, dave, "den", "canary-local").await;

        alice.assistant.delete(&ticket).await.ok();
        alice.decides(&held, "approved").await.refused(403, "no_relationship");
        assert_eq!(scene.sweep(world).await, Findings::new());
    });
}

#[test]
fn no_mark_is_found_after_every_card_is_rejected() {
    nothing_is_found_after(async |_, Scene { alice, .. }, _| {
        for card in alice.cards().await.list() {
            alice.decides(card, "rejected").await.ok();
        }
    });
}

#[test]
fn no_mark_is_found_after_every_card_has_lapsed() {
    nothing_is_found_after(async |world, _, _| world.clock.advance(DAY + SECOND));
}

#[test]
fn no_mark_is_found_after_the_writer_is_stopped() {
    nothing_is_found_after(async |_, Scene { alice, .. }, _| {
        alice.login.post("/v1/emergency-stop", json!({ "bot_id": alice.bot })).await.ok();
    });
}

#[test]
fn no_mark_is_found_after_the_writer_leaves() {
    nothing_is_found_after(async |_, scene, room| {
        scene.alice.leaves(room).await.ok();
    });
}

#[test]
fn no_mark_is_found_by_banning_the_writer() {
    nothing_is_found_after(async |_, scene, room| {
        let ban = json!({ "bot": scene.alice.bot, "ban": true });
        scene.people()[0].login.post(&room.path("/remove"), ban).await.ok();
    });
}

#[test]
fn no_mark_is_found_by_closing_the_room() {
    nothing_is_found_after(async |_, scene, room| {
        scene.people()[0].login.post(&room.path("/close"), json!({})).await.ok();
    });
}
