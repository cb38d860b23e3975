//! What a line and a join write does not depend on the size of the room.

use futures_util::future::join_all;

use crate::kit::*;

/// Counts, by triggers, each row that is inserted, updated or deleted in the main tables or the audit log's.
struct Meter([Database; 2]);

const METERS: [(&str, &str); 2] = [("botsocial.db", "main_meter"), ("audit.db", "log_meter")];

impl Meter {
    fn install(world: &World) -> Self {
        Self(METERS.map(|(file, meter)| {
            let mut db = world.home.database(file);
            let mut tables = db.tables();
            let is_log = |table: &str| table.starts_with("audit_") && table != "audit_outbox";
            tables
                .retain(|table| !table.ends_with("meter") && is_log(table) == (file == "audit.db"));
            db.batch_execute(&format!(
                "CREATE TABLE {meter} (n BIGINT); INSERT INTO {meter} VALUES (0)"
            ))
            .unwrap();
            for (table, verb) in tables
                .iter()
                .flat_map(|table| ["INSERT", "UPDATE", "DELETE"].map(|verb| (table, verb)))
            {
                db.on(
                    &format!("meter_{table}_{verb}"),
                    (verb, table),
                    &format!("UPDATE {meter} SET n = n + 1"),
                );
            }
            db
        }))
    }

    /// The rows that `act` writes to the main database and to the audit log.
    async fn rows(&mut self, auditor: &Person, act: impl Future<Output = Value>) -> [i64; 2] {
        let mut read = async || {
            // A query of the audit log waits until it is up to date.
            auditor.login.get("/v1/audit-events?limit=1").await.ok();
            [0, 1].map(|index| self.0[index].number(&format!("SELECT n FROM {}", METERS[index].1)))
        };
        let before = read().await;
        act.await;
        let after = read().await;
        [after[0] - before[0], after[1] - before[1]]
    }
}

/// A room that `lead` has filled with `size` Bots of nine or so owners.
async fn room_of(world: &World, lead: &Person, size: usize) -> Room {
    let room = Room::named(lead, &[]).await;
    let fill = (0..9).map(async |owner| {
        let home = world.flybot(&format!("home{size}x{owner}")).await;
        let (path, mut bots) = (format!("/v1/homes/{}/members", home.bot), vec![json!(home.bot)]);
        while bots.len() < (size - 1) / 9 {
            let member = json!({ "name": format!("m{}", bots.len()) });
            bots.push(home.login.post(&path, member).await.ok()["bot_id"].take());
        }
        home.login
            .post("/v1/face-rooms/join-invite", json!({ "ticket": room.ticket, "bots": bots }))
            .await
            .ok();
    });
    join_all(fill).await;
    assert_eq!(lead.sees(&room).await.ok()["member_count"], size);
    room
}

#[test]
fn a_line_a_join_and_a_leave_write_as_many_rows_in_a_room_of_1000_as_of_10() {
    World::run_with(&[("BOTSOCIAL_BOTS_PER_OWNER", "200")], async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        alice.auto_approves_rooms().await;
        let rooms = [room_of(world, &alice, 10).await, room_of(world, &alice, 1000).await];
        for token in [&alice.assistant, &bob.login] {
            // The first use of a token is itself a write.
            token.get("/v1/face-rooms").await.ok();
        }

        let (mut meter, mut costs) = (Meter::install(world), Vec::new());
        for room in &rooms {
            costs.push([
                meter.rows(&alice, alice.tells_room(room, "Who plays white?")).await,
                meter.rows(&alice, async { room.admits(&bob).await.ok() }).await,
                meter.rows(&alice, async { bob.leaves(room).await.ok() }).await,
            ]);
        }
        assert_eq!(costs[0], costs[1]);
        assert!(costs[1].as_flattened().iter().all(|rows| (1..20).contains(rows)), "{costs:?}");
    });
}
