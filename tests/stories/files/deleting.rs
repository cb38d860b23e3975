//! Deleting a file, or the account at either end of it.

use super::scene::*;
use crate::kit::*;

async fn leaves(owner: &Person) {
    owner.login.post("/v1/me/delete", json!({ "password": PASSWORD })).await.ok();
}

#[test]
fn the_uploader_deletes_a_delivered_file_and_both_owners_see_that() {
    World::run(async |world| {
        let (alice, bob, file) = delivered(world).await;
        let link = download_link(&bob.assistant, &file).await;
        alice.assistant.tool("delete_attachment", naming(&file)).await.ok();
        assert!(disk_holds(world, 0).await);
        cannot_find(&bob.login, &file).await;
        world.anyone.get(&link).await.refused(404, "attachment_not_found");
        alice.login.delete(&path_of(&file)).await.refused(404, "attachment_not_found");

        world.clock.advance(8 * DAY);
        for owner in [&alice, &bob] {
            owner.audited("attachment.deleted").await.has(json!([{ "subject": file["id"] }]));
            assert_eq!(owner.audited("attachment.expired").await, json!([]));
        }
    });
}

#[test]
fn only_the_uploading_bot_and_its_owner_delete() {
    World::run(async |world| {
        let (alice, bob, file) = delivered(world).await;
        let ada = world.signer(&alice, "ada").await;
        let for_ada = connector(&alice, json!({ "bot_id": ada.id })).await;
        for other in [&bob.login, &ada.caller, &for_ada] {
            other.delete(&path_of(&file)).await.refused(404, "attachment_not_found");
        }
        assert_eq!(for_ada.get(UPLOADS).await.ok()["attachments"], json!([]));
        let own = ada.caller.post(UPLOADS, upload_of("a.txt", NOTES)).await.ok();
        ada.caller.delete(&path_of(&own["attachment"])).await.with_status(200);
        stock(&alice).await["attachments"].has(json!([file]));
    });
}

#[test]
fn a_file_on_a_waiting_card_stays_until_that_is_rejected() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let file = notes_of(&alice).await;
        let held = attaches(&alice, &bob, &file).await.ok();
        alice.login.delete(&path_of(&file)).await.refused(409, "attachment_in_use");
        alice.decides(&held, "rejected").await.ok();
        alice.login.delete(&path_of(&file)).await.with_status(200);
        assert_eq!(bob.audited("attachment.deleted").await, json!([]));
    });
}

#[test]
fn a_senders_files_and_links_go_with_the_account() {
    World::run(async |world| {
        let (alice, bob, file) = delivered(world).await;
        attaches(&alice, &bob, &notes_of(&alice).await).await.ok();
        notes_of(&alice).await;
        let (link, his) = (upload_link(&alice.assistant, "a.txt").await, notes_of(&bob).await);
        leaves(&alice).await;
        cannot_find(&bob.login, &file).await;
        put(world, &link, NOTES).await.refused(404, "not_found");
        assert!(disk_holds(world, 1).await);
        stock(&bob).await["attachments"].has(json!([his]));
    });
}

#[test]
fn files_sent_to_a_deleted_account_are_still_their_uploaders_and_still_expire() {
    World::run(async |world| {
        let (alice, bob, sent) = delivered(world).await;
        let waiting = notes_of(&alice).await;
        attaches(&alice, &bob, &waiting).await.ok();
        let link = download_link(&bob.assistant, &sent).await;
        leaves(&bob).await;
        world.anyone.get(&link).await.refused(404, "not_found");
        let freed = with(waiting, "message_id", Value::Null);
        stock(&alice).await["attachments"].has(json!([freed, sent]));

        world.clock.advance(8 * DAY);
        assert!(disk_holds(world, 0).await);
        assert_eq!(alice.audited("attachment.expired").await.list().len(), 2);
    });
}

#[test]
fn an_export_lists_the_owners_files() {
    World::run(async |world| {
        let (alice, _, file) = delivered(world).await;
        let export = alice.login.get("/v1/me/export").await.ok();
        let listed = export["records"].list().iter().find(|record| record["type"] == "attachment");
        listed.unwrap()["data"].has(file);
    });
}
