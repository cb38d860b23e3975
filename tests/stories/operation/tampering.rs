//! Whatever is done to the audit log shows, and goes on showing.

use std::fs;

use sha2::{Digest, Sha256};

use crate::kit::*;

/// Makes the statements that a forger runs, from the number of records.
type Forgery = fn(&World, i64) -> String;

/// Changes the actor of record 3, and gives it and all after it the hashes that then fit.
fn rewrite(world: &World, _: i64) -> String {
    let mut log = world.home.database("audit.db");
    let mut records = Vec::new();
    for column in ["id", "ts", "actor", "action", "subject", "owners", "data"] {
        let values =
            log.texts(&format!("SELECT coalesce({column}, '') FROM audit_events ORDER BY seq"));
        records.extend((records.len()..values.len()).map(|index| json!({ "seq": index + 1 })));
        for (record, text) in records.iter_mut().zip(values) {
            let is_json = ["owners", "data"].contains(&column);
            record[column] = if is_json {
                text.parse().unwrap()
            } else {
                json!(Some(text).filter(|text| !text.is_empty()))
            };
        }
    }
    records[2]["actor"] = "platform".into();
    let mut hash = "0".repeat(64);
    let update = |record: &Value| {
        let digest =
            Sha256::new_with_prefix(&hash).chain_update(serde_jcs::to_vec(record).unwrap());
        let previous = std::mem::replace(&mut hash, hex::encode(digest.finalize()));
        let (actor, seq) = (record["actor"].str(), &record["seq"]);
        format!(
            "UPDATE audit_events SET actor = '{actor}', prev_hash = '{previous}', hash = '{hash}' WHERE seq = {seq};"
        )
    };
    records.iter().map(update).collect::<Vec<_>>().concat()
}

/// The statement that puts `new` for `old` throughout a column.
fn replacing(world: &World, (table, column): (&str, &str), old: &str, new: &str) -> String {
    let replaced = world.home.database("audit.db").pick(
        format!("replace({column}, '{old}', '{new}')"),
        format!("convert_to(replace(convert_from({column}, 'UTF8'), '{old}', '{new}'), 'UTF8')"),
    );
    format!("UPDATE {table} SET {column} = {replaced}")
}

/// Each forgery, and the record at which it shows: from the start, or if not positive from the end.
const FORGERIES: [(Forgery, i64); 10] = [
    (|world, _| replacing(world, ("audit_postings", "seqs"), ",3,", ","), 3),
    (|_, _| "UPDATE audit_postings SET seqs = 'not json'".into(), 2),
    (|_, _| "UPDATE audit_events SET actor = 'platform' WHERE seq = 3".into(), 3),
    (|_, _| "UPDATE audit_events SET data = 'not json' WHERE seq = 3".into(), 3),
    (|_, _| "DELETE FROM audit_events WHERE seq = 3".into(), 3),
    (
        |_, _| {
            "UPDATE audit_events SET seq = -seq WHERE seq IN (3, 4);
            UPDATE audit_events SET seq = 7 + seq WHERE seq < 0"
                .into()
        },
        3,
    ),
    (|_, records| format!("DELETE FROM audit_events WHERE seq > {records} - 2"), -1),
    (
        |_, records| {
            format!(
                "DELETE FROM audit_events WHERE seq = {records}; UPDATE audit_progress SET checkpoint = NULL"
            )
        },
        0,
    ),
    (rewrite, 0),
    (
        |_, _| {
            "INSERT INTO audit_events SELECT 0, id, ts, actor, action, subject, owners, data, prev_hash, hash
            FROM audit_events WHERE seq = 3"
                .into()
        },
        1,
    ),
];

async fn chain(owner: &Person) -> Value {
    owner.login.get("/v1/audit-events").await.ok()["chain"].take()
}

/// Alice, and how many records the server has.
async fn alice_and_records(world: &World) -> (Person, i64) {
    let alice = world.person("alice").await;
    let last = alice.audited("owner.login").await[0]["seq"].as_i64().unwrap();
    assert!(
        world.operator("audit verify").await.ok().contains(&format!("{last} records is whole"))
    );
    (alice, last)
}

#[test]
fn an_edit_a_removal_a_swap_a_cut_tail_and_a_rewrite_each_show() {
    for ((forge, place), is_running) in FORGERIES.iter().flat_map(|one| [(one, true), (one, false)])
    {
        World::run(async |world| {
            let (alice, records) = alice_and_records(world).await;
            let (forgery, broken_at) =
                (forge(world, records), if *place > 0 { *place } else { records + place });
            if !is_running {
                world.stop().await;
            }
            world.home.database("audit.db").forge(&forgery);
            world.operator("audit verify").await.fails(&format!("broken at record {broken_at};"));
            if is_running {
                assert_eq!(chain(&alice).await["broken_at"], broken_at, "{forgery}");
                world.stop().await;
            }

            // No later checkpoint covers it up.
            world.start().await;
            for _ in 0..3 {
                alice.invite().await;
                assert_eq!(chain(&alice).await["ok"], false, "{forgery}");
            }
            world.operator("audit verify").await.fails("is broken");
        });
    }
}

#[test]
fn the_log_refuses_a_plain_update_or_delete() {
    World::run(async |world| {
        alice_and_records(world).await;
        for change in ["UPDATE audit_events SET actor = ''", "DELETE FROM audit_events"] {
            let refusal = world.home.database("audit.db").batch_execute(change).unwrap_err();
            assert!(refusal.to_string().contains("append-only"));
        }
    });
}

#[test]
fn an_older_copy_of_the_log_is_a_cut_tail() {
    World::run_on_files(&[], async |world| {
        let (alice, records) = alice_and_records(world).await;
        world.operator("backup copy").await.ok();
        alice.invite().await;
        world.stop().await;
        fs::copy(world.data_dir().join("copy/audit.db"), world.data_dir().join("audit.db"))
            .unwrap();
        world.start().await;
        chain(&alice).await.has(json!({ "ok": false, "broken_at": records + 1 }));
    });
}

#[test]
fn checkpoints_that_are_removed_or_forged_stop_the_start() {
    for is_removed in [true, false] {
        World::run(async |world| {
            let (alice, _) = alice_and_records(world).await;
            world.stop().await;
            let places = [
                ("audit.db", "audit_progress", "checkpoint"),
                ("botsocial.db", "head", "audit_checkpoint"),
            ];
            for (name, table, column) in places {
                let forged = replacing(world, (table, column), r#""seq":"#, r#""seq":1"#);
                let change =
                    if is_removed { format!("UPDATE {table} SET {column} = NULL") } else { forged };
                world.home.database(name).batch_execute(&change).unwrap();
            }
            for command in ["serve", "audit verify", "admin list"] {
                world.operator(command).await.fails("has no checkpoint that this server signed");
            }

            world.operator("audit accept").await.ok();
            world.start().await;
            assert_eq!(chain(&alice).await["ok"], true);
            assert!(world.operator("audit verify").await.ok().contains("accepted unchecked"));
        });
    }
}

#[test]
fn a_lost_log_stops_the_start_until_the_operator_accepts_the_loss() {
    World::run_on_files(&[], async |world| {
        let (alice, records) = alice_and_records(world).await;
        let key = world.anyone.get("/v1/platform").await.ok()["platform_key"]["public_key"].take();
        world.stop().await;
        fs::remove_file(world.data_dir().join("audit.db")).unwrap();
        world.operator("audit verify").await.fails("missing or empty");
        world
            .operator("serve")
            .await
            .fails(&format!("is missing or empty, and had {records} records"));

        world.operator("audit accept").await.ok();
        world.start().await;
        alice.invite().await;
        chain(&alice).await.has(json!({ "ok": true, "count": 1 }));
        let verify = format!("audit verify --key {}", key.str());
        assert!(world.operator(&verify).await.ok().contains("accepted unchecked"));
    });
}

#[test]
fn a_forged_index_shows_no_one_elses_record_and_skips_none_of_ones_own() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let page = async || alice.login.get("/v1/audit-events?limit=2").await.ok()["events"].take();
        let (newest, bobs) = (page().await, bob.audited("owner.login").await[0]["seq"].take());
        let forgery = format!(
            "INSERT INTO audit_postings VALUES ('{}', '', {bobs}, '[2,3,4,{bobs}]')",
            alice.owner_id
        );
        world.home.database("audit.db").batch_execute(&forgery).unwrap();
        assert_eq!(page().await, json!([newest[1]]));
    });
}

#[test]
fn winding_back_the_logs_schema_does_not_get_a_cut_tail_signed() {
    World::run_on_files(&[], async |world| {
        let (alice, records) = alice_and_records(world).await;
        world.stop().await;
        let forgery = format!(
            "DELETE FROM audit_events WHERE seq = {records};
            ALTER TABLE audit_progress DROP COLUMN checkpoint;
            DELETE FROM __diesel_schema_migrations WHERE version = '0003'"
        );
        world.home.database("audit.db").forge(&forgery);
        world.start().await;
        chain(&alice).await.has(json!({ "ok": false, "broken_at": records }));
    });
}
