//! Data that an earlier schema holds is all there after the migration.

use std::{fs, path::Path};

use super::household::Household;
use crate::{guards::outside::ALLOW_PRIVATE, kit::*};

/// Each folder here is the data of one schema, with what its owners saw. None is ever changed.
const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

/// The origin in a fixture's links.
const SETTINGS: [(&str, &str); 2] =
    [ALLOW_PRIVATE, ("PUBLIC_BASE_URL", "https://bots.example.com")];

/// Puts back the schemas in which nothing was signed or suspended.
const BEFORE_CHECKPOINTS: [(&str, &str); 2] = [
    (
        "botsocial.db",
        "DROP TABLE oauth_codes;
        DROP TABLE oauth_grants;
        ALTER TABLE tokens DROP COLUMN audience;
        ALTER TABLE tokens DROP COLUMN expires_at;
        CREATE INDEX letters_by_relationship ON letters (relationship_id, status);
        DROP TABLE signup_codes;
        ALTER TABLE head DROP COLUMN audit_checkpoint;
        ALTER TABLE head DROP COLUMN sealed_retired_key;
        ALTER TABLE owners DROP COLUMN signed_up_from;
        ALTER TABLE owners DROP COLUMN suspended_at;
        ALTER TABLE tokens DROP COLUMN suspended;
        DELETE FROM __diesel_schema_migrations WHERE version IN ('0008', '0009');",
    ),
    (
        "audit.db",
        "ALTER TABLE audit_progress DROP COLUMN checkpoint;
        DELETE FROM __diesel_schema_migrations WHERE version IN ('0003', '0004');",
    ),
];

/// Puts back the schema in which lines, events and cards were found by index.
const BEFORE_LISTS: &str = "
    DROP TABLE list_ends;
    DROP TABLE list_parts;
    DROP INDEX cards_by_owner;
    ALTER TABLE cards DROP COLUMN listed;
    ALTER TABLE head DROP COLUMN audit_stamp;
    CREATE INDEX cards_by_owner ON cards (owner_id, status, seq);
    CREATE INDEX events_by_bot ON events (bot_id, seq);
    CREATE INDEX messages_by_sender ON messages (sender_bot, created_at);
    CREATE INDEX messages_by_conversation ON messages (conversation_id, seq);
    DELETE FROM __diesel_schema_migrations WHERE version = '0007';
";

/// The `field` of each item of a list, oldest first, read seven at a time from its newest end.
async fn paged(reader: &Person, path: &str, items: &str, field: &str) -> Vec<Value> {
    let (mut all, mut before) = (Vec::new(), json!(i64::MAX));
    while !before.is_null() {
        let mut page = reader.login.get(&format!("{path}limit=7&before={before}")).await.ok();
        all.splice(..0, page[items].each(field));
        before = page["next_before"].take();
    }
    all
}

#[test]
fn lines_events_cards_and_budgets_outlast_the_move_to_lists() {
    let limits = [
        ("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "1000"),
        ("BOTSOCIAL_DRAFTS_PER_BOT_PER_HOUR", "1000"),
    ];
    World::run_on_files(&limits, async |world| {
        let (alice, bob, friendship) = world.friends().await;
        alice.auto_approves(&friendship).await;
        let (mut texts, mut lines, mut cards) = (Vec::new(), Vec::new(), Vec::new());
        for is_migrated in [false, true] {
            let mut chat = Value::Null;
            for _ in 0..130 {
                let text = texts.push_mut(format!("This is line {}.", texts.len()));
                let mut sent = alice.says(&bob, text).await.ok();
                lines.push(sent["message"]["message_id"].take());
                cards.push(sent["message"]["approval_id"].take());
                chat = sent["conversation_id"].take();
            }
            if !is_migrated {
                world.stop().await;
                world.home.database("botsocial.db").batch_execute(BEFORE_LISTS).unwrap();
                world.start().await;
            }

            let chat = format!("/v1/conversations/{}?", chat.str());
            assert_eq!(paged(&bob, &chat, "messages", "/message_id").await, lines);
            let approved = "/v1/approvals?status=approved&";
            assert_eq!(paged(&alice, approved, "approvals", "/approval_id").await, cards);
            assert_eq!(bob.heard().await, texts);
            let bots = alice.login.get("/v1/bots").await.ok();
            assert_eq!(bots["bots"][0]["draft_budget"]["used"], texts.len());
        }
    });
}

fn copy_all(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
        let copy = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy).unwrap();
        } else {
            fs::write(copy, fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

#[test]
fn the_data_of_every_earlier_release_opens_whole() {
    let fixtures: Vec<_> =
        fs::read_dir(FIXTURES).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!fixtures.is_empty());
    for fixture in fixtures {
        World::run_on_files(&SETTINGS, async |world| {
            world.stop().await;
            fs::remove_dir_all(world.data_dir()).unwrap();
            copy_all(&fixture.join("data"), world.data_dir());
            world.start().await;

            let household = fs::read(fixture.join("household.json")).unwrap();
            let household: Household = serde_json::from_slice(&household).unwrap();
            household.assert_unchanged(&world.anyone).await;
            household.assert_works(&world.anyone).await;
            // A schema from before OAuth has none.
            if let Ok(kept) = fs::read(fixture.join("oauth.json")) {
                let (id, pair) = serde_json::from_slice(&kept).unwrap();
                let app = App { anyone: world.anyone.clone(), id };
                assert!(app.gets_in(&pair).await);
                assert!(app.gets_in(&app.refreshes(&pair).await.ok()).await);
            }
            assert!(!world.operator("audit verify").await.ok().contains("accepted"));
        });
    }
}

#[test]
#[ignore = "run it once for each release that changes a schema: FIXTURE=schema-MAIN-AUDIT"]
fn keep_the_data_of_this_release() {
    World::run_on_files(&SETTINGS, async |world| {
        let fixture = Path::new(FIXTURES).join(std::env::var("FIXTURE").unwrap());
        let household = Household::set_up(&world.anyone).await;
        fs::create_dir_all(FIXTURES).and_then(|()| fs::create_dir(&fixture)).unwrap();
        fs::write(fixture.join("household.json"), json!(household).to_string() + "\n").unwrap();
        let app = App::register(&world.anyone).await;
        let pair = app.connects(&world.person("erin").await).await;
        fs::write(fixture.join("oauth.json"), json!([app.id, pair]).to_string() + "\n").unwrap();
        world.operator(&format!("backup {}/data", fixture.display())).await.ok();
    });
}

#[test]
fn data_is_backed_up_before_it_is_migrated_and_an_unsigned_log_is_then_signed() {
    World::run_on_files(&SETTINGS, async |world| {
        let household = Household::set_up(&world.anyone).await;
        world.restart().await;
        assert!(!world.data_dir().join("backups").exists());
        world.stop().await;
        for (name, downgrade) in BEFORE_CHECKPOINTS {
            world.home.database(name).batch_execute(downgrade).unwrap();
        }
        assert!(world.operator("doctor").await.out.contains("will be migrated"));

        fs::write(world.data_dir().join("backups"), "in the way").unwrap();
        world.operator("serve").await.fails("cannot back up before migrating");
        fs::remove_file(world.data_dir().join("backups")).unwrap();
        // The log is migrated, and then the main database is not.
        let mut db = world.home.database("botsocial.db");
        db.batch_execute("CREATE TABLE signup_codes (in_the_way)").unwrap();
        world.operator("serve").await.fails("migrating");
        db.batch_execute("DROP TABLE signup_codes").unwrap();
        world.start().await;
        // The older schema had no place for this.
        db.batch_execute("UPDATE owners SET signed_up_from = '127.0.0.1'").unwrap();
        drop(db);
        household.assert_unchanged(&world.anyone).await;
        assert!(world.operator("audit verify").await.ok().contains("accepted unchecked"));

        let backup = world.data_dir().join("backups/schema-0007-0004");
        assert!(!backup.join("kms.key").exists());
        world.stop().await;
        world.operator(&format!("restore --replace {}", backup.display())).await.ok();
        assert!(world.operator("doctor").await.out.contains("will be migrated"));
        world.start().await;
        household.assert_works(&world.anyone).await;
    });
}

#[test]
fn a_newer_schema_is_refused_and_left_as_it_is() {
    for name in ["botsocial.db", "audit.db"] {
        World::run_on_files(&[], async |world| {
            world.stop().await;
            let newer = "INSERT INTO __diesel_schema_migrations (version) VALUES ('9999')";
            world.home.database(name).batch_execute(newer).unwrap();
            let before = world.home.stored();
            for command in ["serve", "admin list", "rotate-key", "audit verify"] {
                world.operator(command).await.fails("schema 9999, from a newer Bot Social");
            }
            assert!(world.home.stored() == before);

            let undo = "DELETE FROM __diesel_schema_migrations WHERE version = '9999'";
            world.home.database(name).batch_execute(undo).unwrap();
            world.start().await;
        });
    }
}
