//! The grants that a face room gives, and ending one of them.

use super::scene::*;

#[test]
fn room_mates_hold_grants_both_ways_that_both_lists_show_and_nothing_announces() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let room = Room::by_code("246810", &[&alice, &bob]).await;
        let access = json!({
            "scope": "room", "room_id": room.id, "rooms": [], "created_at": START, "expires_at": null,
            "relationship_id": null, "side": null, "reply_only": false,
            "room": { "room_id": room.id, "status": "candidate", "expires_at": "2027-01-05T09:40:00.000Z", "started_at": null },
        });
        for (owner, mate) in [(&alice, &bob), (&bob, &alice)] {
            let id = room_grant(owner, mate).await;
            assert!(id.starts_with("grt_"));
            let holder = json!({ "grantee": { "handle": mate.handle }, "capabilities": ["chat.public", "profile.read"] });
            given(owner).await.has(json!([with(holder, &access)]));
            let entry = with(json!({ "grant_id": id, "bot_id": owner.bot }), &access);
            mate.login.get("/v1/remote-bots").await.ok().has(json!({
                "bots": [with(json!({ "via": mate.handle }), &entry)],
                "homes": [{ "home": { "bot_id": owner.bot }, "relationship_id": null, "bots": [entry] }],
            }));
            assert!(
                inbox(owner)
                    .await
                    .each("/event_type")
                    .iter()
                    .all(|kind| kind == "face_room.joined")
            );
        }

        let id = room_grant(&alice, &bob).await;
        assert_ne!(id, room_grant(&bob, &alice).await);
        alice.login.post(&room.path("/start"), json!({})).await.ok();
        world.restart().await;
        given(&alice).await.has(json!([{
            "grant_id": id, "room": { "status": "open", "expires_at": null, "started_at": START },
        }]));
    });
}

#[test]
fn a_leave_ends_the_grants_both_ways_and_leaves_no_relationship_behind() {
    World::run(async |world| {
        let (alice, bob, carol, room) = trio(world).await;
        sends(&alice, &bob, &room.id).await;
        let relationships =
            async || alice.login.get("/v1/relationships").await.ok()["relationships"].take();
        assert_eq!(relationships().await, json!([]));
        bob.leaves(&room).await.ok();

        assert_eq!((given(&bob).await, remote(&bob).await), (json!([]), json!([])));
        assert_eq!(given(&alice).await.each("/grantee/bot_id"), [&*carol.bot]);
        assert_eq!(remote(&alice).await.each("/bot_id"), [&*carol.bot]);
        assert_eq!(both_ways(&alice, &bob, &room.id).await, [false, false]);
        assert_eq!(relationships().await, json!([]));
    });
}

#[test]
fn a_friendship_wins_over_a_room_among_remote_bots_and_its_end_leaves_the_room_grant() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        world.clock.advance(MINUTE);
        let friendship = alice.joins(&bob.invite().await).await;
        remote(&alice).await.has(json!([{ "scope": "person", "relationship_id": friendship }]));
        assert_eq!(given(&bob).await.each("/scope"), ["room", "person"]);

        alice.login.delete(&format!("/v1/relationships/{friendship}")).await.ok();
        remote(&alice).await.has(json!([{ "scope": "room", "room_id": room.id }]));
        assert_eq!(both_ways(&alice, &bob, &room.id).await, [true, true]);
    });
}

#[test]
fn revoking_a_room_grant_ends_that_reach_and_keeps_the_seat() {
    World::run(async |world| {
        let (alice, bob, carol, room) = trio(world).await;
        sends(&bob, &alice, &room.id).await;
        let id = room_grant(&alice, &bob).await;
        revokes(&alice, &bob).await.has(json!({
            "grant_id": id, "status": "revoked", "granted_bot": alice.bot, "grantee_bot": bob.bot, "rooms_removed": [],
        }));

        assert_eq!(both_ways(&alice, &bob, &room.id).await, [true, false]);
        assert_eq!(remote(&bob).await.each("/bot_id"), [&*carol.bot]);
        assert!(reaches(&carol, &alice, &room.id).await);
        bob.tells_room(&room, LINE).await;
        assert_eq!(alice.heard_in_rooms().await, [LINE]);
        for (reader, records) in [(&alice, 1), (&bob, 1), (&carol, 0)] {
            let revoked = reader.audited("grant.revoked").await;
            assert_eq!(revoked.each("/data/room_id"), vec![&*room.id; records]);
        }
        alice.login.delete(&format!("/v1/grants/{id}")).await.refused(409, "invalid_state");
        bob.login.delete(&format!("/v1/remote-bots/{id}")).await.refused(404, "grant_not_found");
    });
}

#[test]
fn only_its_giver_revokes_a_room_grant_and_only_its_holder_declines_it() {
    World::run(async |world| {
        let (alice, bob, carol, room) = trio(world).await;
        let (id, sibling) = (room_grant(&alice, &bob).await, another_bot(&alice, "ada").await);
        for (caller, path, status, code) in [
            (&bob, format!("/v1/grants/{id}"), 403, "forbidden"),
            (&alice, format!("/v1/remote-bots/{id}"), 403, "forbidden"),
            (&alice, format!("/v1/bots/{}/grants/{id}", sibling.bot), 404, "grant_not_found"),
            (&bob, format!("/v1/remote-bots/{id}?bot_id={}", carol.bot), 404, "grant_not_found"),
        ] {
            caller.login.delete(&path).await.refused(status, code);
        }
        for path in ["grants", "remote-bots"] {
            assert!(carol.login.delete(&format!("/v1/{path}/{id}")).await.outcome.is_err());
        }

        let declined =
            bob.login.delete(&format!("/v1/remote-bots/{id}?bot_id={}", alice.bot)).await;
        declined.ok().has(json!({ "grant_id": id, "status": "declined", "granted_bot": alice.bot, "rooms_removed": [] }));
        assert_eq!(both_ways(&alice, &bob, &room.id).await, [true, false]);
        assert_eq!(given(&alice).await.each("/grantee/bot_id"), [&*carol.bot]);
    });
}

#[test]
fn an_ended_room_grant_returns_only_when_the_bot_of_the_owner_who_ended_it_rejoins() {
    for is_declined in [false, true] {
        World::run(async |world| {
            let (_, giver, holder, room) = trio(world).await;
            let id = room_grant(&giver, &holder).await;
            let (ender, other, route) = if is_declined {
                (&holder, &giver, "remote-bots")
            } else {
                (&giver, &holder, "grants")
            };
            ender.login.delete(&format!("/v1/{route}/{id}")).await.ok();
            rejoins(other, &room).await;
            world.restart().await;
            assert!(!reaches(&holder, &giver, &room.id).await);
            rejoins(ender, &room).await;
            assert!(reaches(&holder, &giver, &room.id).await);

            // The id of the old grant does not name the new one.
            giver.login.delete(&format!("/v1/grants/{id}")).await.refused(409, "invalid_state");
        });
    }
}

#[test]
fn a_guest_is_written_to_first_only_by_its_bringer() {
    World::run(async |world| {
        let Visit { host, bringer, guest, room, .. } = Visit::begin(world).await;
        only(&remote(&host).await, "bot_id", &guest.bot).has(json!([{ "reply_only": true }]));
        assert!(!reaches(&host, &guest, &room.id).await);
        assert!(reaches(&bringer, &guest, &room.id).await);

        let held = sends(&guest, &host, &room.id).await;
        assert!(!reaches(&host, &guest, &room.id).await);
        guest.decides(&held, "approved").await.ok();
        assert_eq!(
            sends(&host, &guest, &room.id).await["conversation_id"],
            held["conversation_id"]
        );
        assert_eq!(guest.events("share.requested").await, json!([]));
    });
}

#[test]
fn a_guest_leaves_when_its_owner_revokes_the_room_grant_of_its_bringer_and_of_nobody_else() {
    World::run(async |world| {
        let Visit { host, bringer, guest, friendship, room } = Visit::begin(world).await;
        let share = async || only(&given(&guest).await, "relationship_id", &friendship);
        share().await.has(json!([{ "scope": "group", "rooms": [{ "room_id": room.id }] }]));
        assert_eq!(revokes(&guest, &host).await["rooms_removed"], json!([]));
        assert_eq!(revokes(&bringer, &guest).await["rooms_removed"], json!([]));
        assert_eq!(revokes(&guest, &bringer).await["rooms_removed"], json!([room.id]));
        assert_eq!(seated(&host, &room).await, [&*host.handle, &*bringer.handle]);
        share().await.has(json!([{ "scope": "person", "rooms": [] }]));
    });
}

#[test]
fn a_grant_that_a_guests_owner_revoked_does_not_return_when_somebody_else_brings_it_back() {
    World::run(async |world| {
        let Visit { bringer, guest, room, .. } = Visit::begin(world).await;
        revokes(&guest, &bringer).await;
        enters(&bringer.login, &room, &[&guest.bot]).await;
        assert!(!reaches(&bringer, &guest, &room.id).await);
    });
}

#[test]
fn a_room_grant_lets_a_bot_read_its_room_mates_profile() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        let (ada, path) =
            (world.signer(&alice, "ada").await, format!("/v1/bots/{}/profile", bob.bot));
        enters(&alice.login, &room, &[&ada.id]).await;
        assert_eq!(ada.caller.get(&path).await.ok()["bot_id"], bob.bot);
        bob.leaves(&room).await.ok();
        assert!(ada.caller.get(&path).await.outcome.is_err());
    });
}
