//! Data that an earlier schema holds is all there after the migration.

use diesel::{Connection, SqliteConnection, connection::SimpleConnection};

use crate::kit::*;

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
    World::run_with(&limits, async |world| {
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
                let path = world.data_dir().join("botsocial.db");
                let mut db = SqliteConnection::establish(path.to_str().unwrap()).unwrap();
                db.batch_execute(BEFORE_LISTS).unwrap();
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
