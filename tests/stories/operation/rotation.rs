//! `botsocial rotate-key`.

use std::{fs, path::Path};

use diesel::{RunQueryDsl, dsl::sql, sql_types};

use super::household::Household;
use crate::{
    guards::outside::{ALLOW_PRIVATE, Outside},
    kit::*,
};

/// One value from each column that the schema calls sealed, and each attachment.
fn seals(data: &Path) -> Vec<Vec<u8>> {
    let mut db = open_database(data, "botsocial.db");
    let queries = "SELECT format('SELECT %s FROM %s WHERE %s NOT NULL', c.name, t.name, c.name)
        FROM sqlite_schema t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND c.name LIKE 'sealed%' AND t.name <> 'head'";
    let queries: Vec<String> = sql::<sql_types::Text>(queries).load(&mut db).unwrap();
    let rows = queries
        .iter()
        .map(|query| sql::<sql_types::Binary>(query).get_result(&mut db).expect(query));
    rows.chain([stored_in(&data.join("botsocial.db.files"))]).collect()
}

#[test]
fn the_old_key_opens_nothing_afterwards_and_all_goes_on_working() {
    World::run_with(&[ALLOW_PRIVATE], async |world| {
        let (household, outside) = (Household::set_up(&world.anyone).await, Outside::start().await);
        let dora = Household::add_calendar(&world.anyone, &outside).await;
        world.operator("rotate-key").await.fails("another server is using");
        world.stop().await;
        let (old_key, old_seals) = (
            fs::read_to_string(world.data_dir().join("kms.key")).unwrap(),
            seals(world.data_dir()),
        );

        world.operator("rotate-key").await.fails("add --keep-old FILE or --discard-old");
        world.operator("rotate-key --keep-old audit.db").await.fails("File exists");
        let safe = tempfile::TempDir::new().unwrap();
        world.operator(&format!("rotate-key --keep-old {}/old", safe.path().display())).await.ok();
        assert_eq!(stored_in(safe.path()), old_key.as_bytes());
        let stored = stored_in(world.data_dir());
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
    World::run_with(&[ALLOW_PRIVATE], async |world| {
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
