//! A block between two owners who share a room.

use super::scene::*;

#[test]
fn a_block_hides_the_blocked_owners_lines_from_the_blocker_and_takes_no_seat() {
    World::run(async |world| {
        let (alice, bob, carol, room) = trio(world).await;
        let sibling = another_bot(&carol, "cat").await;
        room.admits(&sibling).await.ok();
        blocks(&bob, &carol).await;
        for (speaker, text) in
            [(&carol, "Carol"), (&bob, "Bob"), (&alice, "Alice"), (&sibling, "Cat")]
        {
            speaker.tells_room(&room, text).await;
            thinks(speaker, &room).await;
        }

        assert_eq!(seated(&bob, &room).await.len(), 4);
        assert_eq!(read_in(&bob, &room).await, ["Bob", "Alice"]);
        assert_eq!(bob.heard_in_rooms().await, ["Bob", "Alice"]);
        assert_eq!(thinkers(&bob).await, [&*alice.handle]);
        for reader in [&alice, &carol] {
            assert_eq!(reader.heard_in_rooms().await, ["Carol", "Bob", "Alice", "Cat"]);
        }
    });
}

#[test]
fn a_block_ends_the_direct_reach_in_every_room_and_is_not_announced_as_one() {
    World::run(async |world| {
        let (alice, bob, carol, room) = trio(world).await;
        let ticket = Ticket::of(&bob).await;
        ticket.admits(&carol).await;
        sends(&carol, &bob, &room.id).await;
        let held = sends_flagged(&carol, &bob, &room.id).await;
        blocks(&bob, &carol).await;

        for id in [&room.id, KITCHEN] {
            assert_eq!(both_ways(&bob, &carol, id).await, [false, false]);
        }
        for owner in [&bob, &carol] {
            assert_eq!(given(owner).await.each("/grantee/bot_id"), [&*alice.bot]);
            assert_eq!(remote(owner).await.each("/bot_id"), [&*alice.bot]);
        }
        carol.decides(&held, "approved").await.refused(409, "invalid_state");
        for path in
            ["events", "approvals?status=all", "conversations", "relationships", "audit-events"]
        {
            let seen = carol.login.get(&format!("/v1/{path}")).await.ok().to_string();
            assert!(!seen.contains("block"), "{seen}");
        }
    });
}

#[test]
fn a_block_bars_a_join_only_where_the_blocker_made_the_room_and_in_disguise() {
    World::run(async |world| {
        let (alice, bob, elsewhere) = pair(world).await;
        let carol = world.person("carol").await;
        let own = Room::named(&bob, &[]).await;
        Room::by_code("246810", &[&bob]).await;
        blocks(&bob, &carol).await;

        let forged = Room { ticket: "A".repeat(43), ..own.clone() };
        assert_eq!(
            own.admits(&carol).await.refused(404, "invite_not_found"),
            forged.admits(&carol).await.refused(404, "invite_not_found"),
        );
        carol
            .login
            .post("/v1/face-rooms/join", json!({ "code": "246810" }))
            .await
            .refused(409, "code_void");
        assert_eq!(
            Ticket::of(&bob).await.refuses(&carol, 404, "invite_not_found").await,
            Ticket("A".repeat(22)).refuses(&carol, 404, "invite_not_found").await,
        );

        elsewhere.admits(&carol).await.ok();
        assert_eq!(both_ways(&bob, &carol, &elsewhere.id).await, [false, false]);
        assert!(reaches(&carol, &alice, &elsewhere.id).await);
    });
}

#[test]
fn undoing_a_block_shows_new_lines_again_and_restores_no_room_grant() {
    World::run(async |world| {
        let (_, bob, carol, room) = trio(world).await;
        Ticket::of(&bob).await.admits(&carol).await;
        unblocks(&bob, &blocks(&bob, &carol).await).await;
        carol.tells_room(&room, LINE).await;
        assert_eq!(bob.heard_in_rooms().await, [LINE]);

        rejoins(&carol, &room).await;
        for id in [&room.id, KITCHEN] {
            assert_eq!(both_ways(&bob, &carol, id).await, [false, false]);
        }
        rejoins(&bob, &room).await;
        assert_eq!(both_ways(&bob, &carol, &room.id).await, [true, true]);
    });
}

#[test]
fn blocking_and_unblocking_does_not_win_back_a_grant_that_the_other_owner_revoked() {
    World::run(async |world| {
        let (alice, bob, room) = pair(world).await;
        revokes(&alice, &bob).await;
        unblocks(&bob, &blocks(&bob, &alice).await).await;
        rejoins(&bob, &room).await;
        assert!(!reaches(&bob, &alice, &room.id).await);
    });
}

#[test]
fn blocking_the_owner_who_brought_a_guest_ends_the_share_and_so_its_seat() {
    World::run(async |world| {
        let Visit { host, bringer, guest, room, .. } = Visit::begin(world).await;
        blocks(&guest, &bringer).await;
        assert_eq!(seated(&host, &room).await, [&*host.handle, &*bringer.handle]);
    });
}
