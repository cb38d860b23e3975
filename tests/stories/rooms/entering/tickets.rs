//! Minting, previewing, using and revoking the tickets of a face room.

use super::scene::*;

/// Asserts that `ticket` is refused with this 410, to a preview and to `person`.
async fn is_over(world: &World, person: &Person, ticket: &str, code: &str) {
    previews(world, ticket).refused(410, code).await;
    shows(&person.login, ticket).refused(410, code).await;
}

#[test]
fn a_ticket_to_a_candidate_admits_anyone_for_ten_minutes() {
    World::run(async |world| {
        let [alice, bob, carol, dave] = people(world).await;
        let room = Room::by_code(CODE, &[&alice]).await;
        let minted = Caller::send(alice.login.request("POST", &room.path("/invites"))).await;
        let minted = minted.with_status(201);
        let ticket = minted["ticket"].str();
        assert_eq!(ticket.len(), 43);
        assert!(ticket.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)));
        let url = format!("{}/r/{ticket}", world.server().url());
        minted.has(json!({ "room_id": room.id, "url": url, "expires_at": IN_TEN_MINUTES }));
        let terms = json!({ "expires_at": IN_TEN_MINUTES, "ttl_seconds": 600 });
        assert_eq!(alice.audited("face_room.invite_minted").await.each("/data"), [terms]);

        let view = shows(&bob.login, ticket).ok().await;
        view.has(json!({ "room_id": room.id, "status": "candidate", "events": [{}] }));
        let joined = bob.audited("face_room.joined").await;
        joined.has(json!([{ "data": { "bots": [bob.bot], "invite": true } }]));
        world.clock.advance(599 * SECOND);
        assert_eq!(shows(&carol.login, &url).ok().await["member_count"], 3);
        world.clock.advance(SECOND);
        is_over(world, &dave, ticket, "expired").await;
    });
}

#[test]
fn a_preview_shows_the_lead_and_the_size_and_nothing_more() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        restyles(&bob, json!({ "display_name": "Bobby" })).await;
        let room = Room::by_code(CODE, &[&alice, &bob]).await;
        let ticket = mints(&alice, &room, json!({ "expires_in_seconds": 60 })).await;
        notes(&alice.login, &room, "For members").ok().await;
        picks(&alice, &room, &bob).await;
        assert_eq!(
            previews(world, &ticket).ok().await,
            json!({
                "room_id": room.id, "name": null, "status": "candidate",
                "lead": { "handle": "@bob.bot", "display_name": "Bobby", "owner_name": "bob" },
                "member_count": 2, "max_members": 8, "expires_at": IN_A_MINUTE,
            })
        );
    });
}

#[test]
fn what_is_no_ticket_to_a_face_room_is_simply_unknown() {
    run_freely(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::named(&alice, &[]).await;
        let local =
            alice.login.post("/v1/local-room-invites", json!({ "room_id": "den" })).await.ok();
        let listed = alice.login.get(&room.path("/invites")).await.ok();
        let (id, lowered) = (listed["invites"][0]["ticket_id"].str(), room.ticket.to_lowercase());
        for ticket in [FORGED, "x", &room.ticket[..42], &lowered, id, local["ticket"].str()] {
            previews(world, ticket).refused(404, "invite_not_found").await;
            shows(&bob.login, ticket).refused(404, "invite_not_found").await;
        }
        for body in [json!({}), json!({ "ticket": null }), json!({ "ticket": 7 })] {
            bob.login.post(JOIN_INVITE, body).await.refused(404, "invite_not_found");
        }
    });
}

#[test]
fn a_ticket_is_ended_before_it_is_revoked_and_revoked_before_it_is_expired() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::named(&alice, &[]).await;
        let ticket = mints(&alice, &room, json!({ "expires_in_seconds": 1 })).await;
        world.clock.advance(SECOND);
        is_over(world, &alice, &ticket, "expired").await;
        revokes(&alice, &room, &ticket).await;
        is_over(world, &bob, &ticket, "revoked").await;
        alice.leaves(&room).await.ok();
        is_over(world, &bob, &ticket, "ended").await;
    });
}

#[test]
fn a_revoke_keeps_the_seats_and_a_repeat_gives_the_same_time() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let (room, other) = (Room::named(&alice, &[&bob]).await, Room::named(&alice, &[]).await);
        let sibling = mints(&alice, &room, json!({})).await;
        for ticket in [FORGED, &other.ticket] {
            let path = room.path(&format!("/invites/{ticket}"));
            alice.login.delete(&path).await.refused(404, "invite_not_found");
        }
        for _ in 0..2 {
            let revoked = revokes(&alice, &room, &room.ticket).await;
            assert_eq!(
                revoked,
                json!({ "room_id": room.id, "revoked": true, "revoked_at": START })
            );
            world.clock.advance(MINUTE);
        }
        assert_eq!(bob.audited("face_room.invite_revoked").await.each("/data"), [json!({})]);
        assert_eq!(previews(world, &sibling).ok().await["member_count"], 2);
        previews(world, &other.ticket).ok().await;
    });
}

#[test]
fn only_a_join_that_seats_someone_uses_a_ticket_up() {
    run_limited(&[("MAX_MEMBERS", 2)], async |world| {
        let [alice, bob, carol] = people(world).await;
        let room = Room::by_code(CODE, &[&alice]).await;
        let ticket = mints(&alice, &room, json!({ "max_uses": 2 })).await;
        shows(&bob.login, &ticket).ok().await;
        shows(&bob.login, &ticket).refused(409, "already_member").await;
        shows(&carol.login, &ticket).refused(409, "room_full").await;
        previews(world, &ticket).ok().await;

        bob.leaves(&room).await.ok();
        shows(&carol.login, &ticket).ok().await;
        is_over(world, &bob, &ticket, "expired").await;
    });
}

#[test]
fn bad_terms_mint_nothing() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let room = Room::by_code(CODE, &[&alice]).await;
        for field in ["expires_in_seconds", "max_uses"] {
            for value in json!([0, -1, 1.5, "60", true, 1e30]).list() {
                let terms = json!({ field: value });
                posts(&alice.login, &room, "/invites", &terms)
                    .refused(400, "invalid_request")
                    .await;
            }
        }
        alice.login.get(&room.path("/invites")).await.ok().has(json!({ "invites": [] }));
    });
}

#[test]
fn a_new_lead_finds_the_old_tickets_and_revokes_one_without_seeing_it() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let room = Room::named(&alice, &[&bob]).await;
        mints(&alice, &room, json!({ "expires_in_seconds": 60, "max_uses": 5 })).await;
        picks(&alice, &room, &bob).await;
        world.clock.advance(MINUTE);

        let newest = bob.login.get(&room.path("/invites?limit=1")).await.ok();
        newest["invites"].has(json!([{ "live": false, "max_uses": 5, "expires_at": IN_A_MINUTE }]));
        let older = room.path(&format!("/invites?before={}", newest["next_before"]));
        let older = bob.login.get(&older).await.ok();
        older.has(json!({
            "invites": [{ "live": true, "uses": 1, "max_uses": null, "minted_by": alice.bot }],
            "next_before": null,
        }));
        assert!(!older.to_string().contains(&room.ticket));
        revokes(&bob, &room, older["invites"][0]["ticket_id"].str()).await;
        is_over(world, &carol, &room.ticket, "revoked").await;
    });
}

#[test]
fn a_ticket_ends_with_its_minters_seat_and_a_return_does_not_revive_it() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let (room, other) = (Room::named(&alice, &[&bob]).await, Room::named(&alice, &[]).await);
        alice.leaves(&room).await.ok();
        shows(&alice.login, &mints(&bob, &room, json!({})).await).ok().await;
        is_over(world, &carol, &room.ticket, "revoked").await;
        other.admits(&carol).await.ok();
    });
}

#[test]
fn a_ticket_survives_a_restart_though_no_file_holds_it() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let room = Room::named(&alice, &[&bob]).await;
        let keyed = alice.login.request("POST", &room.path("/invites"));
        let keyed = keyed.header("idempotency-key", "once").ok().await;
        world.stop().await;
        let stored = world.home.stored();
        let stored = String::from_utf8_lossy(&stored);
        assert!(stored.contains("Chess club"));
        assert!(!stored.contains(&room.ticket) && !stored.contains(keyed["ticket"].str()));
        world.start().await;
        room.admits(&carol).await.ok();
    });
}
