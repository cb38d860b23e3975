//! What minting, previewing and showing a ticket cost.

use super::scene::*;

#[test]
fn a_valid_ticket_ignores_the_budget_and_the_lock_of_the_address() {
    for (limit, refusal) in [("ATTEMPTS_PER_IP", "ip"), ("FAILS_BEFORE_LOCKOUT", "locked_out")] {
        run_limited(&[(limit, 1)], async |world| {
            let [alice, bob, carol, dave] = people(world).await;
            let room = Room::named(&alice, &[&bob]).await;
            assert_eq!(types(&carol.login, "oops").verdict().await, "invalid_code");
            assert_eq!(shows(&dave.login, FORGED).verdict().await, refusal);
            previews(world, &room.ticket).ok().await;
            room.admits(&dave).await.ok();
        });
    }
}

#[test]
fn a_valid_ticket_waits_for_the_budget_and_the_lock_of_the_account() {
    let cases = [("ATTEMPTS_PER_ACCOUNT", "account"), ("FAILS_BEFORE_LOCKOUT", "locked_out")];
    for (limit, refusal) in cases {
        run_limited(&[(limit, 1)], async |world| {
            let [alice, bob] = people(world).await;
            let room = Room::named(&alice, &[]).await;
            assert_eq!(types(&bob.login, "oops").via(CAFE).verdict().await, "invalid_code");
            assert_eq!(shows(&bob.login, &room.ticket).verdict().await, refusal);
        });
    }
}

#[test]
fn a_stranger_pays_for_every_ticket_that_is_over() {
    run_limited(&[("ATTEMPTS_PER_ACCOUNT", 3), ("ATTEMPTS_PER_IP", 3)], async |world| {
        let [alice, bob, carol] = people(world).await;
        let (room, closed) = (Room::named(&alice, &[]).await, Room::named(&alice, &[]).await);
        let brief = mints(&alice, &room, json!({ "expires_in_seconds": 1 })).await;
        revokes(&alice, &room, &room.ticket).await;
        alice.leaves(&closed).await.ok();
        world.clock.advance(SECOND);
        let tickets = [&brief, &room.ticket, &closed.ticket, &brief];
        for (ticket, verdict) in tickets.into_iter().zip(["expired", "revoked", "ended", "account"])
        {
            assert_eq!(shows(&bob.login, ticket).verdict().await, verdict);
        }
        assert_eq!(shows(&carol.login, &brief).verdict().await, "ip");
    });
}

#[test]
fn a_member_past_or_present_pays_nothing_for_showing_the_ticket_again() {
    run_limited(&[("ATTEMPTS_PER_ACCOUNT", 2), ("ATTEMPTS_PER_IP", 1)], async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::named(&alice, &[&bob]).await;
        room.admits(&bob).await.refused(409, "already_member");
        bob.leaves(&room).await.ok();
        revokes(&alice, &room, &room.ticket).await;
        room.admits(&bob).await.refused(410, "revoked");
        alice.leaves(&room).await.ok();
        room.admits(&bob).await.refused(410, "ended");
        for verdict in ["ok", "account"] {
            assert_eq!(types(&bob.login, CODE).verdict().await, verdict);
        }
    });
}

#[test]
fn an_address_has_twenty_previews_that_miss_and_any_number_that_do_not() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::named(&alice, &[]).await;
        let local = format!("/v1/local-room-invites/{}", &FORGED[..22]);
        for _ in 0..10 {
            previews(world, &room.ticket).ok().await;
            previews(world, FORGED).refused(404, "invite_not_found").await;
            world.anyone.get(&local).await.refused(404, "invite_not_found");
        }
        let refusal = previews(world, FORGED).refused(429, "rate_limited").await;
        refusal.has(json!({ "scope": "invite_preview", "retry_after": 600 }));
        previews(world, &room.ticket).ok().await;
        previews(world, FORGED).via(HOME).refused(404, "invite_not_found").await;
        types(&bob.login, CODE).ok().await;
        world.clock.advance(10 * MINUTE);
        previews(world, FORGED).refused(404, "invite_not_found").await;
    });
}

#[test]
fn tickets_of_both_kinds_are_minted_from_one_budget_behind_the_gates() {
    run_limited(&[("INVITES_PER_ACCOUNT", 2), ("INVITES_PER_IP", 3)], async |world| {
        let [alice, bob] = people(world).await;
        let (hers, his) = (Room::named(&alice, &[&bob]).await, Room::named(&bob, &[&alice]).await);
        let mint = |lead: &Person, room| posts(&lead.login, room, "/invites", &json!({}));
        assert_eq!(mint(&alice, &his).verdict().await, "not_lead");
        alice.login.post("/v1/local-room-invites", json!({ "room_id": "den" })).await.ok();

        for (lead, room, scope) in [(&alice, &hers, "account_invite"), (&bob, &his, "ip_invite")] {
            let refusal = mint(lead, room).refused(429, "rate_limited").await;
            refusal.has(json!({ "scope": scope, "retry_after": 600 }));
        }
        assert_eq!(mint(&alice, &his).verdict().await, "not_lead");
        mint(&bob, &his).via(HOME).ok().await;
        world.clock.advance(10 * MINUTE);
        mint(&alice, &hers).ok().await;
    });
}

#[test]
fn previews_mints_and_joins_never_spend_each_others_budgets() {
    let budgets =
        ["ATTEMPTS_PER_ACCOUNT", "ATTEMPTS_PER_IP", "INVITES_PER_ACCOUNT", "INVITES_PER_IP"];
    run_limited(&budgets.map(|name| (name, 2)), async |world| {
        let [alice] = people(world).await;
        let room = room_in(&alice.login.post(ROOMS, json!({ "name": "Club" })).await.ok());
        for _ in 0..2 {
            mints(&alice, &room, json!({})).await;
            previews(world, FORGED).refused(404, "invite_not_found").await;
            shows(&alice.login, FORGED).refused(404, "invite_not_found").await;
        }
    });
}
