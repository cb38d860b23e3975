//! `botsocial backup` and `botsocial restore`.

use std::{cell::Cell, fs, os::unix::fs::PermissionsExt};

use tempfile::TempDir;

use super::{household::Household, run, serve, traffic::Traffic};
use crate::{guards::outside::ALLOW_PRIVATE, kit::*};

#[tokio::test]
async fn a_backup_under_load_restores_to_one_moment_on_another_machine() {
    let (here, there) = (Home::new(), Home::new());
    let server = serve(here.path());
    let traffic = Traffic::set_up(&server.url).await;
    traffic.flow(|| traffic.acknowledged().iter().any(|lines| *lines < 2)).await;

    let (before, is_done) = (traffic.acknowledged(), Cell::new(false));
    let backup = async {
        run(here.path(), "backup copy").await.ok();
        is_done.set(true);
    };
    tokio::join!(traffic.flow(|| !is_done.get()), backup);
    drop(server);

    let copy = here.path().join("copy");
    run(there.path(), &format!("restore {}", copy.display())).await.ok();
    for file in [copy, there.path().join("data")].iter().flat_map(walkdir::WalkDir::new) {
        assert_eq!(file.unwrap().path().metadata().unwrap().permissions().mode() & 0o077, 0);
    }
    run(there.path(), "doctor").await.ok();
    let server = serve(there.path());
    traffic.anyone.follow(&server.url);
    let restored = traffic.received().await;
    for ((before, restored), after) in before.iter().zip(&restored).zip(traffic.acknowledged()) {
        assert!((*before..=after).contains(restored), "{before} {restored} {after}");
    }
    assert_ne!(restored, traffic.acknowledged(), "nothing was sent during the backup");

    let alice = Person::onboard(&traffic.anyone, "/v1/onboard", "alice").await;
    let bob = Person::onboard(&traffic.anyone, "/v1/onboard", "bob").await;
    alice.joins(&bob.invite().await).await;
    alice.tells(&bob, "Is this thing on?").await;
    assert_eq!(bob.audited("message.delivered").await.list().len(), 1);
}

#[test]
fn a_restore_deletes_nothing_and_reuses_no_cursor() {
    World::run_on_files(
        &[ALLOW_PRIVATE, ("PUBLIC_BASE_URL", "https://bots.example.com")],
        async |world| {
            let household = Household::set_up(&world.anyone).await;
            let [alice, bob] = household.people(&world.anyone);
            world.operator("backup copy").await.ok();
            world.operator("backup copy").await.fails("copy already exists, and is not empty");
            for number in 0..2 {
                alice.tells(&bob, &format!("Later line {number}")).await;
            }
            let cursor = bob.events("message.received").await.each("/cursor").pop().unwrap();
            world.operator("restore copy --replace").await.fails("another server is using");

            world.stop().await;
            world.operator("restore copy").await.fails("--replace moves it aside");
            let said = world.operator("restore copy --replace").await.ok();
            let aside = said.split([' ', ';']).find(|word| word.contains("replaced-")).unwrap();
            let mut old = botsocial(world.data_dir());
            old.envs([("DATA_DIR", aside), ("BOTSOCIAL_KMS_KEY_FILE", "kms.key")]);
            Ended::after(&mut old, "doctor").await.ok();

            world.start().await;
            household.assert_unchanged(&world.anyone).await;
            alice.tells(&bob, "After the restore").await;
            let news =
                bob.login.get(&format!("/v1/events?bot_id={}&since={cursor}", bob.bot)).await.ok();
            assert_eq!(news["events"].each("/untrusted_content/text"), ["After the restore"]);
            household.assert_works(&world.anyone).await;
        },
    );
}

#[test]
fn a_damaged_backup_or_one_without_its_key_changes_nothing() {
    World::run_on_files(&[ALLOW_PRIVATE], async |world| {
        let household = Household::set_up(&world.anyone).await;
        let outside = TempDir::new().unwrap();
        let [whole, keyless] = ["whole", "keyless"].map(|name| outside.path().join(name));
        world.operator(&format!("backup {}", whole.display())).await.ok();
        fs::create_dir(outside.path().join("real")).unwrap();
        std::os::unix::fs::symlink("real", &keyless).unwrap();
        let said =
            world.operator(&format!("backup {} --without-key", keyless.display())).await.ok();
        assert!(
            said.contains("cannot be restored without it") && !keyless.join("kms.key").exists()
        );
        world.stop().await;

        let (before, restore) =
            (world.home.stored(), format!("restore --replace {}", whole.display()));
        let files =
            walkdir::WalkDir::new(&whole).into_iter().map(|entry| entry.unwrap().into_path());
        for file in
            files.filter(|file| file.is_file() && !file.ends_with("kms.key")).collect::<Vec<_>>()
        {
            let (bytes, name) =
                (fs::read(&file).unwrap(), file.file_name().unwrap().to_str().unwrap());
            fs::write(&file, &bytes[..bytes.len() / 2]).unwrap();
            world.operator(&restore).await.fails(&format!("{name} is damaged"));
            fs::remove_file(&file).unwrap();
            world.operator(&restore).await.fails(name);
            fs::write(&file, bytes).unwrap();
        }
        run(outside.path(), "restore keyless").await.fails("kms.key is missing");
        assert!(!outside.path().join("data/botsocial.db").exists());
        assert!(world.home.stored() == before);

        world.operator(&format!("restore --replace {}", keyless.display())).await.ok();
        world.start().await;
        household.assert_works(&world.anyone).await;
    });
}
