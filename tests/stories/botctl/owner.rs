//! The owner's login is apart from the Bot's credentials.

use std::fs;

use super::shell::{Shell, word};
use crate::kit::*;

#[tokio::test]
async fn once_the_owner_has_their_own_password_the_bot_can_decide_nothing() {
    let shell = Shell::start();
    let registered = shell.json("register alice");
    let file = shell.credentials("alice").to_string();
    assert!(!file.contains("otk_") && !file.contains(registered["owner_password"].str()), "{file}");

    let provisional = &registered["owner_password"];
    let account = json!({ "username": registered["owner_username"], "password": provisional });
    let login = shell
        .anyone
        .holding(&shell.anyone.post("/v1/auth/login", account).await.ok()["owner_token"]);
    login.get("/v1/me").await.ok().has(json!({ "password_provisional": true }));
    login
        .post(
            "/v1/me/password",
            json!({ "current_password": provisional, "new_password": PASSWORD }),
        )
        .await
        .ok();

    let card = word(&shell.ok("invite"), "apr_");
    for line in [&format!("approve {card}"), "approvals", "invite --as-owner", "audit", "resume"] {
        shell.run(line).fails("only the owner can do this");
    }
    shell.json("pending").has(json!({ "owner_approvals": null }));
    shell.feed("login", provisional.str()).fails("password");

    shell.feed("login", &format!("{PASSWORD}\r\n")).ok();
    shell.ok(&format!("approve {card}"));
    let kept = fs::read(shell.home().join("owners/alice.login")).unwrap();
    let kept =
        shell.anyone.holding(&serde_json::from_slice::<Value>(&kept).unwrap()["owner_token"]);
    shell.ok("logout");
    shell.run("approvals").fails("botctl login");
    kept.get("/v1/me").await.refused(401, "unauthorized");
}

#[test]
fn the_login_can_be_kept_where_the_bot_does_not_look() {
    let shell = Shell::start();
    let as_owner = |line| {
        let mut command = shell.command(line);
        command.env("BOTSOCIAL_OWNER_HOME", shell.folder.path().join("private"));
        Ended::of(command.spawn().unwrap())
    };
    as_owner("register alice").ok();
    as_owner("approvals").ok();
    shell.run("approvals").fails("only the owner");
    assert!(!String::from_utf8_lossy(&stored_in(&shell.home())).contains("otk_"));
}

#[tokio::test]
async fn a_stopped_bot_goes_on_with_a_new_token() {
    let (shell, _) = Shell::with_friends();
    shell.ok("stop alice");
    shell.run("friends alice").fails("botctl token");
    shell.ok("resume alice");
    shell.ok("friends alice");

    let registered = shell.json("register carol");
    let account = json!({ "username": registered["owner_username"], "password": registered["owner_password"] });
    let login = shell.anyone.post("/v1/auth/login", account).await.ok()["owner_token"].take();
    let path = format!("/v1/bots/{}/token", registered["bot_id"].str());
    let token = shell.anyone.holding(&login).post(&path, json!({})).await.ok()["bot_token"].take();
    for wrong in [&login, &shell.credentials("bob")["bot_token"], &json!("btk_unknown")] {
        shell.feed("token carol", wrong.str()).fails("not a live token of @carol.bot");
    }
    shell.feed("token carol", &format!(" {}\n", token.str())).ok();
    shell.ok("friends carol");
}

#[test]
fn an_approved_booking_that_fails_is_a_failure() {
    let (shell, _) = Shell::with_friends();
    let chat = word(&shell.ok("start alice bob.bot --duration 30"), "cnv_");
    let free = shell.json(&format!("freebusy alice {chat}"));
    let slot = free["common_free_suggestions"].list().last().unwrap();
    let span = format!("--start {} --end {}", slot["start"], slot["end"]);
    let card = word(&shell.ok(&format!("book alice {chat} {span}")), "apr_");
    shell.ok(&format!("calendar-add alice {span}"));

    let told = shell.run(&format!("approve alice {card}"));
    assert_eq!(told.fails("calendar_conflict, and the card is still pending"), "");
    assert!(shell.ok("approvals alice").contains(&card));
}

#[test]
fn a_broken_audit_chain_is_a_failure() {
    let shell = Shell::start();
    shell.ok("register alice");
    assert!(shell.ok("audit --limit 1").ends_with("records is whole\n"));
    shell
        .folder
        .database("data/audit.db")
        .forge("UPDATE audit_events SET actor = 'platform' WHERE seq = 2");

    assert!(shell.run("audit").fails("broken at record 2").contains("bot.registered"));
    let told: Value = serde_json::from_str(&shell.run("audit --json").fails("broken")).unwrap();
    told.has(json!({ "ok": false, "detail": { "chain": { "ok": false } } }));
}

#[test]
fn a_login_that_is_spoilt_or_cannot_be_ended_is_still_removed() {
    let mut shell = Shell::start();
    shell.ok("register alice");
    shell.ok("register bob");
    let file = |name| shell.folder.path().join(format!(".bot-social/owners/{name}.login"));
    let (hers, his) = (file("alice"), file("bob"));
    for content in [fs::read(&his).unwrap(), Vec::new()] {
        fs::write(&hers, content).unwrap();
        shell.run("audit alice").fails("not signed in");
    }
    shell.ok("logout alice");
    shell.server.child.kill().unwrap();
    shell.server.child.wait().unwrap();
    shell.run("logout bob").fails(&shell.server.url);
    assert!(!hers.exists() && !his.exists());
}

#[test]
fn an_audit_export_verifies_with_no_server_and_no_home() {
    let shell = Shell::start();
    shell.ok("register alice");
    let saved = shell.json("export-audit audit.jsonl");
    assert!(saved["records"].as_u64() > Some(1));
    shell.run("export-audit audit.jsonl").fails("already exists");

    std::fs::remove_dir_all(shell.home()).unwrap();
    assert_eq!(
        shell.json(&format!("verify-audit audit.jsonl --key {}", saved["key"].str())),
        saved
    );
}
