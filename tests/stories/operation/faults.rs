//! A store that fails loses nothing, says so, and works again afterwards.

use crate::{guards::errands::file, kit::*};

/// Asserts that the `count` lines which Bob has are all there are, each with its card and record.
async fn assert_only(alice: &Person, bob: &Person, count: usize) {
    let delivered = bob.events("message.received").await.each("/message_id");
    assert_eq!(delivered.len(), count);
    assert_eq!(alice.audited("message.drafted").await.each("/subject"), delivered);
    assert_eq!(alice.audited("message.delivered").await.each("/subject"), delivered);
    let cards = alice.login.get("/v1/approvals?status=all").await.ok();
    assert_eq!(cards["approvals"].list().len(), count);
}

#[test]
fn whichever_write_of_a_line_fails_none_of_it_is_left() {
    let unpaced = [
        ("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "999"),
        ("BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR", "999"),
    ];
    World::run_with(&unpaced, async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.auto_approves(&friendship).await;
        let mut db = world.home.database("botsocial.db");
        let mut tables = db.tables();
        tables.retain(|table| table == "audit_outbox" || !table.starts_with("audit_"));

        let mut failed = Vec::new();
        for (number, table) in tables.iter().enumerate() {
            for event in ["INSERT", "UPDATE"] {
                db.trap(event, table);
            }
            let line = json!({
                "from_bot_id": alice.bot, "to": bob.bot,
                "text": format!("This is line {number}"), "idempotency_key": format!("the-line-{number}"),
            });
            let first = alice.assistant.tool("send_as_member", line.clone()).await;
            for event in ["INSERT", "UPDATE"] {
                db.release(event);
            }
            if first.outcome.is_err() {
                first.refused(500, "internal_error");
                assert_only(&alice, &bob, number).await;
                failed.push(table.as_str());
            }
            alice.assistant.tool("send_as_member", line).await.ok();
        }
        assert_only(&alice, &bob, tables.len()).await;
        for table in ["head", "messages", "cards", "events", "audit_outbox", "idempotency_keys"] {
            assert!(failed.contains(&table), "{table} is not among {failed:?}");
        }
    });
}

#[test]
fn records_wait_while_the_audit_log_cannot_be_written() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let mut log = world.home.database("audit.db");
        log.trap("UPDATE", "audit_progress");
        alice.tells(&bob, "Tennis on Saturday?").await;
        alice.login.get("/v1/audit-events").await.refused(500, "internal_error");
        log.release("UPDATE");
        assert_only(&alice, &bob, 1).await;
    });
}

#[test]
fn a_locked_database_puts_writes_off_and_still_answers_reads() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.auto_approves(&friendship).await;
        alice.says(&bob, "Tennis on Saturday?").await.ok();
        assert_only(&alice, &bob, 1).await;
        let mut db = world.home.database("botsocial.db");
        db.lock();

        let refusal = alice.says(&bob, "Or Sunday?").await.refused(503, "overloaded");
        assert!(refusal["message"].str().contains("locked, and nothing was changed"));
        assert_only(&alice, &bob, 1).await;
        db.batch_execute("COMMIT").unwrap();
        alice.says(&bob, "Or Sunday?").await.ok();
        assert_only(&alice, &bob, 2).await;
    });
}

/// No file of the server may be written, so every commit fails as it would on a full disk.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_fails_each_commit_whole_and_the_server_recovers_by_itself() {
    let folder = tempfile::TempDir::new().unwrap();
    let server =
        Process::start(botsocial(folder.path()).arg("serve").stderr(std::process::Stdio::null()));
    let (anyone, pid) = (Caller::anonymous(&server.url), server.child.id().try_into().unwrap());
    let allow = |bytes| {
        rlimit::prlimit(pid, rlimit::Resource::FSIZE, Some((bytes, rlimit::INFINITY)), None)
            .unwrap();
    };
    let alice = Person::onboard(&anyone, "/v1/onboard", "alice").await;
    let bob = Person::onboard(&anyone, "/v1/onboard", "bob").await;
    alice.auto_approves(&alice.joins(&bob.invite().await).await).await;
    alice.says(&bob, "Tennis on Saturday?").await.ok();

    allow(0);
    alice.says(&bob, "Or Sunday?").await.refused(500, "internal_error");
    alice
        .login
        .post("/v1/attachments", file("notes.txt", "Hello"))
        .await
        .refused(500, "internal_error");
    anyone.get("/readyz").await.refused(503, "overloaded");
    anyone.get("/healthz").await.ok();
    assert_eq!(bob.heard().await, ["Tennis on Saturday?"]);

    allow(rlimit::INFINITY);
    anyone.get("/readyz").await.ok();
    alice.says(&bob, "Or Sunday?").await.ok();
    assert_only(&alice, &bob, 2).await;
    assert!(stored_in(&folder.path().join("data/botsocial.db.files")).is_empty());
    super::run(folder.path(), "doctor").await.ok();
}

#[tokio::test]
async fn below_the_disk_floor_only_sign_ups_and_uploads_stop() {
    let folder = tempfile::TempDir::new().unwrap();
    let server = super::serve(folder.path());
    let anyone = Caller::anonymous(&server.url);
    let alice = Person::onboard(&anyone, "/v1/onboard", "alice").await;
    let bob = Person::onboard(&anyone, "/v1/onboard", "bob").await;
    drop(server);
    let server = Process::start(
        botsocial(folder.path()).arg("serve").env("BOTSOCIAL_FREE_DISK_MB", "4000000000"),
    );
    anyone.follow(&server.url);

    for door in ["/v1/owners", "/v1/onboard", "/v1/onboard/flybot"] {
        let account = json!({ "username": "carol", "password": PASSWORD, "display_name": "Carol" });
        anyone.post(door, account).await.refused(507, "disk_full");
    }
    alice.login.post("/v1/attachments", file("notes.txt", "Hello")).await.refused(507, "disk_full");
    let link = alice.assistant.tool("upload_attachment", json!({ "name": "notes.txt" })).await.ok();
    let link = link["upload_url"].str().trim_start_matches(&server.url).to_owned();
    Caller::send(anyone.request("PUT", &link).body("Hello")).await.refused(507, "disk_full");
    alice.joins(&bob.invite().await).await;
    alice.tells(&bob, "Tennis on Saturday?").await;
    assert_only(&alice, &bob, 1).await;
}
