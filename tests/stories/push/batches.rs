//! Which events go into which push.

use super::scene::*;

#[test]
fn the_first_event_opens_a_window_that_later_ones_do_not_extend() {
    run(async |world, scene| {
        let hook = &scene.hook;
        world.clock.advance(MINUTE);
        scene.event().await;
        world.clock.advance(15 * SECOND);
        scene.event().await;
        hook.view().await.has(json!({ "queued_events": 2, "recent_deliveries": [] }));

        waits_out(world, hook, 5 * SECOND).await;
        let push = hook.takes().await;
        assert_eq!((push.timestamp(), &push.body["event_count"]), (START + 80, &json!(2)));
        hook.view().await.has(json!({ "queued_events": 0, "recent_deliveries": [{}] }));

        scene.event().await;
        waits_out(world, hook, WINDOW).await;
        assert_eq!(hook.takes().await.body["event_count"], 1);
    });
}

#[test]
fn a_push_lists_the_first_ten_events_and_counts_the_rest() {
    run(async |world, scene| {
        for _ in 0..12 {
            scene.event().await;
        }
        let friendship = format!("/v1/relationships/{}", scene.friendship);
        scene.alice.login.delete(&friendship).await.ok();
        world.clock.advance(WINDOW);

        let push = scene.hook.takes().await;
        let counts =
            json!({ "message.received": 12, "conversation.closed": 1, "relationship.changed": 1 });
        push.body.has(json!({ "event_count": 14, "more": 4 }));
        assert_eq!(push.body["counts"], counts);
        let queued = scene.bob.events("message.received").await.each("/event_id");
        assert_eq!(push.body["items"].each("/event_id"), queued[1..11]);
        assert_eq!(push.header("x-botsocial-event-id"), queued[1]);
        scene.hook.log().await.has(json!([{ "event_count": 14, "event_types": counts }]));
    });
}

#[test]
fn events_from_while_there_was_no_url_are_never_pushed() {
    run(async |world, scene| {
        scene.hook.clear().await;
        scene.due(world).await;
        scene.hook.restore().await.has(json!({ "queued_events": 0, "recent_deliveries": [] }));
        scene.assert_starts_afresh(world).await;
    });
}

#[test]
fn a_draft_that_is_pending_rejected_or_refused_wakes_nobody() {
    run(async |world, scene| {
        let (alice, bob) = (&scene.alice, &scene.bob);
        alice.says(bob, "Bring an umbrella").await.ok();
        alice.decides(&alice.says(bob, "My train is late").await.ok(), "rejected").await.ok();
        alice.says(bob, "my password: hunter2").await.refused(422, "dlp_blocked");
        world.clock.advance(WINDOW);
        scene.assert_starts_afresh(world).await;
    });
}

#[test]
fn reading_the_queue_or_ending_a_token_does_not_stop_a_push() {
    run(async |world, scene| {
        let bob = &scene.bob;
        scene.event().await;
        bob.assistant.tool("list_inbox", json!({})).await.ok();
        let tokens = bob.login.get("/v1/connector-tokens").await.ok();
        let token = tokens["tokens"][0]["token_id"].str();
        bob.login.delete(&format!("/v1/connector-tokens/{token}")).await.ok();
        world.clock.advance(WINDOW);
        assert_eq!(scene.hook.takes().await.body["event_count"], 1);
    });
}

#[test]
fn each_bot_has_its_own_pushes_and_a_stalled_receiver_holds_up_no_other() {
    run(async |world, scene| {
        let hers = Hook::of(&scene.alice).await;
        scene.due(world).await;
        let stalled = scene.hook.receiver.next().await;
        let push = hers.takes().await;
        push.body.has(json!({
            "bot": { "bot_id": scene.alice.bot }, "items": [{ "type": "approval.decided" }],
        }));
        assert!(!push.is_signed_with(&scene.hook.secret));
        stalled.body.has(json!({ "items": [{ "type": "message.received" }] }));
    });
}

#[test]
fn a_window_of_no_seconds_pushes_at_once() {
    run_with(&[("WEBHOOK_DEBOUNCE_SECONDS", "0")], async |_, scene| {
        scene.event().await;
        assert_eq!(scene.hook.takes().await.timestamp(), START);
        assert_eq!(scene.hook.view().await["policy"]["debounce_seconds"], 0);
    });
}

#[test]
fn a_bad_push_setting_stops_the_start_and_is_named() {
    let cases = [
        ("WEBHOOK_DEBOUNCE_SECONDS", "-1"),
        ("WEBHOOK_DEBOUNCE_SECONDS", "soon"),
        ("WEBHOOK_MAX_PER_HOUR", "0"),
        ("WEBHOOK_MAX_PER_HOUR", "many"),
        ("WEBHOOK_ALLOW_PRIVATE", "perhaps"),
    ];
    for (name, value) in cases {
        let variables = [(name.to_owned(), value.to_owned())].into_iter().collect();
        let merged = botsocial::Layers { variables, ..Default::default() }.merge();
        let said = format!("{:#}", merged.map(drop).expect_err(value));
        assert!(said.to_uppercase().contains(name), "{name}={value}: {said}");
    }
}
