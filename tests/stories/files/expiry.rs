//! A file's clock runs from its upload, and nothing extends it.

use super::scene::*;
use crate::kit::*;

const ONE_DAY: &[(&str, &str)] = &[("BOTSOCIAL_ATTACHMENT_TTL_DAYS", "1")];

#[test]
fn an_expired_file_is_gone_for_an_hour_and_then_deleted_unasked() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let file = notes_of(&alice).await;
        world.clock.advance(6 * DAY);
        let held = delivers(&alice, &bob, &file).await;
        world.clock.advance(DAY.saturating_sub(SECOND));
        assert_eq!(reads(&bob.login, &file).await, NOTES);

        world.clock.advance(SECOND);
        bob.login.get(&path_of(&file)).await.refused(410, "attachment_expired");
        cannot_find(&alice.login, &file).await;
        world.clock.advance(HOUR);
        assert!(disk_holds(world, 0).await);
        cannot_find(&bob.login, &file).await;

        world.restart().await;
        stock(&alice).await.has(json!({ "attachments": [], "used_bytes": 0 }));
        for owner in [&alice, &bob] {
            owner.audited("attachment.expired").await.has(json!([{
                "actor": "platform", "subject": file["id"],
                "data": { "name": "notes.txt", "size": NOTES.len(), "sha256": file["sha256"], "message_id": held["message"]["message_id"] },
            }]));
        }
    });
}

#[test]
fn a_spare_file_expires_for_its_owner_alone_and_a_listing_deletes_it() {
    World::run_with(ONE_DAY, async |world| {
        let (alice, bob, _) = world.friends().await;
        let file = notes_of(&alice).await;
        alice.decides(&attaches(&alice, &bob, &file).await.ok(), "rejected").await.ok();
        world.clock.advance(DAY);
        attaches(&alice, &bob, &file).await.refused(410, "attachment_expired");
        assert_eq!(stock(&alice).await["attachments"], json!([]));
        attaches(&alice, &bob, &file).await.refused(404, "attachment_not_found");
        assert!(disk_holds(world, 0).await);

        world.clock.advance(2 * HOUR);
        let records = alice.audited("attachment.expired").await;
        records.has(json!([{ "owners": [alice.owner_id] }]));
        assert_eq!(records[0]["data"].get("message_id"), None);
    });
}

#[test]
fn a_card_keeps_its_expired_file_but_cannot_be_approved() {
    World::run_with(ONE_DAY, async |world| {
        let (alice, bob, _) = world.friends().await;
        let file = notes_of(&alice).await;
        world.clock.advance(23 * HOUR);
        let held = attaches(&alice, &bob, &file).await.ok();
        world.clock.advance(5 * HOUR);
        stock(&alice).await["attachments"].has(json!([file]));
        alice.decides(&held, "approved").await.refused(410, "attachment_expired");
        let edit = json!({ "text": "The notes" });
        approves_edited(&alice, &held, edit).await.refused(410, "attachment_expired");
        assert!(bob.heard().await.is_empty());

        alice.decides(&held, "rejected").await.ok();
        assert_eq!(stock(&alice).await["attachments"], json!([]));
    });
}

#[test]
fn a_lapsed_card_keeps_no_file_alive_though_nobody_read_the_queue() {
    World::run_with(ONE_DAY, async |world| {
        let (alice, bob, _) = world.friends().await;
        let file = notes_of(&alice).await;
        world.clock.advance(23 * HOUR);
        attaches(&alice, &bob, &file).await.ok();
        world.clock.advance(25 * HOUR);
        assert_eq!(stock(&alice).await["attachments"], json!([]));
        assert!(disk_holds(world, 0).await);
        assert_eq!(bob.audited("attachment.expired").await, json!([]));
    });
}

#[test]
fn what_expired_while_the_server_was_down_goes_when_it_starts() {
    World::run(async |world| {
        let (alice, ..) = delivered(world).await;
        world.stop().await;
        world.clock.advance(8 * DAY);
        world.start().await;
        assert!(disk_holds(world, 0).await);
        assert_eq!(alice.audited("attachment.expired").await.list().len(), 1);
    });
}
