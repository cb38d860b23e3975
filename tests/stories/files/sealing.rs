//! Files on disk: sealed, checked when read, and there after a crash.

use std::fs;

use super::scene::*;
use crate::kit::*;

#[test]
fn nothing_on_disk_holds_a_files_bytes_or_a_link() {
    World::run(async |world| {
        let (alice, bob, file) = delivered(world).await;
        let (up, down) = (
            upload_link(&alice.assistant, "a.txt").await,
            download_link(&bob.assistant, &file).await,
        );
        notes_of(&alice).await;
        world.stop().await;

        let stored = String::from_utf8_lossy(&world.home.stored()).into_owned();
        assert!(stored.contains(file["sha256"].str()));
        let (plain, encoded) = (str::from_utf8(NOTES).unwrap(), upload_of("", NOTES));
        let secrets = [&up, &down].map(|link| link.rsplit('/').next().unwrap());
        for secret in [plain, encoded["content_base64"].str(), secrets[0], secrets[1]] {
            assert!(!stored.contains(secret), "{secret}");
        }
        let [one, twin] = &sealed(world)[..] else { panic!("expected two files") };
        assert_ne!(one[..NOTES.len()], twin[..NOTES.len()]);
        world.start().await;
    });
}

#[test]
fn a_file_that_was_changed_cut_swapped_or_lost_is_corrupt() {
    World::run_on_files(&[], async |world| {
        let (alice, bob, file) = delivered(world).await;
        let place = |file: &Value| vault(world).join(file["id"].str());
        let (sealed, link) =
            (fs::read(place(&file)).unwrap(), download_link(&bob.assistant, &file).await);
        let mut changed = sealed.clone();
        changed[20] ^= 1;
        let twin = fs::read(place(&notes_of(&alice).await)).unwrap();
        for damaged in [&changed[..], &sealed[..sealed.len() - 1], &sealed[..15], &[], &twin] {
            fs::write(place(&file), damaged).unwrap();
            bob.login.get(&path_of(&file)).await.refused(500, "attachment_corrupt");
        }
        fs::remove_file(place(&file)).unwrap();
        world.anyone.get(&link).await.refused(500, "attachment_corrupt");
        fs::write(place(&file), sealed).unwrap();
        assert_eq!(reads(&bob.login, &file).await, NOTES);
    });
}

#[test]
fn a_start_sweeps_away_files_that_were_never_recorded() {
    World::run_on_files(&[], async |world| {
        let (_, bob, file) = delivered(world).await;
        world.stop().await;
        for stray in [UNKNOWN_FILE, ".tmpA1b2C3"] {
            fs::write(vault(world).join(stray), "half written").unwrap();
        }
        world.start().await;
        assert!(disk_holds(world, 1).await);
        assert_eq!(reads(&bob.login, &file).await, NOTES);
    });
}

#[tokio::test]
async fn files_their_lines_and_links_survive_a_kill() {
    let folder = Home::new();
    let serve =
        || Process::start(botsocial(folder.path()).args(["serve", "--profile", "loadtest"]));
    let server = serve();
    let anyone = Caller::anonymous(&server.url);
    let alice = Person::onboard(&anyone, "/v1/onboard", "alice").await;
    let bob = Person::onboard(&anyone, "/v1/onboard", "bob").await;
    alice.joins(&bob.invite().await).await;
    let (file, link) = (notes_of(&alice).await, upload_link(&alice.assistant, "a.txt").await);
    let held = attaches(&alice, &bob, &file).await.ok();

    drop(server);
    let server = serve();
    anyone.follow(&server.url);
    attaches(&alice, &bob, &file).await.refused(409, "attachment_in_use");
    alice.decides(&held, "approved").await.ok();
    assert_eq!(reads(&bob.login, &file).await, NOTES);
    Caller::send(anyone.request("PUT", &link).body(NOTES)).await.with_status(201);
}
