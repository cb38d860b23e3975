//! `botsocial rotate-key`.

use std::fs;

use super::household::Household;
use crate::{
    guards::outside::{ALLOW_PRIVATE, Outside},
    kit::*,
};

/// One value from each column that the schema calls sealed, and each attachment.
fn seals(world: &World) -> Vec<Vec<u8>> {
    let mut db = world.home.database("botsocial.db");
    let sealed = db
        .columns()
        .into_iter()
        .filter(|(table, column)| column.starts_with("sealed") && table != "head");
    let queries = sealed
        .map(|(table, column)| format!("SELECT {column} FROM {table} WHERE {column} IS NOT NULL"));
    let rows = queries.map(|query| db.bytes(&query).pop().expect(&query));
    let folder = Some(world.data_dir().join("botsocial.db.files")).filter(|folder| folder.exists());
    rows.chain(folder.map(|folder| stored_in(&folder))).collect()
}

#[test]
fn the_old_key_opens_nothing_afterwards_and_all_goes_on_working() {
    World::run_with(&[ALLOW_PRIVATE], async |world| {
        let (household, outside) = (Household::set_up(&world.anyone).await, Outside::start().await);
        let dora = Household::add_calendar(&world.anyone, &outside).await;
        world.operator("rotate-key").await.fails("another server is using");
        world.stop().await;
        let (old_key, old_seals) =
            (fs::read_to_string(world.data_dir().join("kms.key")).unwrap(), seals(world));

        world.operator("rotate-key").await.fails("add --keep-old FILE or --discard-old");
        world.operator("rotate-key --keep-old kms.key").await.fails("File exists");
        let safe = tempfile::TempDir::new().unwrap();
        world.operator(&format!("rotate-key --keep-old {}/old", safe.path().display())).await.ok();
        assert_eq!(stored_in(safe.path()), old_key.as_bytes());
        let stored = world.home.stored();
        for old in old_seals.iter().map(Vec::as_slice).chain([old_key.trim().as_bytes()]) {
            assert!(!stored.windows(old.len()).any(|bytes| bytes == old));
        }
        let mut with_old_key = botsocial(world.data_dir());
        with_old_key.envs([("DATA_DIR", "."), ("BOTSOCIAL_KMS_KEY", &old_key)]);
        Ended::after(&mut with_old_key, "serve")
            .await
            .fails("the master key in kms_key is not the one");

        world.start().await;
        dora.login.get("/v1/calendar/caldav").await.ok().has(json!({ "username": "dora" }));
        household.assert_works(&world.anyone).await;
    });
}

#[test]
fn the_next_start_ends_a_rotation_that_was_cut_short() {
    World::run_on_files(&[ALLOW_PRIVATE], async |world| {
        let household = Household::set_up(&world.anyone).await;
        let [key, next, files, aside] = ["kms.key", "kms.key.next", "botsocial.db.files", "aside"]
            .map(|name| world.data_dir().join(name));
        let old_key = fs::read(&key).unwrap();

        // Before its commit, there is only a new key that nothing is sealed with.
        fs::write(&next, "11".repeat(32)).unwrap();
        world.restart().await;
        assert!(!next.exists() && fs::read(&key).unwrap() == old_key);

        // After it, an attachment that cannot be read stops it. The old key is put back in its file,
        // as if the end had come sooner still.
        world.stop().await;
        let attachment = fs::read_dir(files).unwrap().next().unwrap().unwrap().path();
        fs::rename(&attachment, &aside).and_then(|()| fs::create_dir(&attachment)).unwrap();
        world.operator("rotate-key --discard-old").await.fails("Is a directory");
        fs::remove_dir(&attachment).and_then(|()| fs::rename(&aside, &attachment)).unwrap();
        fs::rename(&key, &next).and_then(|()| fs::write(&key, &old_key)).unwrap();

        world.start().await;
        assert!(!next.exists() && fs::read(&key).unwrap() != old_key);
        household.assert_works(&world.anyone).await;
    });
}

#[tokio::test]
async fn a_key_from_the_environment_is_replaced_by_one_in_the_file() {
    let folder = tempfile::TempDir::new().unwrap();
    let with_key = || {
        let mut command = botsocial(folder.path());
        command.env("BOTSOCIAL_KMS_KEY", "11".repeat(32));
        command
    };
    drop(Process::start(with_key().arg("serve")));
    assert!(Ended::after(&mut with_key(), "rotate-key").await.ok().contains("Unset kms_key"));
    Ended::after(&mut with_key(), "serve").await.fails("is not the one");
    super::serve(folder.path());
}
