//! The hash-chained audit log.

use std::{fs, os::unix::fs::FileExt};

use crate::kit::*;

fn open_log(world: &World) -> Database {
    world.home.database("audit.db")
}

#[test]
fn an_owner_reads_their_own_records_by_subject_and_by_page() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let sent = alice.tells(&bob, "a private word").await;
        let about_chat =
            format!("/v1/audit-events?subject={}", sent["conversation_id"].str().to_uppercase());
        let drafting =
            ["policy.decision", "conversation.created", "policy.decision", "message.drafted"];
        let hers = alice.login.get(&about_chat).await.ok()["events"].each("/action");
        assert_eq!(hers, [&drafting[..], &["message.delivered"]].concat());
        assert_eq!(
            bob.login.get(&about_chat).await.ok()["events"].each("/action"),
            ["message.delivered"]
        );
        world.person("eve").await.login.get(&about_chat).await.ok().has(json!({ "events": [] }));

        let whole = alice.login.get("/v1/audit-events").await.ok();
        assert_eq!(whole["chain"]["count"], whole["events"].list().len());
        assert!(!whole.to_string().contains("private word"));
        let (mut paged, mut before) = (Vec::new(), json!(i64::MAX));
        while !before.is_null() {
            let mut page =
                alice.login.get(&format!("/v1/audit-events?limit=4&before={before}")).await.ok();
            paged.splice(..0, page["events"].list().to_vec());
            before = page["next_before"].take();
        }
        assert_eq!(paged, whole["events"].list());
    });
}

#[test]
fn a_change_to_the_log_of_a_stopped_server_shows_in_the_first_query() {
    World::run_with(&[("BOTSOCIAL_INVITES_PER_OWNER_PER_DAY", "500")], async |world| {
        let alice = world.person("alice").await;
        for _ in 0..2 {
            alice.login.get("/v1/audit-events").await.ok()["chain"].has(json!({ "ok": true }));
            world.restart().await;
        }
        // Enough that the check at the start is still under way when the query comes.
        for _ in 0..500 {
            alice.invite().await;
        }
        let last =
            alice.login.get("/v1/audit-events?limit=1").await.ok()["events"][0]["seq"].take();
        world.stop().await;
        open_log(world).forge(&format!("UPDATE audit_events SET actor = '' WHERE seq = {last}"));
        world.start().await;
        let chain = alice.login.get("/v1/audit-events").await.ok()["chain"].take();
        chain.has(json!({ "ok": false, "broken_at": last }));
    });
}

#[test]
fn a_write_around_sqlite_shows_at_once_and_after_a_restart() {
    World::run_on_files(&[], async |world| {
        let alice = world.person("alice").await;
        world.restart().await;
        alice.login.get("/v1/audit-events").await.ok()["chain"].has(json!({ "ok": true }));
        open_log(world).batch_execute("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        alice.login.get("/v1/audit-events").await.ok()["chain"].has(json!({ "ok": true }));

        let path = world.data_dir().join("audit.db");
        let (bytes, file) = (fs::read(&path).unwrap(), fs::File::options().write(true).open(&path));
        let places = (0..).zip(bytes.windows(11)).filter(|(_, text)| text == b"owner.login");
        for (at, _) in places {
            file.as_ref().unwrap().write_all_at(b"O", at).unwrap();
        }
        for _ in 0..2 {
            alice.login.get("/v1/audit-events").await.ok()["chain"].has(json!({ "ok": false }));
            world.restart().await;
        }
    });
}

#[test]
fn a_name_that_is_slipped_in_before_its_twin_is_not_shown() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let before = alice.login.get("/v1/audit-events").await.ok();
        let slip = r#"UPDATE audit_events SET data = '{"handle":"FORGED",' || substr(data, 2)
            WHERE action = 'bot.registered'"#;
        open_log(world).forge(slip);
        let after = alice.login.request("GET", "/v1/audit-events").send().await.unwrap();
        assert_eq!(after.text().await.unwrap(), before.to_string());
    });
}

#[test]
fn a_panic_between_the_two_files_loses_and_repeats_no_record() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        for _ in 0..3 {
            world.faults.panic_once_in("audit, between its two files");
            alice.invite().await;
            // Either this query or the background work meets the panic.
            let _ = alice.login.get("/v1/audit-events").await;
        }
        assert_eq!(alice.audited("invite.created").await.list().len(), 3);
    });
}

#[test]
fn a_name_that_spells_an_id_in_another_case_does_not_stop_the_log() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let key = alice.login.get("/v1/bots").await.ok()["bots"][0]["keys"][0]["public_key"].take();
        let added = json!({ "kid": alice.bot.to_lowercase(), "value": key });
        alice.login.post(&format!("/v1/bots/{}/keys", alice.bot), added).await.ok();
        alice.audited("bot.key_added").await.has(json!([{ "subject": alice.bot }]));
    });
}

#[test]
fn a_database_that_is_behind_its_log_loses_no_new_record() {
    World::run_on_files(&[], async |world| {
        let alice = world.person("alice").await;
        alice.audited("owner.login").await;
        world.operator("backup copy").await.ok();
        alice.invite().await;
        world.stop().await;
        let [old, database] =
            ["copy/botsocial.db", "botsocial.db"].map(|name| world.data_dir().join(name));
        fs::copy(old, database).unwrap();
        world.start().await;
        alice.invite().await;
        assert_eq!(alice.audited("invite.created").await.list().len(), 2);
    });
}
