//! What becomes of pushes when their URL, their Bot or their owner goes.

use futures_util::future::join;

use super::scene::*;

#[test]
fn clearing_cancels_the_push_being_retried_and_the_batch_that_waits() {
    run(async |world, scene| {
        scene.due(world).await;
        scene.hook.answers(500).await;
        scene.event().await;
        scene.hook.clear().await.has(json!({ "queued_events": 0, "recent_deliveries": [
            { "status": "cancelled", "attempts": 0, "event_count": 1, "finished_at": world.now() },
            { "status": "cancelled", "attempts": 1, "event_count": 1, "finished_at": world.now() },
        ]}));
        scene.hook.restore().await;
        world.clock.advance(MINUTE);
        scene.assert_starts_afresh(world).await;
    });
}

#[test]
fn a_new_url_cancels_the_push_being_retried_and_gets_the_batch_that_waits() {
    run(async |world, scene| {
        let (hook, elsewhere) = (&scene.hook, Receiver::start());
        scene.due(world).await;
        let old = hook.answers(500).await;
        scene.event().await;
        hook.put(json!({ "url": elsewhere.url("/new") })).await.ok();
        hook.log().await.has(json!([{ "status": "cancelled", "url": hook.receiver.url("/hook") }]));

        world.clock.advance(WINDOW);
        let new = elsewhere.answers(200).await;
        assert_eq!(new.body["event_count"], 1);
        assert_ne!(new.header("x-botsocial-event-id"), old.header("x-botsocial-event-id"));
        hook.logs(json!({ "status": "delivered", "url": elsewhere.url("/new") })).await;
        hook.receiver.assert_idle();
    });
}

#[test]
fn a_stop_drops_pushes_for_good_and_keeps_the_webhook() {
    run(async |world, scene| {
        let (bob, hook) = (&scene.bob, &scene.hook);
        scene.due(world).await;
        hook.answers(500).await;
        scene.event().await;
        stops(bob).await;
        stops(bob).await;
        let stopped = json!({
            "configured": true, "queued_events": 0,
            "recent_deliveries": [{ "status": "cancelled" }, { "status": "cancelled" }],
        });
        hook.view().await.has(stopped.clone());
        world.clock.advance(MINUTE);
        resumes(bob).await;
        hook.view().await.has(stopped);

        world.clock.advance(MINUTE);
        hook.receiver.assert_idle();
        Room::named(bob, &[]).await;
        world.clock.advance(WINDOW);
        assert_eq!(hook.takes().await.body["counts"], json!({ "face_room.joined": 1 }));
    });
}

#[test]
fn a_webhook_set_during_a_stop_begins_with_the_resumption() {
    run(async |world, Scene { alice, bob, friendship, hook, .. }| {
        hook.clear().await;
        stops(&bob).await;
        hook.restore().await;
        alice.login.delete(&format!("/v1/relationships/{friendship}")).await.ok();
        world.clock.advance(MINUTE);
        resumes(&bob).await;
        Room::named(&bob, &[]).await;
        waits_out(world, &hook, WINDOW).await;
        assert_eq!(hook.takes().await.body["counts"], json!({ "face_room.joined": 1 }));
    });
}

#[test]
fn resuming_a_bot_that_was_not_stopped_loses_nothing() {
    run(async |world, scene| {
        scene.event().await;
        resumes(&scene.bob).await;
        world.clock.advance(WINDOW);
        assert_eq!(scene.hook.takes().await.body["event_count"], 1);
    });
}

#[test]
fn a_removed_member_loses_its_webhook_and_gets_none_until_it_is_added_again() {
    World::run_with(&OPEN, async |world| {
        let fay = world.flybot("fay").await;
        let (members, name) = (format!("/v1/homes/{}/members", fay.bot), json!({ "name": "owl" }));
        let added = fay.login.post(&members, name.clone()).await.ok();
        let owl = Person { bot: added["bot_id"].str().to_owned(), ..fay.clone() };
        let hook = Hook::of(&owl).await;
        hook.put_headers(json!({ "X-Key": KEY })).await.ok();
        Room::named(&owl, &[]).await;

        fay.login.delete(&format!("{members}/{}", owl.bot)).await.ok();
        hook.view().await.has(json!({
            "configured": false, "headers": [], "recent_deliveries": [{ "status": "cancelled" }],
        }));
        hook.put_headers(json!({})).await.refused(403, "bot_revoked");
        hook.test().await.refused(403, "bot_revoked");
        fay.login.post(&hook.path("/secret"), json!({})).await.refused(403, "bot_revoked");
        hook.put(json!({ "url": null })).await.with_status(200);

        fay.login.post(&members, name).await.ok();
        hook.test().await.refused(409, "no_webhook");
        hook.restore().await.has(json!({ "headers": [], "queued_events": 0 }));
        Room::named(&owl, &[]).await;
        waits_out(world, &hook, WINDOW).await;
        assert_eq!(hook.takes().await.body["event_count"], 1);
    });
}

#[test]
fn a_deleted_account_gets_no_more_pushes_even_after_a_restart() {
    run(async |world, scene| {
        scene.due(world).await;
        scene.hook.answers(500).await;
        scene.event().await;
        let hers = Hook::of(&scene.alice).await;
        deletes_account(&scene.bob).await;
        world.clock.advance(MINUTE);
        // Her push fell due after both of his.
        hers.takes().await;
        world.restart().await;
        hers.tested(200).await;
        scene.hook.receiver.assert_idle();
    });
}

#[test]
fn a_test_that_outlives_its_account_is_no_server_error() {
    run(async |_, Scene { bob, hook, .. }| {
        let (answer, ()) = join(hook.test(), async {
            let mut attempt = hook.receiver.next().await;
            deletes_account(&bob).await;
            attempt.answer(200, "content-length: 0").await;
        })
        .await;
        assert!(answer.status < Some(500), "{answer:?}");
    });
}
