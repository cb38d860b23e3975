//! Layered settings.

use std::fs;

use tempfile::TempDir;

use crate::kit::*;

#[tokio::test]
async fn each_layer_overrides_those_before_it() {
    let folder = TempDir::new().unwrap();
    let toml = "public_base_url = 'https://file.example'\ndefault_timezone = 'asia/tokyo'\n[limits]\ndrafts_per_bot_per_hour = 1";
    fs::write(folder.path().join("own.toml"), toml).unwrap();
    // As a Windows editor saves it.
    let variables = "\u{feff}BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR=2\r\n# a comment\r\nPUBLIC_BASE_URL=https://dotenv.example\r\n";
    fs::write(folder.path().join("botsocial.env"), variables).unwrap();
    let mut command = botsocial(folder.path());
    command
        .args(["serve", "--profile", "loadtest", "--config", "own.toml"])
        .env("PUBLIC_BASE_URL", "https://env.example/");
    let server = Process::start(&mut command);

    let alice = Person::onboard(&Caller::anonymous(&server.url), "/v1/onboard", "alice").await;
    let me = alice.login.get("/v1/me").await.ok();
    me.has(json!({ "timezone": "Asia/Tokyo", "bots": [{ "draft_budget": { "limit": 2 } }] }));
    assert_eq!(
        alice.login.post("/v1/connector-tokens", json!({})).await.ok()["mcp_url"],
        "https://env.example/mcp"
    );
}

#[test]
fn a_bad_setting_stops_the_start_and_is_named() {
    let cases = [
        ("", ("PORT", "http"), "port"),
        ("", ("PORT", "70000"), "port"),
        ("", ("PUBLIC_BASE_URL", "bots.example.com"), "public_base_url"),
        ("", ("TRUST_PROXY", "10.0.0.0/8, proxy"), "trust_proxy"),
        ("", ("BOTSOCIAL_DEFAULT_TIMEZONE", "UTC+8"), "default_timezone"),
        ("", ("BOTSOCIAL_AUTH_RATE_LIMIT_PER_IP", "0"), "auth_rate_limit_per_ip"),
        ("", ("BOTSOCIAL_PASSWORD_MEMORY_KIB", "1"), "password_memory_kib"),
        ("", ("BOTSOCIAL_KMS_KEY", "too short"), "master key"),
        ("", ("BOTSOCIAL_METRICS_TOKEN", "short"), "metrics_token"),
        ("", ("BOTSOCIAL_TLS_CERT_FILE", "cert.pem"), "tls_key_file"),
        ("", ("BOTSOCIAL_VAULT_URL", "http://vault.example.com"), "vault_url"),
        ("", ("BOTSOCIAL_VAULT_URL", "http://127.0.0.1:0"), "vault_token"),
        ("", ("BOTSOCIAL_AUDIT_DB", "./data/botsocial.db"), "audit_db"),
        ("", ("BOTSOCIAL_TRUST_PROXY", "false"), "write BOTSOCIAL_TRUST_PROXY as TRUST_PROXY"),
        ("", ("BOTSOCIAL_ENV_FILE", "missing.env"), "missing.env"),
        ("", ("DATABASE_URL", "mysql://127.0.0.1:0/db"), "must start with postgres://"),
        ("", ("DATABASE_URL", "postgres://127.0.0.1:0/db"), "both database_url and nats_url"),
        ("", ("NATS_URL", "nats://127.0.0.1:0"), "both database_url and nats_url"),
        ("prot = 1", ("LOG", "1"), "prot"),
        ("[limits]\nactors = -1", ("LOG", "1"), "actors"),
    ];
    for (toml, (name, value), named) in cases {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("own.toml"), toml).unwrap();
        let ended = botsocial(folder.path())
            .args(["serve", "--config", "own.toml"])
            .env(name, value)
            .output()
            .unwrap();
        let said = String::from_utf8(ended.stderr).unwrap();
        assert!(!ended.status.success() && said.contains(named), "{name}={value} {toml}: {said}");
    }
}

#[test]
fn the_printed_settings_and_the_example_are_config_files() {
    let folder = TempDir::new().unwrap();
    let printed = botsocial(folder.path()).arg("config").output().unwrap().stdout;
    let file = folder.path().join("all.toml");
    fs::write(&file, printed).unwrap();
    let read =
        |file| json!(botsocial::Layers { file: Some(file), ..Default::default() }.merge().unwrap());
    assert_eq!(read(file), json!(botsocial::Settings::default()));
    assert_eq!(read("config/example.toml".into())["public_base_url"], "https://bots.example.com");
}

#[tokio::test]
async fn a_misspelt_name_in_the_env_file_stops_the_start() {
    for (line, named) in [
        ("SIGNUP=closed", "write SIGNUP as BOTSOCIAL_SIGNUP"),
        ("botsocial_signup=closed", "as BOTSOCIAL_SIGNUP"),
        ("BOTSOCIAL_TRUST_PROXY=false", "as TRUST_PROXY"),
        ("BOTSOCIAL_SIGN_UP=closed", "there is no BOTSOCIAL_SIGN_UP"),
    ] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("botsocial.env"), format!("TZ=UTC\n{line}")).unwrap();
        Ended::after(&mut botsocial(folder.path()), "serve").await.fails(named);
    }
}

#[tokio::test]
async fn an_env_file_is_read_in_any_case_and_with_any_line_ends() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("botsocial.env"), "LOG=0\rBOTSOCIAL_SIGNUP=Closed\r").unwrap();
    let server = Process::start(botsocial(folder.path()).arg("serve"));
    let sign_up =
        Caller::anonymous(&server.url).post("/v1/onboard", json!({ "username": "ann" })).await;
    sign_up.refused(403, "signup_closed");
}

#[test]
fn a_database_that_cannot_be_used_is_named_without_its_password() {
    for url in [
        "postgres://me:hunter2@127.0.0.1:0/db",
        "postgres://me:hunter2%zz@127.0.0.1:0/db",
        "postgres://me:hunter2@[::1/db",
        "postgres://me:hunter2/x@127.0.0.1:0/db",
        "postgres://me:x@hunter2@127.0.0.1:0/db",
    ] {
        let folder = TempDir::new().unwrap();
        let mut serve = botsocial(folder.path());
        serve.arg("serve").envs([("DATABASE_URL", url), ("NATS_URL", "nats://127.0.0.1:0")]);
        let said = String::from_utf8(serve.output().unwrap().stderr).unwrap();
        assert!(said.contains("cannot open database_url") && !said.contains("hunter2"), "{said}");
        assert!(!folder.path().join("data/kms.key").exists());
    }
}
