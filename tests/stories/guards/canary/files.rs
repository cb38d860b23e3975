//! A file's name and content reach only the recipient of a delivered line.

use super::{Findings, Onlooker, Scene, assert_sealed, sweep::sweep};
use crate::{
    guards::{
        connector,
        errands::{attach, file, upload},
    },
    kit::*,
};

fn marked(name: &str) -> Value {
    file(&format!("canary-{name}-name.txt"), &format!("canary-{name}-content"))
}

/// Drafts a marked file for Bob in each way, where a line without one would leave by itself.
/// Returns the answer to the draft with the mark `sent`.
async fn mark_files(world: &World, scene: &Scene) -> Value {
    let (alice, [bob, ..]) = (&scene.alice, scene.people());
    let room = Room::named(alice, &[bob]).await;
    let signer = world.signer(alice, "alice.signer").await;
    for relationship in [&scene.relationship, &signer.befriends(alice, bob).await] {
        alice.auto_approves(relationship).await;
    }
    let (chat, signers_chat) = (alice.says(bob, "Lunch?").await.ok(), signer.opens_chat(bob).await);
    assert_eq!(chat["message"]["status"], "delivered");
    let before = scene.bobs_records().await;

    upload(alice, marked("spare")).await;
    let signed = signer.caller.post("/v1/attachments", marked("signed")).await.ok();
    let line = json!({ "text": "Signed", "attachments": [signed["attachment"]] });
    signer.drafts(&signers_chat, line).await.ok();

    let link =
        alice.assistant.tool("upload_attachment", json!({ "name": "canary-linked-name.txt" }));
    let link = link.await.ok();
    let put = world.anyone.request("PUT", path_of(&link["upload_url"]));
    let linked = Caller::send(put.body("canary-linked-content")).await.ok();
    let line = json!({ "conversation_id": chat["conversation_id"], "text": "Linked", "attachments": [linked["attachment"]] });
    alice.assistant.tool("send_message", line).await.ok();

    let host = connector(alice, json!({ "attest_typed_by_owner": true })).await;
    for (name, mut line) in
        [("typed", json!({ "typed_by_owner": true })), ("room", json!({ "room_id": room.id }))]
    {
        line["attachments"] = json!([upload(alice, marked(name)).await]);
        (line["to"], line["text"]) = (json!(bob.handle), json!(name));
        host.tool("send_as_member", line).await.ok();
    }
    let sent = attach(alice, bob, &upload(alice, marked("sent")).await).await;
    assert_eq!(alice.cards().await.each("/hold_reason"), ["attachment"; 5]);
    assert_eq!(scene.bobs_records().await, before);
    sent
}

/// The path of an upload or download link.
fn path_of(link: &Value) -> &str {
    &link.str()[link.str().find("/v1/").unwrap()..]
}

#[test]
fn no_file_is_found_until_its_line_is_approved_and_then_only_by_its_recipient() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        let sent = mark_files(world, &scene).await;
        assert_eq!(scene.sweep(world).await, Findings::new());

        scene.alice.decides(&sent, "approved").await.ok();
        assert_eq!(sweep(world, &scene.alice, &scene.others[1..]).await, Findings::new());
        let findings = scene.sweep(world).await;
        assert!(findings.keys().eq(["sent-content", "sent-name"]), "{findings:#?}");
        for place in ["login /v1/attachments/", "Bot /v1/attachments/", "connector get_attachment"]
        {
            let is_there = findings["sent-content"].iter().any(|found| found.starts_with(place));
            assert!(is_there, "the sweep is blind at {place}");
        }
        assert_sealed(world, &["-content"]);
    });
}

#[test]
fn no_file_is_found_after_its_line_is_rejected_and_it_has_expired() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        mark_files(world, &scene).await;
        for card in scene.alice.cards().await.list() {
            scene.alice.decides(card, "rejected").await.ok();
        }
        assert_eq!(scene.sweep(world).await, Findings::new());

        world.clock.advance(DAY * 8);
        assert_eq!(scene.sweep(world).await, Findings::new());
        assert_eq!(scene.alice.audited("attachment.expired").await.list().len(), 6);
    });
}

#[test]
fn no_file_is_found_after_it_has_expired_with_its_card_undecided() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        mark_files(world, &scene).await;
        world.clock.advance(DAY * 8);
        assert_eq!(scene.sweep(world).await, Findings::new());
        assert_eq!(scene.alice.audited("attachment.expired").await.list().len(), 6);
    });
}

#[test]
fn a_file_that_was_refused_to_one_friend_and_sent_to_another_reaches_only_the_second() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        let (alice, [bob, carol, _]) = (&scene.alice, scene.people());
        alice.joins(&carol.invite().await).await;
        let reference = upload(alice, marked("moved")).await;
        for (friend, decision) in [(bob, "rejected"), (carol, "approved")] {
            alice.decides(&attach(alice, friend, &reference).await, decision).await.ok();
        }
        assert_eq!(sweep(world, alice, &scene.others[..1]).await, Findings::new());
        let findings = sweep(world, alice, &scene.others[1..2]).await;
        assert!(findings.keys().eq(["moved-content", "moved-name"]), "{findings:#?}");
    });
}

#[test]
fn a_file_is_not_found_by_a_sibling_of_its_sender_or_of_its_recipient() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        let (alice, [bob, ..]) = (&scene.alice, scene.people());
        let mut siblings = Vec::new();
        for (owner, handle) in [(alice, "alice.second"), (bob, "bob.second")] {
            let bot = world.signer(owner, handle).await.id;
            siblings.push(Onlooker::narrow(Person { bot, ..owner.clone() }).await);
        }
        let sent = mark_files(world, &scene).await;
        alice.decides(&sent, "approved").await.ok();
        assert_eq!(sweep(world, alice, &siblings).await, Findings::new());
    });
}

#[test]
fn the_link_to_a_file_on_a_card_ends_with_the_card() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        for decision in ["rejected", "approved"] {
            let reference = upload(&alice, marked("shown")).await;
            let held = attach(&alice, &bob, &reference).await;
            let read = json!({ "attachment_id": reference["id"] });
            let read = alice.assistant.tool("get_attachment", read).await.ok();
            let path = path_of(&read["download_url"]);
            let shown = world.anyone.request("GET", path).send().await.unwrap();
            assert_eq!(shown.text().await.unwrap(), "canary-shown-content");

            alice.decides(&held, decision).await.ok();
            world.anyone.get(path).await.refused(404, "attachment_not_found");
        }
    });
}
