//! The list of a Bot's pushes.

use super::scene::*;

#[test]
fn a_row_has_exactly_these_fields() {
    run(async |world, scene| {
        scene.due(world).await;
        let id = scene.hook.answers(503).await.body["delivery_id"].take();
        let mut row = json!({
            "delivery_id": id, "kind": "events", "status": "sending", "event_count": 1,
            "event_types": { "message.received": 1 }, "url": scene.hook.receiver.url("/hook"),
            "attempts": 1, "response_status": 503, "error": "HTTP 503",
            "created_at": "2027-01-05T09:30:20.000Z", "finished_at": null,
        });
        assert_eq!(scene.hook.log().await, json!([row]));

        world.clock.advance(2 * SECOND);
        scene.hook.answers(204).await;
        (row["status"], row["attempts"]) = (json!("delivered"), json!(2));
        (row["response_status"], row["error"]) = (json!(204), Value::Null);
        row["finished_at"] = json!("2027-01-05T09:30:22.000Z");
        assert_eq!(scene.hook.log().await, json!([row]));
    });
}

#[test]
fn it_gives_the_newest_thirty_by_default_and_two_hundred_at_most() {
    run_with(&[("WEBHOOK_MAX_PER_HOUR", "201")], async |_, Scene { bob, hook, .. }| {
        let mut ids = Vec::new();
        for _ in 0..201 {
            ids.insert(0, hook.tested(200).await.0["delivery_id"].take());
        }
        let list = async |query| bob.login.get(&hook.path(&format!("/deliveries?{query}"))).await;
        for (query, length) in [("", 30), ("limit=0", 0), ("limit=3", 3), ("limit=999", 200)] {
            assert_eq!(list(query).await.ok()["deliveries"].each("/delivery_id"), ids[..length]);
        }
        for query in ["limit=-1", "limit=1.5", "limit=all"] {
            list(query).await.refused(400, "invalid_request");
        }
        assert_eq!(hook.view().await["recent_deliveries"].each("/delivery_id"), ids[..10]);
    });
}

#[test]
fn a_new_push_clears_away_the_rows_that_are_older_than_any_event() {
    run_with(&[("BOTSOCIAL_EVENT_RETENTION_DAYS", "2")], async |world, Scene { hook, .. }| {
        for status in [404, 410, 200] {
            hook.tested(status).await;
            world.clock.advance(DAY + HOUR);
        }
        assert_eq!(hook.log().await.each("/response_status"), [200, 410]);
    });
}
