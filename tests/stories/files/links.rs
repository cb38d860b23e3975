//! Links with which an assistant moves a file that it cannot type out.

use futures_util::future::join_all;

use super::{samples::*, scene::*};
use crate::kit::*;

#[test]
fn a_file_goes_up_by_one_link_and_down_by_another() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let bytes = [PNG, &prose(MIB)].concat();
        let link = upload_link(&alice.assistant, "球场 \"1\".png").await;
        assert_eq!(stock(&alice).await["attachments"], json!([]));
        let stored = put(world, &link, &bytes).await.with_status(201);
        stored.has(json!({
            "attachment": { "name": "球场 \"1\".png", "mime": "image/png", "size": bytes.len(), "sha256": sha256(&bytes) },
            "expires_at": "2027-01-12T09:30:00.000Z", "limits": { "used_bytes": bytes.len() },
        }));
        delivers(&alice, &bob, &stored["attachment"]).await;

        let link = download_link(&bob.assistant, &stored["attachment"]).await;
        assert_eq!(alice.audited("attachment.downloaded").await, json!([]));
        let response = world.anyone.request("GET", &link).send().await.unwrap();
        for (header, value) in [
            ("content-type", "image/png"),
            (
                "content-disposition",
                "attachment; filename*=UTF-8''%E7%90%83%E5%9C%BA%20%221%22.png",
            ),
            ("x-content-type-options", "nosniff"),
            ("content-security-policy", "sandbox"),
            ("cache-control", "no-store"),
        ] {
            assert_eq!(response.headers()[header], value);
        }
        assert!(response.bytes().await.unwrap() == bytes);
        assert!(fetch(world, &link).await == bytes);
        assert_eq!(alice.audited("attachment.downloaded").await.list().len(), 2);
    });
}

#[test]
fn an_upload_link_stores_one_file_however_many_try() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let link = upload_link(&alice.assistant, "a.txt").await;
        let answers = join_all((0..6).map(|_| put(world, &link, NOTES))).await;
        let mut statuses: Vec<_> = answers.iter().filter_map(|answer| answer.status).collect();
        statuses.sort_unstable();
        assert_eq!(statuses, [201, 404, 404, 404, 404, 404]);
        assert!(disk_holds(world, 1).await);
    });
}

#[test]
fn a_file_by_link_is_checked_like_any_and_a_refusal_does_not_spend_the_link() {
    World::run_with(CRAMPED, async |world| {
        let alice = world.person("alice").await;
        let program = alice.assistant.tool("upload_attachment", json!({ "name": "a.exe" })).await;
        program.refused(415, "attachment_type_blocked");

        let link = upload_link(&alice.assistant, "a.txt").await;
        put(world, &link, b"").await.refused(415, "invalid_request");
        put(world, &link, &zipped(&[("a", "b")])).await.refused(415, "attachment_type_blocked");
        let first = uploads(&alice, "b.txt", &prose(MIB)).await;
        uploads(&alice, "c.txt", &prose(MIB)).await;
        put(world, &link, NOTES).await.refused(413, "attachment_storage_full");
        alice.login.delete(&path_of(&first)).await.ok();
        put(world, &link, &prose(MIB)).await.with_status(201);
    });
}

#[test]
fn a_link_does_one_thing_for_ten_minutes() {
    World::run(async |world| {
        let (alice, bob, file) = delivered(world).await;
        let (up, down) = (
            upload_link(&alice.assistant, "a.txt").await,
            download_link(&bob.assistant, &file).await,
        );
        world.anyone.get(&up).await.refused(404, "not_found");
        put(world, &down, NOTES).await.refused(404, "not_found");
        world.anyone.get(&format!("{down}x")).await.refused(404, "not_found");

        world.clock.advance(9 * MINUTE);
        assert_eq!(fetch(world, &down).await, NOTES);
        world.clock.advance(MINUTE);
        world.anyone.get(&down).await.refused(404, "not_found");
        put(world, &up, NOTES).await.refused(404, "not_found");
    });
}

#[test]
fn links_end_with_the_token_that_asked_for_them() {
    World::run(async |world| {
        let (_, bob, file) = delivered(world).await;
        let (up, down) = (
            upload_link(&bob.assistant, "a.txt").await,
            download_link(&bob.assistant, &file).await,
        );
        let tokens = bob.login.get("/v1/connector-tokens").await.ok();
        let token = format!("/v1/connector-tokens/{}", tokens["tokens"][0]["token_id"].str());
        bob.login.delete(&token).await.ok();
        put(world, &up, NOTES).await.refused(404, "not_found");
        world.anyone.get(&down).await.refused(404, "not_found");
    });
}

#[test]
fn a_download_link_outlasts_neither_the_right_to_read_nor_the_file() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let file = notes_of(&alice).await;
        let held = attaches(&alice, &bob, &file).await.ok();
        let preview = download_link(&alice.assistant, &file).await;
        assert_eq!(fetch(world, &preview).await, NOTES);
        alice.decides(&held, "approved").await.ok();
        world.anyone.get(&preview).await.refused(404, "attachment_not_found");

        world.clock.advance((7 * DAY).saturating_sub(MINUTE));
        let last = download_link(&bob.assistant, &file).await;
        world.clock.advance(MINUTE);
        world.anyone.get(&last).await.refused(410, "attachment_expired");
    });
}

#[test]
fn links_have_the_public_base_and_a_token_holds_only_so_many() {
    let settings =
        [("PUBLIC_BASE_URL", "https://bots.example.com/"), ("BOTSOCIAL_FILE_LINKS_PER_TOKEN", "1")];
    World::run_with(&settings, async |world| {
        let alice = world.person("alice").await;
        let ask = || alice.assistant.tool("upload_attachment", json!({ "name": "a.txt" }));
        let first = ask().await.ok();
        assert!(first["upload_url"].str().starts_with("https://bots.example.com/v1/files/"));
        assert_eq!(first["expires_at"], "2027-01-05T09:40:00.000Z");
        ask().await.refused(429, "rate_limited");
        world.clock.advance(10 * MINUTE);
        assert_ne!(ask().await.ok()["upload_url"], first["upload_url"]);
    });
}
