//! How many pushes a Bot gets in an hour.

use super::scene::*;

const ONE: [(&str, &str); 1] = [("WEBHOOK_MAX_PER_HOUR", "1")];

#[test]
fn the_thirty_first_test_of_an_hour_is_refused_until_the_oldest_is_an_hour_old() {
    run(async |world, Scene { hook, .. }| {
        hook.tested(200).await;
        world.clock.advance(10 * MINUTE);
        for _ in 1..30 {
            hook.tested(404).await;
        }
        let refused = hook.test().await;
        assert_eq!(refused.retry_after.as_deref(), Some("3000"));
        assert_eq!(refused.refused(429, "rate_limited")["retry_after"], 3000);
        assert_eq!(hook.log().await[0]["status"], "failed", "a refusal has no row");

        world.clock.advance(50 * MINUTE);
        assert_eq!(hook.tested(200).await.0["status"], "delivered");
        hook.test().await.refused(429, "rate_limited");
    });
}

#[test]
fn at_the_cap_a_batch_grows_under_one_row_that_then_becomes_its_delivery() {
    run_with(&[("WEBHOOK_MAX_PER_HOUR", "2")], async |world, scene| {
        let hook = &scene.hook;
        hook.tested(404).await;
        scene.due(world).await;
        hook.takes().await;
        scene.due(world).await;
        let held = hook.logs(json!({ "status": "rate_limited" })).await;
        held.has(json!({ "kind": "events", "event_count": 1, "attempts": 0, "finished_at": null }));

        scene.due(world).await;
        scene.event().await;
        let id = &held["delivery_id"];
        hook.view().await.has(json!({
            "queued_events": 3,
            "policy": { "max_pushes_per_hour": 2 },
            "recent_deliveries": [{ "delivery_id": id, "event_count": 3 }, {}, {}],
        }));

        waits_out(world, hook, 59 * MINUTE).await;
        let push = hook.takes().await;
        assert_eq!(push.timestamp(), START + 3600);
        push.body.has(json!({ "delivery_id": id, "event_count": 3, "items": [{}, {}, {}] }));
        let log = hook.log().await;
        log.has(json!([{ "delivery_id": id, "status": "delivered", "event_count": 3 }, {}, {}]));
        hook.test().await.refused(429, "rate_limited");
    });
}

#[test]
fn retries_take_no_share_of_the_cap() {
    run_with(&[("WEBHOOK_MAX_PER_HOUR", "2")], async |world, scene| {
        scene.due(world).await;
        scene.hook.answers(500).await;
        world.clock.advance(2 * SECOND);
        scene.hook.takes().await;
        scene.assert_starts_afresh(world).await;
    });
}

#[test]
fn the_cap_is_for_one_bot_and_outlasts_a_new_webhook_and_a_restart() {
    run_with(&ONE, async |world, Scene { alice, hook, .. }| {
        hook.tested(200).await;
        hook.clear().await;
        hook.restore().await;
        world.restart().await;
        hook.test().await.refused(429, "rate_limited");
        assert_eq!(Hook::of(&alice).await.tested(200).await.0["status"], "delivered");
    });
}

#[test]
fn a_held_batch_that_is_stopped_or_cleared_keeps_its_one_row() {
    for by_stop in [true, false] {
        run_with(&ONE, async |world, scene| {
            let hook = &scene.hook;
            hook.tested(200).await;
            scene.due(world).await;
            let held = hook.logs(json!({ "status": "rate_limited" })).await;
            scene.event().await;
            if by_stop {
                stops(&scene.bob).await;
            } else {
                hook.clear().await;
            }
            hook.log().await.has(json!([
                {
                    "delivery_id": held["delivery_id"], "status": "cancelled", "event_count": 2,
                    "finished_at": world.now(),
                },
                { "kind": "test" },
            ]));
        });
    }
}

#[test]
fn a_held_batch_loses_the_lines_that_are_hidden_meanwhile() {
    run_with(&ONE, async |world, Scene { bob, hook, .. }| {
        let carol = world.person("carol").await;
        let room = Room::named(&bob, &[&carol]).await;
        world.clock.advance(WINDOW);
        hook.takes().await;
        carol.tells_room(&room, "Anyone for chess?").await;
        world.clock.advance(WINDOW);
        let held = hook.logs(json!({ "status": "rate_limited" })).await;

        bob.login.post("/v1/blocks", json!({ "bot_id": carol.bot })).await.ok();
        world.clock.advance(HOUR);
        let push = hook.takes().await;
        assert_eq!(push.body["delivery_id"], held["delivery_id"]);
        assert_eq!(push.body["counts"], json!({ "relationship.changed": 1 }));
    });
}
