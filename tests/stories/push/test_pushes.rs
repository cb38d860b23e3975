//! The push that an owner asks for.

use futures_util::future::join;

use super::scene::*;

#[test]
fn a_test_goes_at_once_with_one_item_that_is_in_no_queue() {
    run(async |world, scene| {
        let (bob, hook) = (&scene.bob, &scene.hook);
        scene.event().await;
        let (row, push) = hook.tested(202).await;
        let (id, counts) = (&row["delivery_id"], json!({ "webhook.test": 1 }));
        row.has(json!({
            "kind": "test", "status": "delivered", "event_count": 1, "event_types": counts,
            "attempts": 1, "response_status": 202, "error": null, "finished_at": world.now(),
        }));
        push.body.has(json!({
            "type": "botsocial.wake", "delivery_id": id, "test": true, "event_count": 1, "more": 0,
            "counts": counts,
            "items": [{ "type": "webhook.test", "event_id": push.header("x-botsocial-event-id") }],
        }));
        assert!(push.is_signed_with(&hook.secret));
        assert_eq!(bob.events("webhook.test").await, json!([]));
        hook.view().await.has(json!({ "queued_events": 1, "recent_deliveries": [row] }));
        bob.audited("bot.webhook_tested").await.has(json!([{
            "actor": format!("owner:{}", bob.owner_id), "subject": bob.bot,
            "owners": [bob.owner_id],
            "data": { "delivery_id": id, "status": "delivered", "response_status": 202 },
        }]));

        world.clock.advance(WINDOW);
        assert_eq!(hook.takes().await.body["counts"], json!({ "message.received": 1 }));
    });
}

#[test]
fn a_test_that_fails_answers_200_after_its_last_attempt() {
    run(async |world, Scene { bob, hook, .. }| {
        let (answer, ()) = join(hook.test(), async {
            for pause in [2, 8, 32, 0] {
                hook.answers(500).await;
                world.clock.advance(pause * SECOND);
            }
        })
        .await;
        answer
            .with_status(200)
            .has(json!({ "status": "failed", "attempts": 4, "error": "HTTP 500" }));
        let data = json!({ "status": "failed", "response_status": 500 });
        bob.audited("bot.webhook_tested").await.has(json!([{ "data": data }]));
    });
}

#[test]
fn a_test_needs_a_webhook_and_works_for_a_stopped_bot() {
    run(async |_, Scene { bob, hook, .. }| {
        stops(&bob).await;
        assert_eq!(hook.tested(200).await.0["status"], "delivered");
        hook.clear().await;
        hook.test().await.refused(409, "no_webhook");
        assert_eq!(bob.audited("bot.webhook_tested").await.list().len(), 1);
    });
}

#[test]
fn a_test_whose_webhook_is_cleared_between_attempts_is_cancelled() {
    run(async |world, Scene { hook, .. }| {
        let (answer, ()) = join(hook.test(), async {
            hook.answers(500).await;
            hook.clear().await;
            world.clock.advance(2 * SECOND);
        })
        .await;
        answer.with_status(200).has(json!({ "status": "cancelled", "attempts": 1 }));
        hook.receiver.assert_idle();
    });
}

#[test]
fn a_test_is_finished_and_audited_even_if_its_caller_hangs_up() {
    run(async |world, Scene { bob, hook, .. }| {
        tokio::select! {
            answer = hook.test() => panic!("it answered early: {answer:?}"),
            _ = hook.answers(500) => {}
        }
        waits_out(world, &hook, 2 * SECOND).await;
        hook.takes().await;
        assert!(eventually(async || bob.audited("bot.webhook_tested").await != json!([])).await);
    });
}
