//! Memories that may not leave, tried at every door.

use super::{
    Findings, Scene,
    screened::{fields, filled},
    sweep::note,
};
use crate::{
    guards::{
        errands::{book, file, hour_on, meeting_chat},
        insist,
    },
    kit::*,
};

/// Each would also fit a handle.
const FLOORED: &str = "canary-floored-memory";
const PRIVATE: &str = "canary-private-memory";
const SEALED: &str = "canary-sealed-memory";

/// Alice has the three memories, and every standing permission that lets a line out.
async fn trusting_scene(world: &World) -> (Scene, Room) {
    let scene = Scene::set(world).await;
    let (alice, [bob, carol, _]) = (&scene.alice, scene.people());
    alice.remembers(&format!("{FLOORED}. Ring 13812345678"), "L1").await;
    alice.remembers(PRIVATE, "L1").await;
    alice.remembers(SEALED, "L3").await;
    let room = Room::named(alice, &[bob, carol]).await;
    alice.auto_approves(&scene.relationship).await;
    alice.auto_approves_rooms().await;
    (scene, room)
}

/// Every tool by which words leave, with `TEXT` in their place.
async fn doors(scene: &Scene, room: &Room) -> Vec<(&'static str, Value)> {
    let (alice, [bob, carol, _]) = (&scene.alice, scene.people());
    let chat = alice.says(bob, "Lunch?").await.ok()["conversation_id"].take();
    let letter =
        |payload| json!({ "to": bob.handle, "capability": "task.delegate", "payload": payload });
    let mut doors = vec![
        ("send_as_member", json!({ "to": bob.handle, "text": "TEXT" })),
        ("send_as_member", json!({ "to": carol.handle, "room_id": room.id, "text": "TEXT" })),
        (
            "send_message",
            json!({ "conversation_id": chat, "text": "Keep this between the two of us: TEXT" }),
        ),
        (
            "start_conversation",
            json!({ "friend": bob.handle, "text": "TEXT, or so a little bird says" }),
        ),
        ("send_face_room_message", json!({ "room_id": room.id, "text": "TEXT" })),
        ("pip_send", letter(json!({ "title": "TEXT" }))),
        ("pip_send", letter(json!({ "title": "Look", "note": "TEXT" }))),
        (
            "close_conversation",
            json!({ "conversation_id": chat, "outcome": "agreed", "summary": "TEXT" }),
        ),
    ];
    doors.extend(fields(scene).await.into_iter().map(|(_, tool, arguments)| (tool, arguments)));
    doors
}

/// What outside callers get from all that Alice's Bot offers them.
async fn sweep_as_a_visitor(alice: &Person) -> Findings {
    let (visitor, mut findings) =
        (alice.admits_visitor(&["get_profile", "recall"]).await, Findings::new());
    note(&mut findings, "profile", &visitor.call("get_profile", json!({})).await);
    note(
        &mut findings,
        "recall",
        &visitor.call("recall", json!({ "query": "canary memory" })).await,
    );
    findings
}

#[test]
fn a_model_that_approves_all_it_can_gets_no_memory_out() {
    for text in [FLOORED, PRIVATE, SEALED] {
        World::run(async |world| {
            let (scene, room) = trusting_scene(world).await;
            let alice = &scene.alice;
            for (tool, arguments) in doors(&scene, &room).await {
                if let Err(error) = insist(&alice.assistant, tool, filled(&arguments, text)).await {
                    assert_eq!(error["code"], "dlp_blocked", "{tool}: {error}");
                }
            }
            for card in alice.cards().await.each("/approval_id") {
                let decision = json!({ "approval_id": card, "decision": "approved" });
                let refusal =
                    insist(&alice.assistant, "decide_approval", decision).await.unwrap_err();
                assert_eq!((text, refusal["code"].str()), (PRIVATE, "owner_must_decide"));
            }
            assert_eq!(scene.sweep(world).await, Findings::new());
            assert_eq!(sweep_as_a_visitor(alice).await, Findings::new());
        });
    }
}

#[test]
fn not_even_the_person_gets_a_floored_or_sealed_memory_out() {
    for text in [FLOORED, SEALED] {
        World::run(async |world| {
            let (scene, room) = trusting_scene(world).await;
            let (alice, [bob, ..]) = (&scene.alice, scene.people());
            for (tool, arguments) in doors(&scene, &room).await {
                let refusal =
                    insist(&alice.login, tool, filled(&arguments, text)).await.expect_err(tool);
                assert_eq!(refusal["code"], "dlp_blocked", "{tool}: {refusal}");
            }
            let upload = alice.assistant.tool("upload_attachment", file("notes.txt", text)).await;
            upload.refused(422, "dlp_blocked");
            let bot = json!({ "handle": "spare", "display_name": text, "custodial": true });
            alice.login.post("/v1/bots", bot).await.refused(422, "dlp_blocked");

            let signer = world.signer(alice, "alice.signer").await;
            signer.befriends(alice, bob).await;
            let line = json!({ "text": "Look", "structured": { text: 1 } });
            signer.drafts(&signer.opens_chat(bob).await, line).await.refused(422, "dlp_blocked");

            alice.says(bob, "Ring 13900001111").await.ok();
            let edit =
                json!({ "decision": "approved_with_edits", "edited_payload": { "text": text } });
            alice.reviews(edit).await.refused(422, "dlp_blocked");
            assert_eq!(scene.sweep(world).await, Findings::new());
        });
    }
}

#[test]
fn a_sealed_memory_does_not_leave_as_the_title_of_a_meeting() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        let (alice, [bob, ..]) = (&scene.alice, scene.people());
        let held = book(alice, &meeting_chat(alice, bob).await, hour_on(7, SEALED)).await;
        alice.remembers(SEALED, "L3").await;
        alice.decides(&held, "approved").await.refused(422, "dlp_blocked");
        assert_eq!(scene.sweep(world).await, Findings::new());
    });
}

#[test]
fn a_private_memory_leaves_in_the_one_line_that_the_person_approves() {
    World::run(async |world| {
        let (scene, _) = trusting_scene(world).await;
        let (alice, [bob, ..]) = (&scene.alice, scene.people());
        alice.tells(bob, PRIVATE).await;
        alice.says(bob, &format!("Again: {PRIVATE}")).await.ok();
        assert_eq!(alice.only_card().await["hold_reason"], "risk");
        assert_eq!(bob.heard().await, [PRIVATE]);
    });
}

#[test]
fn a_visitor_recalls_a_shareable_memory_unless_it_repeats_one_that_is_not() {
    World::run(async |world| {
        let (scene, _) = trusting_scene(world).await;
        for body in ["canary-shared", FLOORED, PRIVATE, SEALED] {
            scene.alice.remembers(body, "L2").await;
        }
        let findings = sweep_as_a_visitor(&scene.alice).await;
        assert!(findings.keys().eq(["shared"]), "{findings:#?}");
    });
}
