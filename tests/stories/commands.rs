//! The binary: starting, stopping, and guarding its data.

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use tempfile::TempDir;

use crate::kit::*;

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

    let terminate = format!("kill -TERM {}", server.child.id());
    assert!(Command::new("sh").args(["-c", &terminate]).status().unwrap().success());
    assert_eq!(stream.frame().await, None);
    assert!(server.child.wait().unwrap().success());

    let server = Process::start(botsocial(folder.path()).arg("serve"));
    anyone.follow(&server.url);
    assert_eq!(anyone.get("/v1/platform").await.ok()["platform_key"], key);
    let data = folder.path().join("data");
    for file in walkdir::WalkDir::new(&data).into_iter().map(Result::unwrap) {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0, "{file:?}");
    }
    let stored = stored_in(&data);
    for secret in
        [PASSWORD, alice.login.token.as_ref().unwrap(), alice.assistant.token.as_ref().unwrap()]
    {
        assert!(!String::from_utf8_lossy(&stored).contains(secret));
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
