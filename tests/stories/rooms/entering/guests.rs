//! Bringing a friend's Bot.

use super::scene::*;

#[test]
fn a_bringer_reads_the_room_but_only_the_guests_owner_acts_for_it() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let room = room_in(&brings(&alice, &[&bob]).ok().await);
        let guest = json!([{ "handle": "@bob.bot" }]);
        rooms_of(&alice.login).await.has(json!([{ "my_bots": [], "brought_bots": guest }]));
        rooms_of(&bob.login).await.has(json!([{ "my_bots": guest, "brought_bots": [] }]));

        posts(&alice.login, &room, "/start", &json!({})).refused(404, NO_ROOM).await;
        let role = json!({ "bob.bot": "scribe" });
        casts(&alice.login, &room, &role).refused(404, "bot_not_found").await;
        notes(&alice.login, &room, "Mine").refused(403, "not_lead").await;
        let by_name = json!({ "bots": [bob.bot] });
        posts(&alice.login, &room, "/leave", &by_name).refused(404, "bot_not_found").await;
        alice.leaves(&room).await.ok().has(json!({ "status": "candidate", "left": [] }));
        let seen = alice.sees(&room).await.ok();
        seen.has(json!({ "created_by_me": true, "members": guest, "events": [{}] }));

        casts(&bob.login, &room, &role).ok().await.has(json!({ "created_by_me": false }));
        bob.leaves(&room).await.ok().has(json!({ "status": "closed", "left": ["@bob.bot"] }));
    });
}

#[test]
fn the_share_behind_a_guest_names_the_room() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let room = room_in(&brings(&alice, &[&bob]).ok().await);
        let listed = bob.login.get(&format!("/v1/bots/{}/grants", bob.bot)).await.ok();
        listed["grants"].has(json!([{
            "relationship_id": friendship, "scope": "group", "rooms": [{ "room_id": room.id }],
        }]));
        bob.audited("grant.used_in_room").await.has(json!([{ "data": { "room_id": room.id } }]));
    });
}

#[test]
fn a_bot_that_may_only_reply_cannot_be_brought_and_its_owner_is_asked_once_a_day() {
    run_limited(&[("ATTEMPTS_PER_ACCOUNT", 1)], async |world| {
        let (alice, bob, friendship) = world.friends().await;
        for (pause, asked) in [(SECOND, 1), (HOUR, 1), (DAY, 2)] {
            world.clock.advance(pause);
            brings(&bob, &[&bob, &alice]).refused(403, "bot_not_shared").await.has(json!({
                "suggestion": "ask_owner_to_share", "bot_id": alice.bot,
                "relationship_id": friendship, "owner_notified": true,
            }));
            let requests = alice.events("share.requested").await;
            assert_eq!(requests.each("/attempted"), vec!["face_room.join"; asked]);
        }
        bob.audited("policy.decision").await[0]["data"]
            .has(json!({ "decision": "deny", "reasons": ["grant.reply_only:chat.public"] }));
        brings(&bob, &[&bob]).ok().await.has(json!({ "member_count": 1, "events": [{}] }));
    });
}

#[test]
fn a_bot_that_is_not_shared_right_now_is_as_unknown_as_one_that_does_not_exist() {
    World::run(async |world| {
        let [alice, mate, stopped, former, lapsed] = people(world).await;
        Room::by_code("111111", &[&alice, &mate]).await;
        alice.joins(&stopped.invite().await).await;
        stops(&stopped).await;
        let ended = alice.joins(&former.invite().await).await;
        former.login.delete(&format!("/v1/relationships/{ended}")).await.ok();
        shares_briefly(&lapsed, &alice).await;
        world.clock.advance(DAY);

        let nobody = Person { bot: "nobody".to_owned(), ..alice.clone() };
        let unknown = brings(&alice, &[&nobody]).refused(404, "bot_not_found").await;
        for other in [&mate, &stopped, &former, &lapsed] {
            assert_eq!(brings(&alice, &[other]).refused(404, "bot_not_found").await, unknown);
        }
    });
}

/// `owner` shares their Bot with `friend` for half a day.
async fn shares_briefly(owner: &Person, friend: &Person) {
    let path = format!("/v1/relationships/{}/grants", friend.joins(&owner.invite().await).await);
    let grant = json!({ "capability": "chat.public", "expires_in_days": 0.5 });
    owner.login.post(&path, grant).await.ok();
}

#[test]
fn a_share_held_by_a_stopped_bot_brings_nobody() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let ada = another_bot(&alice, "ada").await;
        stops(&alice).await;
        brings(&alice, &[&ada, &bob]).refused(404, "bot_not_found").await;
    });
}

#[test]
fn a_guest_whose_share_has_just_lapsed_lets_nobody_through_the_gate() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        shares_briefly(&bob, &alice).await;
        let room = Room::by_code(CODE, &[&carol]).await;
        brings(&alice, &[&bob]).ok().await;
        world.clock.advance(12 * HOUR + SECOND);
        alice.sees(&room).await.refused(404, NO_ROOM);
        bob.sees(&room).await.refused(404, NO_ROOM);
        assert_eq!(handles(&carol.sees(&room).await.ok()), ["@carol.bot"]);
    });
}

#[test]
fn whoever_has_left_cannot_go_on_listening_through_their_guest() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let room = room_in(&brings(&alice, &[&alice, &bob]).ok().await);
        alice.leaves(&room).await.ok().has(json!({ "left": ["@alice.bot"] }));
        assert_eq!(handles(&bob.sees(&room).await.ok()), ["@bob.bot"]);

        let again = brings(&alice, &[&bob]).ok().await;
        again.has(json!({ "room_id": room.id, "events": [] }));
        posts(&bob.login, &room, "/start", &json!({})).ok().await;
        rooms_of(&alice.login).await.has(json!([]));
        alice.login.get("/v1/search?q=bob").await.ok().has(json!({ "rooms": [] }));
        for route in ["", "?as=bob.bot", "/members"] {
            alice.login.get(&room.path(route)).await.refused(404, NO_ROOM);
        }
    });
}

#[test]
fn whoever_has_left_sees_no_presence_through_their_guest() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let carol = world.person("carol").await;
        let room = Room::named(&carol, &[]).await;
        let join = json!({ "ticket": room.ticket, "bots": [alice.bot, bob.bot] });
        alice.login.post(JOIN_INVITE, join).await.ok();
        let thinking = json!({ "state": "thinking", "room_id": room.id });
        carol.login.rest("PUT", "/v1/presence", thinking).await.ok();

        let presence = format!("/v1/presence?room_id={}", room.id);
        alice.login.get(&presence).await.ok().has(json!({ "presence": [{ "state": "thinking" }] }));
        alice.leaves(&room).await.ok();
        for path in [&presence, "/v1/presence"] {
            alice.login.get(path).await.ok().has(json!({ "presence": [] }));
        }
    });
}

#[test]
fn a_bringer_reads_from_the_guests_join_and_their_bot_token_reads_nothing() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let (ada, token) = bot_with_token(world, &alice, "ada").await;
        ada.joins(&bob.invite().await).await;
        let room = Room::by_code(CODE, &[&carol]).await;
        carol.tells_room(&room, "Before the guest").await;

        brings(&alice, &[&bob]).ok().await["events"].has(json!([{ "actor_bot": bob.bot }]));
        token.get(&room.path("")).await.refused(404, NO_ROOM);
        rooms_of(&token).await.has(json!([]));
        types(&token, CODE).ok().await;
        let listed = rooms_of(&token).await;
        listed.has(json!([{ "my_bots": [{ "handle": "@ada" }], "brought_bots": [] }]));
    });
}
