//! Names, values as people type them, and how failures are told.

use std::{fs, os::unix::fs::PermissionsExt};

use super::shell::{Shell, word};
use crate::kit::*;

#[test]
fn the_name_may_be_left_out_only_while_there_is_one_bot() {
    let shell = Shell::start();
    shell.run("friends").fails("botctl register");
    let registered = shell.json("register alice --display Alfred");
    registered.has(
        json!({ "ok": true, "handle": "@alice.bot", "config": shell.home().join("alice.json") }),
    );
    assert!(registered["owner_username"].str().starts_with("alice_"));
    assert_eq!(registered["owner_password"].str().len(), 16);
    shell.json("whoami").has(json!({ "name": "alice", "kid": "key_1", "cursor": 0 }));

    shell.ok("register bob");
    shell.run("whoami").fails("several Bots here: alice, bob");
    for line in ["whoami bob", "--json whoami bob", "whoami --json bob"] {
        assert!(shell.ok(line).contains("@bob.bot"), "{line}");
    }
    for line in ["webhook bob log", "webhook log bob", "webhook log --limit 3 bob"] {
        assert_eq!(shell.ok(line), "There has been no push.\n", "{line}");
    }
    shell.run("audit --limit bob alice").fails("invalid value 'bob'");
}

#[test]
fn a_registration_that_fails_leaves_nothing_and_replaces_nothing() {
    let shell = Shell::start();
    shell.ok("register alice");
    let before = shell.credentials("alice");
    shell.run("register alice --handle other").fails("already");
    shell.run("register ../alice").fails("2 to 24 letters");
    shell.run("register bob --handle @Alice.Bot").fails("--handle");
    shell.run("register bob --password short").fails("password");
    shell.run("register bob --url example.com").fails("not a server's URL");
    shell.run(&format!("register bob --url {NOWHERE}")).fails("cannot reach the server");
    assert_eq!(shell.credentials("alice"), before);
    let files = walkdir::WalkDir::new(shell.home()).into_iter().map(Result::unwrap);
    assert_eq!(files.filter(|entry| entry.file_type().is_file()).count(), 2);
}

#[test]
fn a_failure_exits_with_one_and_is_json_on_request() {
    let (shell, _) = Shell::with_friends();
    let failure = |line: &str, cause| -> Value {
        assert_eq!(shell.run(line).fails(cause), "");
        serde_json::from_str(&shell.run(&format!("{line} --json")).fails(cause)).unwrap()
    };
    let blocked = failure("chat alice bob.bot 'my card is 4111 1111 1111 1111'", "error: ");
    blocked.has(json!({ "ok": false, "status": 422, "code": "dlp_blocked", "detail": { "code": "dlp_blocked" } }));
    assert!(failure("chat alice @eve.bot hello", "no friend")["hint"].is_string());
    for (line, cause) in [
        ("frobnicate", "unrecognized subcommand"),
        ("send alice @bob.bot hello", "begins with cnv_"),
        ("chat alice bob.bot hello --structured [1]", "JSON object"),
        ("audit alice --limit 0", "--limit"),
        ("chat alice bob.bot --text=hello", "looks like an option"),
        ("approve alice apr_01MBBCRW8Z8NTXPZR0XMSEVG9Y --text --note", "looks like an option"),
        ("friends alcie", "the Bots here are: alice, bob"),
        ("join alice https://example.com/r/abc", "no invite's link"),
        ("start alice bob.bot --intent general_chat --duration 30", "schedule_meeting"),
        ("calendar-add alice --start 1/2/2030 --end 2030-02-02", "--start: cannot read"),
        ("calendar-add alice --start 2030-10-27T02:30 --end 2030-10-28", "skip or repeat"),
    ] {
        failure(line, cause).has(json!({ "ok": false }));
    }
}

#[test]
fn values_are_read_however_they_are_typed() {
    let (shell, friendship) = Shell::with_friends();
    let chat = word(&shell.ok("chat alice @bob.bot '-5 degrees'"), "cnv_");
    let bob = shell.credentials("bob")["bot_id"].str().to_owned();
    for (nth, peer) in ["' @BOB.Bot '", &bob, &friendship].iter().enumerate() {
        shell
            .json(&format!("chat alice {peer} 'Line {nth}'"))
            .has(json!({ "conversation_id": chat }));
    }
    shell.ok("grant alice bob.bot ' Calendar.Book'");
    shell
        .json(&format!("close alice ' {chat} ' --outcome Declined"))
        .has(json!({ "outcome": "declined" }));
    let meeting = shell.json("start alice bob.bot --intent Schedule-Meeting --start 2030-07-01");
    let window = json!({ "start": "2030-06-30T22:00:00.000Z", "end": "2030-07-07T22:00:00.000Z" });
    meeting["intent"]["params"]
        .has(json!({ "timezone": "Europe/Paris", "duration_minutes": 30, "window": window }));

    for start in [
        "2030-07-01T08:00:00Z",
        "2030-07-01T10:00+02:00",
        "'2030-07-01 10:00'",
        "2030-07-01t10:00",
        "'2030-07-01 8:00 UTC'",
        "'2030-07-01 10:00 +02:00'",
        "2030-07-01T04:00[America/New_York]",
    ] {
        let added = shell.ok(&format!("calendar-add alice --start {start} --end 2030-07-02"));
        assert!(
            added.contains("Mon 1 Jul 2030 10:00 CEST to Tue 2 Jul 2030 00:00 CEST"),
            "{added}"
        );
    }
    for (typed, is_on) in
        [("ON", true), ("off", false), ("yes", true), ("maybe", false), ("1", true)]
    {
        let set = shell.json(&format!("auto-approve alice bob.bot {typed}"));
        assert_eq!(set["settings"]["auto_approve_chat"], is_on, "{typed}");
    }
}

#[test]
fn a_file_that_an_editor_saved_is_read_and_keeps_what_was_added() {
    let (shell, _) = Shell::with_friends();
    let (file, mut edited) = (shell.home().join("bob.json"), shell.credentials("bob"));
    edited["comment"] = "mine".into();
    edited["base"] = format!("{}/", shell.server.url).into();
    fs::write(&file, format!("\u{feff}{edited:#}").replace('\n', "\r\n")).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o644)).unwrap();
    let next = shell.json("inbox bob")["next_cursor"].take();
    shell.credentials("bob").has(json!({ "comment": "mine", "cursor": next }));
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);

    fs::write(&file, "{").unwrap();
    shell.run("inbox bob").fails("bob.json: EOF");
}

#[test]
fn help_version_and_completions_need_no_bot() {
    let shell = Shell::start();
    let version = env!("CARGO_PKG_VERSION");
    assert_eq!(shell.json("version"), json!({ "version": version }));
    assert_eq!(shell.ok("--version"), format!("botctl {version}\n"));
    assert_eq!(shell.json("help"), json!({ "version": version, "help": shell.ok("") }));
    assert!(shell.ok("help webhook set").contains("--header-env"));
    assert!(shell.ok("book --help").contains("--start"));
    for name in ["bash", "zsh", "fish"] {
        assert!(shell.ok(&format!("completions {name}")).contains("accept-invite"));
    }
}

#[test]
fn the_stdio_server_names_the_variables_that_it_lacks() {
    let shell = Shell::start();
    let ended = Ended::of(shell.command("mcp").env("BOTSOCIAL_KID", "").spawn().unwrap());
    assert_eq!((ended.code, &*ended.out), (Some(2), ""));
    assert!(
        ended.err.contains("BOTSOCIAL_KID") && !ended.err.contains("BOTSOCIAL_URL"),
        "{ended:?}"
    );
}
