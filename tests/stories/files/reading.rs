//! Who may read a file.

use super::scene::*;
use crate::kit::*;

#[test]
fn the_recipients_owner_reads_it_and_both_owners_see_each_read() {
    World::run(async |world| {
        let (alice, bob, file) = delivered(world).await;
        let line = bob.events("message.received").await[0].take();
        let read = bob.login.get(&path_of(&file)).await.with_status(200);
        let expected = json!({
            "attachment": file, "message_id": line["message_id"], "from": { "bot_id": alice.bot, "handle": alice.handle },
            "trust": "peer_untrusted", "content_base64": upload_of("", NOTES)["content_base64"],
        });
        read.has(expected);
        assert_eq!(read.get("download_url"), None);

        reads(&bob.login, &file).await;
        let record = json!({
            "actor": "platform", "subject": file["id"],
            "data": { "message_id": line["message_id"], "sha256": file["sha256"] },
        });
        for owner in [&alice, &bob] {
            owner.audited("attachment.downloaded").await.has(json!([record, record]));
        }
        assert_eq!(bob.audited("attachment.uploaded").await, json!([]));
    });
}

#[test]
fn to_everyone_else_it_is_as_a_file_that_never_was() {
    World::run(async |world| {
        let (alice, bob, file) = delivered(world).await;
        let (cy, sibling) = (world.person("cy").await, world.signer(&bob, "ben").await);
        let never = cannot_find(&bob.login, &json!({ "id": UNKNOWN_FILE })).await;
        assert_eq!(cannot_find(&bob.login, &json!({ "id": "nonsense" })).await, never);
        for outsider in [&alice.login, &cy.login, &sibling.caller] {
            assert_eq!(cannot_find(outsider, &file).await, never);
        }
        let for_sibling = connector(&bob, json!({ "bot_id": sibling.id })).await;
        for outsider in [&alice.assistant, &cy.assistant, &for_sibling] {
            outsider
                .tool("get_attachment", naming(&file))
                .await
                .refused(404, "attachment_not_found");
        }
        assert_eq!(alice.audited("attachment.downloaded").await, json!([]));
    });
}

#[test]
fn a_bot_id_must_be_the_recipients_and_without_one_any_own_bot_will_do() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let ben = world.signer(&bob, "ben").await;
        let as_ben = Person { bot: ben.id.clone(), handle: ben.id.clone(), ..bob.clone() };
        alice.joins(&as_ben.invite().await).await;
        let file = notes_of(&alice).await;
        delivers(&alice, &as_ben, &file).await;

        assert_eq!(reads(&ben.caller, &file).await, NOTES);
        assert_eq!(content(&bob.assistant.tool("get_attachment", naming(&file)).await.ok()), NOTES);
        let read_as = async |bot| bob.login.get(&format!("{}?bot_id={bot}", path_of(&file))).await;
        read_as(&*ben.id).await.with_status(200);
        for other in [&*bob.bot, &alice.bot, "bot_00000000000000000000000000", "nonsense"] {
            read_as(other).await.refused(404, "attachment_not_found");
        }
    });
}

#[test]
fn the_uploaders_side_reads_it_only_while_its_card_waits_and_the_peer_sees_no_trace() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let (ada, eve) = (world.signer(&alice, "ada").await, world.signer(&alice, "eve").await);
        ada.befriends(&alice, &bob).await;
        let chat = ada.opens_chat(&bob).await;
        let file =
            ada.caller.post(UPLOADS, upload_of("a.txt", NOTES)).await.ok()["attachment"].take();
        cannot_find(&alice.login, &file).await;

        let held = ada.drafts(&chat, json!({ "text": "Here", "attachments": [file] })).await.ok();
        assert_eq!(reads(&alice.login, &file).await, NOTES);
        assert_eq!(reads(&ada.caller, &file).await, NOTES);
        cannot_find(&eve.caller, &file).await;
        cannot_find(&bob.login, &file).await;

        alice.decides(&held, "rejected").await.ok();
        for reader in [&alice.login, &ada.caller, &bob.login] {
            cannot_find(reader, &file).await;
        }
        for path in ["/v1/audit-events", "/v1/events", &format!("/v1/conversations/{chat}")] {
            assert!(
                !bob.login.get(path).await.ok().to_string().contains(file["id"].str()),
                "{path}"
            );
        }
    });
}

#[test]
fn what_was_delivered_stays_readable_when_the_friendship_ends() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let file = notes_of(&alice).await;
        delivers(&alice, &bob, &file).await;
        alice.login.delete(&format!("/v1/relationships/{friendship}")).await.ok();
        assert_eq!(reads(&bob.login, &file).await, NOTES);
    });
}
