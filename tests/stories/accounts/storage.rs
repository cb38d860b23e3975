//! Where a server keeps its accounts, and the key that seals those in custody.

use tempfile::TempDir;

use super::support::*;
use crate::kit::*;

fn serve(folder: &TempDir, variables: &[(&str, &str)]) -> (Process, Caller) {
    let mut command = botsocial(folder.path());
    command.args(["serve", "--profile", "loadtest"]).envs(variables.iter().copied());
    let server = Process::start(&mut command);
    let anyone = Caller::anonymous(&server.url);
    (server, anyone)
}

#[cfg(unix)]
#[test]
fn only_the_servers_own_user_can_read_the_master_key() {
    use std::os::unix::fs::PermissionsExt;
    World::run(async |world| {
        let file = world.data_dir().join("kms.key").metadata().unwrap();
        assert_eq!(file.permissions().mode() & 0o777, 0o600);
    });
}

#[tokio::test]
async fn each_file_can_be_given_a_place_of_its_own() {
    let folder = TempDir::new().unwrap();
    let places = [
        ("DATA_DIR", "state"),
        ("BOTSOCIAL_DB", "main.sqlite"),
        ("BOTSOCIAL_AUDIT_DB", "log.sqlite"),
        ("BOTSOCIAL_KMS_KEY_FILE", "master.key"),
    ];
    let (first, anyone) = serve(&folder, &places);
    Person::onboard(&anyone, "/v1/onboard", "alice").await;
    drop(first);
    for (_, place) in places {
        assert!(folder.path().join(place).exists(), "{place}");
    }
    for usual in ["data", "state/botsocial.db", "state/audit.db", "state/kms.key"] {
        assert!(!folder.path().join(usual).exists(), "{usual}");
    }
    let (_second, anyone) = serve(&folder, &places);
    anyone.post("/v1/auth/login", credentials("alice", PASSWORD)).await.ok();
}

#[tokio::test]
async fn a_server_in_memory_forgets_its_accounts_when_it_ends() {
    let folder = TempDir::new().unwrap();
    for _ in 0..2 {
        let in_memory = [("BOTSOCIAL_DB", ":memory:"), ("BOTSOCIAL_AUDIT_DB", ":memory:")];
        let (_server, anyone) = serve(&folder, &in_memory);
        let alice = Person::onboard(&anyone, "/v1/onboard", "alice").await;
        assert_eq!(alice.audited("owner.registered").await.list().len(), 1);
    }
}
