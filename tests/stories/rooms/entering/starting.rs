//! A candidate opens, on a member's word or when its time is up.

use super::scene::*;

#[test]
fn any_member_starts_the_room_once_and_that_frees_its_digits() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let room = Room::by_code(CODE, &[&alice, &bob]).await;
        world.clock.advance(MINUTE);
        let started = posts(&bob.login, &room, "/start", &json!({})).ok().await;
        started.has(json!({ "status": "open", "expires_at": null, "started_at": IN_A_MINUTE }));
        logged(&started, "room.started").has(json!([{ "reason": "start", "actor_bot": bob.bot }]));
        assert_ne!(types(&carol.login, CODE).ok().await["room_id"], room.id);

        world.clock.advance(20 * DAY);
        assert_eq!(posts(&bob.login, &room, "/start", &json!({})).ok().await, started);
        alice.audited("face_room.started").await.has(json!([{ "data": { "reason": "start" } }]));
    });
}

#[test]
fn a_start_takes_no_body_an_empty_one_or_a_chunked_one() {
    World::run(async |world| {
        let [alice] = people(world).await;
        for (code, shape) in [("111111", "none"), ("222222", "empty"), ("333333", "chunked")] {
            let room = Room::by_code(code, &[&alice]).await;
            let start = alice.login.request("POST", &room.path("/start"));
            let start = match shape {
                "none" => start,
                "empty" => start.header("content-type", "application/json").body(""),
                _ => start.header("transfer-encoding", "chunked").json(&json!({})),
            };
            assert_eq!(Caller::send(start).await.with_status(200)["status"], "open");
        }
    });
}

#[test]
fn a_caller_whose_first_seat_is_stopped_cannot_start() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let (ada, token) = bot_with_token(world, &alice, "ada").await;
        let room = Room::by_code(CODE, &[&alice, &ada]).await;
        stops(&alice).await;
        posts(&alice.login, &room, "/start", &json!({})).refused(403, "bot_frozen").await;
        let started = posts(&token, &room, "/start", &json!({})).ok().await;
        logged(&started, "room.started").has(json!([{ "actor_bot": ada.bot }]));
    });
}

#[test]
fn a_candidate_opens_on_time_though_nobody_touches_it() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::by_code(CODE, &[&alice]).await;
        let mut stream = alice.login.stream("types=face_room.started").await;
        world.clock.advance(599 * SECOND);
        types(&bob.login, CODE).ok().await.has(json!({ "room_id": room.id }));

        world.clock.advance(SECOND);
        stream.event().await.has(json!({ "room_id": room.id, "reason": "expired" }));
        let opened = alice.sees(&room).await.ok();
        opened.has(json!({ "status": "open", "expires_at": null, "started_at": IN_TEN_MINUTES }));
        logged(&opened, "room.started").has(json!([{ "reason": "expired", "actor_bot": null }]));
        let audited = bob.audited("face_room.started").await;
        audited.has(json!([{ "actor": "platform", "data": { "reason": "expired" } }]));
    });
}

#[test]
fn once_the_window_is_over_the_digits_make_a_new_room_even_for_a_member() {
    run_limited(&[("TTL_SECONDS", 60)], async |world| {
        let [alice, bob] = people(world).await;
        let first = types(&alice.login, CODE).ok().await;
        assert_eq!(first["expires_at"], IN_A_MINUTE);
        world.clock.advance(MINUTE);
        let second = Room::by_code(CODE, &[&bob, &alice]).await;
        rooms_of(&alice.login).await.has(json!([
            { "room_id": second.id, "status": "candidate", "member_count": 2 },
            { "room_id": first["room_id"], "status": "open", "member_count": 1 },
        ]));
    });
}

#[test]
fn a_window_that_ran_out_while_the_server_was_down_ends_as_expired() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let room = Room::by_code(CODE, &[&alice]).await;
        world.stop().await;
        world.clock.advance(HOUR);
        world.start().await;
        let view = posts(&alice.login, &room, "/start", &json!({})).ok().await;
        logged(&view, "room.started").has(json!([{ "reason": "expired", "actor_bot": null }]));
    });
}

#[test]
fn a_candidate_that_closed_never_opens() {
    World::run(async |world| {
        let [alice] = people(world).await;
        alice.leaves(&Room::by_code(CODE, &[&alice]).await).await.ok();
        world.clock.advance(HOUR);
        let digest = alice.login.get("/v1/digest").await.ok();
        digest["rooms"].has(json!([{ "closed_at": START }]));
        alice.audited("face_room.started").await.has(json!([]));
    });
}
