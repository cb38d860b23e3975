//! Listing rooms, and polling one.

use super::scene::*;

#[test]
fn the_platform_announces_what_rooms_can_do() {
    World::run(async |world| {
        let platform = world.anyone.get("/v1/platform").await.ok();
        for feature in ["room_lead", "member_roles", "face_room_invites", "local_room_invites"] {
            assert!(platform["features"].list().contains(&json!(feature)), "{feature}");
        }
    });
}

#[test]
fn names_are_cleaned_and_frozen_at_the_join_while_the_look_is_read_live() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        restyles(&bob, json!({ "display_name": " Sir\n@Bob \u{2028} II " })).await;
        let room = Room::named(&alice, &[&bob]).await;
        let mut expected = json!({
            "bot_id": bob.bot, "handle": "@bob.bot", "display_name": "Sir Bob II",
            "owner_name": "bob", "label": "Sir Bob II · bob", "guest": false, "role": null, "description": null,
            "avatar": null, "avatar_kind": null, "color": null, "avatar_updated_at": null,
        });
        assert_eq!(alice.sees(&room).await.ok()["members"][1], expected);

        let look = json!({ "description": "Plays black", "avatar": "🦉", "color": "#102030" });
        restyles(&bob, look.clone()).await;
        restyles(&bob, json!({ "display_name": "Alice" })).await;
        expected.as_object_mut().unwrap().extend(look.as_object().unwrap().clone());
        (expected["avatar_kind"], expected["avatar_updated_at"]) = (json!("emoji"), json!(START));
        assert_eq!(alice.sees(&room).await.ok()["members"][1], expected);
    });
}

#[test]
fn the_list_has_the_newest_room_first_with_the_callers_own_bots() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let (ada, token) = bot_with_token(world, &alice, "ada").await;
        restyles(&ada, json!({ "avatar": "owl" })).await;
        let older = Room::named(&bob, &[]).await;
        let newer = Room::by_code(CODE, &[&alice]).await;
        for seat in [&ada, &alice] {
            older.admits(seat).await.ok();
        }
        let own = json!({ "handle": "@ada", "display_name": "ada", "avatar_kind": "preset" });
        rooms_of(&alice.assistant).await.has(json!([
            {
                "room_id": newer.id, "status": "candidate", "expires_at": IN_TEN_MINUTES,
                "started_at": null, "member_count": 1, "brought_bots": [],
            },
            {
                "room_id": older.id, "status": "open", "expires_at": null, "started_at": START,
                "member_count": 3, "my_bots": [own, { "handle": "@alice.bot" }],
            },
        ]));
        rooms_of(&token).await.has(json!([{ "room_id": older.id, "my_bots": [own] }]));
    });
}

#[test]
fn a_poll_reads_on_from_its_cursor_and_never_from_before_the_join() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let room = Room::by_code(CODE, &[&alice, &bob, &carol]).await;
        let poll = async |query: &str| bob.login.get(&room.path(query)).await.ok();
        let whole = poll("").await;
        assert_eq!(whole["events"].each("/actor_bot"), [&*bob.bot, &*carol.bot]);
        for query in ["?after=", "?after=0", "?after=1"] {
            assert_eq!(poll(query).await, whole);
        }

        let [first, last] = whole["events"].list() else { panic!("{whole:#}") };
        let rest = poll(&format!("?after={}", first["event_cursor"])).await;
        rest.has(json!({ "events": [last], "event_cursor": last["event_cursor"] }));
        for after in [&last["event_cursor"], &json!(9_007_199_254_740_991_u64)] {
            let none = poll(&format!("?after={after}")).await;
            none.has(json!({ "events": [], "event_cursor": after, "has_more": false }));
        }
    });
}

#[test]
fn a_bad_query_is_refused_before_the_gate() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::by_code(CODE, &[&alice]).await;
        let cursors = ["-1", "1.5", "soon", "9007199254740992", "1&after=2", "0&as=a&as=b"];
        for cursor in cursors {
            for caller in [&alice.login, &bob.login] {
                let answer = caller.get(&room.path(&format!("?after={cursor}"))).await;
                answer.refused(400, "invalid_request");
            }
        }
    });
}

#[test]
fn a_poll_as_one_bot_starts_at_that_bots_join() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let (ada, token) = bot_with_token(world, &alice, "ada").await;
        let room = Room::by_code(CODE, &[&alice, &bob, &ada]).await;
        let own = token.get(&room.path("")).await.ok();
        assert_eq!(own["events"].each("/actor_bot"), [&*ada.bot]);
        let by_id = format!("?as_bot={}&after=0", ada.bot);
        for query in ["?as=ADA&bot=alice.bot", "?bot=@ada&as_bot=alice.bot", &by_id] {
            assert_eq!(alice.login.get(&room.path(query)).await.ok(), own, "{query}");
        }
        assert_eq!(alice.sees(&room).await.ok()["events"].list().len(), 3);

        for (caller, other) in
            [(&alice.login, "bob.bot"), (&alice.login, "nobody"), (&token, "alice.bot")]
        {
            caller.get(&room.path(&format!("?as={other}"))).await.refused(404, NO_ROOM);
        }
    });
}

#[test]
fn a_poll_can_do_without_the_roster() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::by_code(CODE, &[&alice, &bob]).await;
        let mut whole = alice.sees(&room).await.ok();
        whole.as_object_mut().unwrap().remove("members").unwrap();
        assert_eq!(alice.login.get(&room.path("?members=none")).await.ok(), whole);
        alice.login.get(&room.path("?members=few")).await.refused(400, "invalid_request");
    });
}

#[test]
fn the_roster_is_paged_in_join_order_and_a_leave_between_pages_skips_nobody() {
    World::run(async |world| {
        let [alice, bob, carol, dave] = people(world).await;
        let room = Room::named(&alice, &[&bob, &carol, &dave]).await;
        let first = dave.login.get(&room.path("/members?limit=2")).await.ok();
        assert_eq!(first["members"].list(), &dave.sees(&room).await.ok()["members"].list()[..2]);

        bob.leaves(&room).await.ok();
        let next = room.path(&format!("/members?limit=2&after={}", first["next_after"]));
        let second = dave.login.get(&next).await.ok();
        assert_eq!(handles(&second), ["@carol.bot", "@dave.bot"]);
        second.has(json!({ "member_count": 3, "next_after": null }));
        for query in ["/members?after=-1", "/members?limit=few"] {
            dave.login.get(&room.path(query)).await.refused(400, "invalid_request");
        }
    });
}
