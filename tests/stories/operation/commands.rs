//! The binary: starting, stopping, and guarding its data.

use std::{fs, os::unix::fs::PermissionsExt, path::Path, process::Command};

use tempfile::TempDir;

use crate::{guards::errands, kit::*};

fn refusal_to_serve(command: &mut Command) -> String {
    let ended = command.arg("serve").output().unwrap();
    assert!(!ended.status.success());
    String::from_utf8(ended.stderr).unwrap()
}

#[test]
fn the_demo_plays_to_its_end_and_leaves_nothing_behind() {
    let folder = TempDir::new().unwrap();
    let ended = botsocial(folder.path()).env("TMPDIR", folder.path()).arg("demo").output().unwrap();
    assert!(ended.status.success(), "{ended:?}");
    let told = String::from_utf8(ended.stdout).unwrap();
    assert!(told.contains("its chain is whole") && told.contains("each signature verifies"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[tokio::test]
async fn a_terminated_server_ends_its_streams_and_keeps_its_keys() {
    let folder = TempDir::new().unwrap();
    let mut server = Process::start(botsocial(folder.path()).arg("serve"));
    let anyone = Caller::anonymous(&server.url);
    let key = anyone.get("/v1/platform").await.ok()["platform_key"].take();
    let alice = Person::onboard(&anyone, "/v1/onboard", "alice").await;
    let mut stream = alice.login.stream("").await;

    let terminate = format!("kill -HUP {0} && kill -TERM {0}", server.child.id());
    assert!(Command::new("sh").args(["-c", &terminate]).status().unwrap().success());
    assert_eq!(stream.frame().await, None);
    assert!(server.child.wait().unwrap().success());

    let server = Process::start(botsocial(folder.path()).arg("serve"));
    anyone.follow(&server.url);
    assert_eq!(anyone.get("/v1/platform").await.ok()["platform_key"], key);
    let data = folder.path().join("data");
    for file in walkdir::WalkDir::new(&data).into_iter().map(Result::unwrap) {
        assert_eq!(file.path().metadata().unwrap().permissions().mode() & 0o077, 0, "{file:?}");
    }
}

#[test]
fn data_is_never_opened_twice_or_under_another_master_key() {
    let folder = TempDir::new().unwrap();
    let first = Process::start(botsocial(folder.path()).arg("serve"));
    assert!(refusal_to_serve(&mut botsocial(folder.path())).contains("another server"));
    drop(first);

    let other_key = "11".repeat(32);
    assert!(
        refusal_to_serve(botsocial(folder.path()).env("BOTSOCIAL_KMS_KEY", other_key))
            .contains("not the one")
    );
    let file = folder.path().join("data/kms.key");
    let key = fs::read_to_string(&file).unwrap();
    fs::remove_file(&file).unwrap();
    assert!(refusal_to_serve(&mut botsocial(folder.path())).contains("restore that file"));
    assert!(!file.exists());
    Process::start(botsocial(folder.path()).env("BOTSOCIAL_KMS_KEY", key).arg("serve"));
}

#[test]
fn two_servers_cannot_share_an_audit_log() {
    let folder = TempDir::new().unwrap();
    let _first = Process::start(botsocial(folder.path()).arg("serve"));
    let refusal = refusal_to_serve(botsocial(folder.path()).env("BOTSOCIAL_DB", "other.db"));
    assert!(refusal.contains("another server is using ./data/audit.db"), "{refusal}");
}

#[test]
fn a_lost_database_is_not_replaced_by_an_empty_one() {
    World::run_on_files(&[], async |world| {
        let alice = world.person("alice").await;
        let notes = errands::upload(&alice, errands::file("notes.txt", "Hello")).await;
        world.stop().await;
        let [database, key, files] = ["botsocial.db", "kms.key", "botsocial.db.files"]
            .map(|name| world.data_dir().join(name));
        let aside = |path: &Path| path.with_added_extension("aside");
        for path in [&database, &key] {
            fs::rename(path, aside(path)).unwrap();
        }
        world
            .operator("serve")
            .await
            .fails("botsocial.db is missing or empty, but ./botsocial.db.files");
        fs::rename(&files, aside(&files)).unwrap();
        world.operator("serve").await.fails("botsocial.db is missing or empty, but ./audit.db");
        assert!(!key.exists());

        for path in [&database, &key, &files] {
            fs::rename(aside(path), path).unwrap();
        }
        world.start().await;
        alice.login.get("/v1/attachments").await.ok().has(json!({ "attachments": [notes] }));
    });
}

#[tokio::test]
async fn no_command_makes_data_where_no_server_has_run() {
    let folder = TempDir::new().unwrap();
    for command in ["admin list", "backup copy", "rotate-key", "audit verify", "audit accept"] {
        super::run(folder.path(), command).await.fails("there is no server's data in ./data");
    }
    assert!(
        super::run(folder.path(), "doctor").await.fails("1 of the checks").contains("FAIL  data")
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn the_doctor_names_what_is_wrong_and_mends_nothing() {
    World::run_on_files(&[], async |world| {
        let alice = world.person("alice").await;
        let notes = errands::upload(&alice, errands::file("notes.txt", "Hello")).await;
        let healthy = world.operator("doctor").await.ok();
        assert!(
            healthy.contains("ok    server: running") && healthy.contains("is whole"),
            "{healthy}"
        );

        world.stop().await;
        let data = world.data_dir();
        fs::remove_file(data.join("botsocial.db.files").join(notes["id"].str())).unwrap();
        fs::set_permissions(data.join("kms.key"), fs::Permissions::from_mode(0o644)).unwrap();
        world.home.database("audit.db").forge("DELETE FROM audit_events WHERE seq = 2");
        let careless =
            "HOST=0.0.0.0\nBOTSOCIAL_FREE_DISK_MB=4000000000\nBOTSOCIAL_PASSWORD_MEMORY_KIB=8";
        fs::write(data.join("botsocial.env"), careless).unwrap();
        let before = stored_in(data);
        let found = world.operator("doctor").await.fails("4 of the checks failed");
        for finding in [
            &format!("FAIL  attachments: these have no file: {}", notes["id"].str()),
            "FAIL  file modes: others have access; run chmod go= ./kms.key",
            "FAIL  disk",
            "FAIL  audit log: the audit chain is broken at record 2",
            "warn  others can connect, and tokens travel unencrypted",
            "warn  password hashing is cheaper",
            "ok    server: not running",
        ] {
            assert!(found.contains(finding), "no {finding} in {found}");
        }
        assert!(stored_in(data) == before);
        world.start().await;
    });
}

#[tokio::test]
async fn a_temporary_database_leaves_the_real_data_alone() {
    let folder = TempDir::new().unwrap();
    let with = |name: &str| {
        let mut command = botsocial(folder.path());
        command.env(name, ":memory:");
        command
    };
    for _ in 0..2 {
        drop(Process::start(with("BOTSOCIAL_AUDIT_DB").env("DATA_DIR", "unlogged").arg("serve")));
    }
    let server = super::serve(folder.path());
    let alice = Person::onboard(&Caller::anonymous(&server.url), "/v1/onboard", "alice").await;
    errands::upload(&alice, errands::file("notes.txt", "Hello")).await;
    drop(server);

    let before = stored_in(&folder.path().join("data"));
    drop(Process::start(with("BOTSOCIAL_DB").env("TMPDIR", "unlogged").arg("serve")));
    assert!(
        refusal_to_serve(&mut with("BOTSOCIAL_AUDIT_DB")).contains("would miss this run's records")
    );
    assert!(stored_in(&folder.path().join("data")) == before);
}

#[tokio::test]
async fn it_is_the_file_behind_a_link_that_is_locked_rotated_and_replaced() {
    let (real, linked) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let server = super::serve(real.path());
    let [real_data, linked_data] = [&real, &linked].map(|folder| folder.path().join("data"));
    fs::create_dir(&linked_data).unwrap();
    let names = ["botsocial.db", "botsocial.db.files", "audit.db", "kms.key"];
    for name in names {
        std::os::unix::fs::symlink(real_data.join(name), linked_data.join(name)).unwrap();
    }
    assert!(refusal_to_serve(&mut botsocial(linked.path())).contains("another server"));
    drop(server);

    for command in ["backup copy", "rotate-key --discard-old", "restore copy --replace"] {
        super::run(linked.path(), command).await.ok();
        super::run(real.path(), "doctor").await.ok();
        assert!(names.iter().all(|name| linked_data.join(name).is_symlink()), "{command}");
    }
}
