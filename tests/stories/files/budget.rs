//! The space that one owner's files may take.

use futures_util::future::join_all;

use super::scene::*;
use crate::kit::*;

const FULL: &str = "attachment_storage_full";

#[test]
fn the_budget_is_the_owners_to_the_byte_and_deleting_or_expiry_frees_it() {
    World::run_with(CRAMPED, async |world| {
        let (alice, bob, _) = world.friends().await;
        let (first, ada) =
            (uploads(&alice, "a.txt", &prose(MIB)).await, world.signer(&alice, "ada").await);
        delivers(&alice, &bob, &first).await;
        ada.caller.post(UPLOADS, upload_of("b.txt", &prose(MIB - 1))).await.with_status(201);
        let refusal = offers(&alice, "c.txt", b"ab").await.refused(413, FULL);
        refusal.has(json!({ "used_bytes": 2 * MIB - 1, "limit_bytes": 2 * MIB }));
        offers(&alice, "c.txt", b"a").await.ok()["limits"]
            .has(json!({ "maxBytes": MIB, "ownerBudgetBytes": 2 * MIB, "used_bytes": 2 * MIB }));
        assert_eq!(offers(&bob, "a.txt", b"a").await.ok()["limits"]["used_bytes"], 1);

        alice.login.delete(&path_of(&first)).await.ok();
        uploads(&alice, "d.txt", &prose(MIB)).await;
        world.clock.advance(7 * DAY);
        assert_eq!(offers(&alice, "e.txt", b"a").await.ok()["limits"]["used_bytes"], 1);
    });
}

#[test]
fn parallel_uploads_cannot_pass_the_budget_together() {
    World::run_with(CRAMPED, async |world| {
        let (alice, bytes) = (world.person("alice").await, prose(150 * KIB));
        let answers = join_all((0..20).map(|_| offers(&alice, "a.txt", &bytes))).await;
        let (stored, refused): (Vec<_>, Vec<_>) =
            answers.into_iter().partition(|answer| answer.outcome.is_ok());
        assert_eq!(stored.len(), 13);
        for answer in refused {
            answer.refused(413, FULL);
        }
        assert_eq!(stock(&alice).await["used_bytes"], 13 * bytes.len());
        assert!(disk_holds(world, 13).await);
    });
}

#[test]
fn a_failed_upload_leaves_no_file_no_charge_and_no_record() {
    World::run_with(CRAMPED, async |world| {
        let alice = world.person("alice").await;
        offers(&alice, "a.pdf", NOTES).await.refused(415, "attachment_type_blocked");
        offers(&alice, "a.txt", &prose(MIB + 1)).await.refused(413, "attachment_too_large");
        let link = upload_link(&alice.assistant, "a.txt").await;
        stops(&alice).await;
        assert_eq!(put(world, &link, NOTES).await.outcome.unwrap_err()["code"], "bot_frozen");

        stock(&alice).await.has(json!({ "attachments": [], "used_bytes": 0 }));
        assert_eq!(alice.audited("attachment.uploaded").await, json!([]));
        assert!(disk_holds(world, 0).await);
    });
}

#[test]
fn tiny_files_are_bounded_by_their_number() {
    World::run_with(&[("BOTSOCIAL_ATTACHMENTS_PER_OWNER", "2")], async |world| {
        let alice = world.person("alice").await;
        let (first, _) = (notes_of(&alice).await, notes_of(&alice).await);
        offers(&alice, "a.txt", NOTES).await.refused(409, "quota_exceeded");
        alice.login.delete(&path_of(&first)).await.ok();
        offers(&alice, "a.txt", NOTES).await.with_status(201);
    });
}
