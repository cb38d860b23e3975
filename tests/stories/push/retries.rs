//! What is tried again, and when.

use super::scene::*;

#[test]
fn after_500_500_200_there_is_one_event_id_and_each_try_is_signed_afresh() {
    run(async |world, scene| {
        let (hook, mut tries) = (&scene.hook, Vec::new());
        scene.due(world).await;
        for (status, pause) in [(500, 2), (500, 8), (200, 60)] {
            tries.push(hook.answers(status).await);
            waits_out(world, hook, pause * SECOND).await;
        }
        let times: Vec<_> = tries.iter().map(|attempt| attempt.timestamp() - START).collect();
        assert_eq!(times, [20, 22, 30]);
        for attempt in &tries {
            assert!(attempt.is_signed_with(&hook.secret) && attempt.raw == tries[0].raw);
            for same in ["x-botsocial-event-id", "x-botsocial-delivery"] {
                assert_eq!(attempt.header(same), tries[0].header(same));
            }
        }
        hook.log().await.has(json!([{ "status": "delivered", "attempts": 3, "error": null }]));
    });
}

#[test]
fn the_fourth_attempt_is_the_last_and_the_next_batch_starts_anew() {
    run(async |world, scene| {
        let hook = &scene.hook;
        scene.due(world).await;
        for (status, pause) in [(408, 2), (429, 8), (502, 32), (503, 600)] {
            hook.answers(status).await;
            waits_out(world, hook, pause * SECOND).await;
        }
        hook.log().await.has(json!([{
            "status": "failed", "attempts": 4, "response_status": 503, "error": "HTTP 503",
            "finished_at": "2027-01-05T09:31:02.000Z",
        }]));
        scene.assert_starts_afresh(world).await;
    });
}

#[test]
fn a_2xx_is_delivered_and_any_other_4xx_fails_at_once() {
    run(async |world, scene| {
        for status in [200, 202, 204, 299, 400, 401, 403, 404, 410, 422, 499] {
            scene.due(world).await;
            scene.hook.answers(status).await;
            let error = (status >= 400).then(|| format!("HTTP {status}"));
            scene.hook.log().await[0].has(json!({
                "status": if error.is_some() { "failed" } else { "delivered" },
                "attempts": 1, "response_status": status, "error": error,
            }));
        }
    });
}

#[test]
fn an_attempt_has_ten_seconds() {
    run(async |world, scene| {
        let hook = &scene.hook;
        scene.due(world).await;
        let _silent = hook.receiver.next().await;
        world.clock.advance(10 * SECOND);
        let row = hook.logs(json!({ "attempts": 1 })).await;
        row.has(json!({ "status": "sending", "error": "timeout", "response_status": null }));

        waits_out(world, hook, 2 * SECOND).await;
        let mut slow = hook.receiver.next().await;
        world.clock.advance(9 * SECOND);
        hook.view().await;
        slow.answer(200, "content-length: 0").await;
        hook.logs(json!({ "status": "delivered", "attempts": 2 })).await;
    });
}

#[test]
fn a_hang_up_is_tried_again_and_its_error_does_not_quote_the_url() {
    run(async |world, scene| {
        let hook = &scene.hook;
        hook.put(json!({ "url": hook.receiver.url("/hook?key=hush") })).await.ok();
        scene.due(world).await;
        drop(hook.receiver.next().await);
        let row = hook.logs(json!({ "attempts": 1 })).await;
        row.has(json!({ "status": "sending", "response_status": null }));
        let error = row["error"].str();
        assert!((1..=300).contains(&error.len()) && !error.contains("hush"), "{error}");
        world.clock.advance(2 * SECOND);
        hook.takes().await;
    });
}

#[test]
fn new_headers_go_with_the_next_attempt_and_do_not_hurry_it() {
    run(async |world, scene| {
        let hook = &scene.hook;
        hook.put_headers(json!({ "X-Key": "old" })).await.ok();
        scene.due(world).await;
        let mut first = hook.receiver.next().await;
        hook.put_headers(json!({ "X-Key": "new" })).await.ok();
        first.answer(500, "content-length: 0").await;
        hook.logs(json!({ "status": "sending", "attempts": 1 })).await;
        hook.restore().await;

        waits_out(world, hook, 2 * SECOND).await;
        let second = hook.takes().await;
        assert_eq!((first.header("x-key"), second.header("x-key")), ("old", "new"));
        assert_eq!(first.raw, second.raw);
    });
}

#[test]
fn an_event_that_comes_between_attempts_goes_with_the_next_push() {
    run(async |world, scene| {
        let hook = &scene.hook;
        scene.due(world).await;
        let first = hook.answers(500).await;
        scene.event().await;
        world.clock.advance(2 * SECOND);
        assert_eq!(hook.takes().await.raw, first.raw);

        waits_out(world, hook, 18 * SECOND).await;
        let queued = scene.bob.events("message.received").await;
        hook.takes().await.body.has(json!({ "items": [{ "event_id": queued[2]["event_id"] }] }));
    });
}
