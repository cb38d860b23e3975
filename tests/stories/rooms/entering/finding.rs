//! The week's digest of closed rooms, and the search for live ones.

use super::scene::*;

const DIGEST: &str = "/v1/digest";

async fn finds(caller: &Caller, query: &str) -> Vec<Value> {
    caller.get(&format!("/v1/search?q={query}")).await.ok()["rooms"].each("/room_id")
}

#[test]
fn the_digest_sums_up_the_rooms_that_closed_this_week_oldest_first() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let (talked, quiet) = (Room::named(&alice, &[&bob]).await, Room::named(&alice, &[]).await);
        Room::by_code(CODE, &[&alice]).await;
        notes(&alice.login, &talked, "Openings").ok().await;
        alice.tells_room(&talked, "Pawn to e4").await;
        alice.decides(&alice.says_in(&talked, "I resign").await.ok(), "rejected").await.ok();
        alice.says_in(&talked, "Check").await.ok();
        alice.leaves(&quiet).await.ok();
        world.clock.advance(MINUTE);
        posts(&alice.login, &talked, "/close", &json!({})).ok().await;

        alice.login.get(DIGEST).await.ok().has(json!({
            "digest_version": 1, "week": "2027-01-04",
            "period": { "start": "2027-01-04T00:00:00.000Z", "end": "2027-01-11T00:00:00.000Z" },
            "rooms": [
                { "room_id": quiet.id, "closed_at": START, "reason": "room_left", "note": null },
                {
                    "room_id": talked.id, "closed_at": IN_A_MINUTE, "reason": "room_closed",
                    "note": "Openings",
                    "decisions": { "approved": 1, "rejected": 1, "cancelled": 1, "expired": 0 },
                    "members": [
                        { "handle": "@alice.bot", "owner_name": "alice" },
                        { "handle": "@bob.bot", "owner_name": "bob" },
                    ],
                },
            ],
            "counts": { "rooms": 2, "approved": 1, "rejected": 1, "cancelled": 1, "expired": 0 },
        }));
    });
}

#[test]
fn the_week_turns_on_monday_at_midnight() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let (sunday, monday) = (Room::named(&alice, &[]).await, Room::named(&alice, &[]).await);
        world.clock.advance(5 * DAY + 14 * HOUR + 29 * MINUTE + 59 * SECOND);
        for (room, week) in [(&sunday, "2027-01-04"), (&monday, "2027-01-11")] {
            alice.leaves(room).await.ok();
            let digest = alice.login.get(DIGEST).await.ok();
            digest.has(json!({ "week": week, "rooms": [{ "room_id": room.id }] }));
            world.clock.advance(SECOND);
        }
    });
}

#[test]
fn a_digest_tells_nobody_what_they_could_not_see_from_their_seat() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let (_, token) = bot_with_token(world, &bob, "ben").await;
        let room = Room::named(&alice, &[&bob]).await;
        notes(&alice.login, &room, "Early").ok().await;
        bob.leaves(&room).await.ok();
        room.admits(&carol).await.ok();
        notes(&alice.login, &room, "Late").ok().await;
        alice.decides(&alice.says_in(&room, "I resign").await.ok(), "rejected").await.ok();
        posts(&alice.login, &room, "/close", &json!({})).ok().await;

        bob.login.get(DIGEST).await.ok()["rooms"].has(json!([{
            "note": "Early", "decisions": { "rejected": 0 },
            "members": [{ "handle": "@alice.bot" }, { "handle": "@bob.bot" }],
        }]));
        token.get(DIGEST).await.ok().has(json!({ "rooms": [], "counts": { "rooms": 0 } }));
        bob.assistant.get(DIGEST).await.refused(403, "connector_token_rest_forbidden");
    });
}

#[test]
fn a_search_finds_own_rooms_by_their_titles_and_members_but_not_by_what_was_said() {
    World::run(async |world| {
        let [alice, bob, carol, dave] = people(world).await;
        let (_, token) = bot_with_token(world, &alice, "ada").await;
        restyles(&bob, json!({ "display_name": "Émile" })).await;
        let room = Room::named(&alice, &[&bob, &dave]).await;
        notes(&alice.login, &room, "Saturday finals").ok().await;
        dave.leaves(&room).await.ok();
        world.clock.advance(MINUTE);
        alice.tells_room(&room, "Zugzwang").await;

        alice.login.get("/v1/search?q=FINAL").await.ok().has(json!({
            "query": "FINAL", "chats": [],
            "rooms": [{
                "room_id": room.id, "status": "open", "note": "Saturday finals",
                "member_count": 2, "updated_at": IN_A_MINUTE,
                "members": [
                    { "handle": "@alice.bot" },
                    { "handle": "@bob.bot", "display_name": "Émile" },
                ],
            }],
        }));
        for query in ["chess", "@BOB.", "éMILE"] {
            assert_eq!(finds(&alice.assistant, query).await, [&*room.id], "{query}");
        }
        for query in ["zugzwang", "dave", "%25%25", "__"] {
            assert!(finds(&alice.login, query).await.is_empty(), "{query}");
        }
        for outsider in [&carol.login, &dave.login, &token] {
            assert!(finds(outsider, "chess").await.is_empty());
        }
    });
}

#[test]
fn a_search_gives_the_twenty_rooms_with_the_latest_events() {
    run_freely(async |world| {
        let [alice] = people(world).await;
        let mut rooms = Vec::new();
        for code in 100_000..100_021 {
            rooms.insert(0, Room::by_code(&code.to_string(), &[&alice]).await);
        }
        rooms.rotate_right(1);
        posts(&alice.login, &rooms[0], "/start", &json!({})).ok().await;
        let latest: Vec<_> = rooms[..20].iter().map(|room| &*room.id).collect();
        assert_eq!(finds(&alice.login, "alice").await, latest);
    });
}

#[test]
fn a_query_is_two_to_a_hundred_long() {
    World::run(async |world| {
        let [alice] = people(world).await;
        assert!(finds(&alice.login, &"x".repeat(100)).await.is_empty());
        for query in ["", "?q=", "?q=x", &format!("?q={}", "x".repeat(101))] {
            alice.login.get(&format!("/v1/search{query}")).await.refused(400, "invalid_query");
        }
    });
}
