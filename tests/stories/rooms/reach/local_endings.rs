//! Withdrawing tickets to a local room, and ending claims on them.

use super::scene::*;

const IN_REACH: [bool; 2] = [true; 2];
const APART: [bool; 2] = [false; 2];

#[test]
fn a_withdrawn_ticket_admits_nobody_and_its_claims_keep_their_reach() {
    World::run(async |world| {
        let (alice, bob, ticket) = kitchen(world).await;
        let eve = world.person("eve").await;
        eve.login.delete(&ticket.path("?end_claims=1")).await.refused(403, "forbidden");
        ticket.delete(&alice.login, "").await;

        for caller in [&alice.login, &bob.login, &world.anyone] {
            caller.get(&ticket.path("")).await.refused(410, "revoked");
        }
        for (caller, ticket) in
            [(&alice, &ticket), (&eve, &ticket), (&alice, &Ticket("A".repeat(22)))]
        {
            caller.login.delete(&ticket.path("")).await.refused(404, "invite_not_found");
        }
        ticket.refuses(&eve, 410, "revoked").await;
        assert_eq!(both_ways(&alice, &bob, KITCHEN).await, IN_REACH);
        alice
            .audited("local_room.invite_revoked")
            .await
            .has(json!([{ "data": { "ended_claims": 0 } }]));

        ticket.delete(&bob.login, "").await;
        assert_eq!(both_ways(&alice, &bob, KITCHEN).await, APART);
    });
}

#[test]
fn end_claims_dissolves_the_minters_room_and_no_other() {
    for word in ["1", "true"] {
        World::run(async |world| {
            let (alice, bob, first) = kitchen(world).await;
            let (scout, carol) = (member(&alice, "scout").await, world.person("carol").await);
            let (second, namesake) = (Ticket::of(&scout).await, Ticket::of(&bob).await);
            let pantry = Ticket::on_terms(&alice, &json!({ "room_id": "pantry" })).await;
            for ticket in [&second, &namesake, &pantry] {
                ticket.admits(&carol).await;
            }
            first.delete(&alice.login, "").await;
            first.delete(&alice.login, &format!("?end_claims={word}")).await;

            assert_eq!(both_ways(&alice, &bob, KITCHEN).await, APART);
            assert_eq!(both_ways(&scout, &carol, KITCHEN).await, APART);
            second.refuses(&carol, 410, "revoked").await;
            assert_eq!(both_ways(&bob, &carol, KITCHEN).await, IN_REACH);
            assert_eq!(both_ways(&alice, &carol, "pantry").await, IN_REACH);
            for (reader, ended) in [(&alice, &[0, 2][..]), (&carol, &[1])] {
                assert_eq!(
                    reader.audited("local_room.invite_revoked").await.each("/data/ended_claims"),
                    ended
                );
            }
        });
    }
}

#[test]
fn a_claimer_releases_only_their_own_claim_and_may_claim_again() {
    World::run(async |world| {
        let (alice, bob, ticket) = kitchen(world).await;
        let (carol, scout) = (world.person("carol").await, member(&bob, "scout").await);
        ticket.admits(&carol).await;
        ticket.delete(&bob.login, "?end_claims=1").await;
        bob.login.delete(&ticket.path("")).await.refused(403, "forbidden");
        assert_eq!(both_ways(&alice, &bob, KITCHEN).await, APART);
        for (reader, records) in [(&alice, 1), (&bob, 1), (&carol, 0)] {
            assert_eq!(reader.audited("local_room.invite_released").await.list().len(), records);
        }

        ticket.admits(&scout).await;
        let seen = alice.login.get(&ticket.path("")).await.ok();
        assert_eq!(seen["claimers"].each("/bots/0"), [&*carol.handle, &*scout.handle]);
    });
}

#[test]
fn two_claims_that_seat_one_pair_keep_the_grant_until_both_end() {
    World::run(async |world| {
        let (alice, bob, first) = kitchen(world).await;
        let second = Ticket::of(&alice).await;
        second.admits(&bob).await;
        assert_eq!(given(&alice).await.list().len(), 1);
        first.delete(&bob.login, "").await;
        assert_eq!(both_ways(&alice, &bob, KITCHEN).await, IN_REACH);
        second.delete(&bob.login, "").await;
        assert_eq!(both_ways(&alice, &bob, KITCHEN).await, APART);
    });
}

#[test]
fn ending_a_claim_takes_a_known_ticket_then_its_minter_then_a_live_claim() {
    World::run(async |world| {
        let (alice, bob, ticket) = kitchen(world).await;
        let (carol, unknown) = (world.person("carol").await, Ticket("A".repeat(22)));
        for (caller, ticket, home, status, code) in [
            (&bob, &unknown, "nobody", 404, "invite_not_found"),
            (&bob, &ticket, "nobody", 403, "forbidden"),
            (&bob, &ticket, &bob.handle, 403, "forbidden"),
            (&alice, &ticket, "nobody", 404, "claim_not_found"),
            (&alice, &ticket, &carol.handle, 404, "claim_not_found"),
        ] {
            caller
                .login
                .delete(&ticket.path(&format!("/claims/{home}")))
                .await
                .refused(status, code);
        }
        assert_eq!(both_ways(&alice, &bob, KITCHEN).await, IN_REACH);
    });
}

#[test]
fn an_ended_claim_bans_its_owner_from_all_the_minters_tickets_to_that_room_until_it_is_lifted() {
    World::run(async |world| {
        let (alice, bob, first) = kitchen(world).await;
        let (carol, scout) = (world.person("carol").await, member(&bob, "scout").await);
        let second = Ticket::of(&alice).await;
        second.admits(&bob).await;
        first.delete(&alice.login, &format!("/claims/{}", scout.handle)).await;
        assert_eq!(both_ways(&alice, &bob, KITCHEN).await, APART);
        for reader in [&alice, &bob] {
            assert_eq!(reader.audited("local_room.claim_ended").await.each("/data"), [json!({})]);
        }

        let later = Ticket::of(&member(&alice, "cook").await).await;
        for ticket in [&first, &second, &later] {
            ticket.refuses(&scout, 403, "claim_ended").await;
        }
        first.admits(&carol).await;
        Ticket::of(&carol).await.admits(&bob).await;
        Ticket::on_terms(&alice, &json!({ "room_id": "pantry" })).await.admits(&bob).await;

        let ban = format!("/bans/{}", bob.handle);
        bob.login.delete(&later.path(&ban)).await.refused(403, "forbidden");
        alice.login.delete(&later.path(&ban)).await.with_status(200);
        assert_eq!(both_ways(&alice, &bob, KITCHEN).await, APART);
        first.admits(&bob).await;
        assert_eq!(both_ways(&alice, &bob, KITCHEN).await, IN_REACH);
    });
}

#[test]
fn a_bot_token_ends_only_what_is_in_its_own_name() {
    World::run(async |world| {
        let (alice, bob, ticket) = kitchen(world).await;
        let (ada, bea) = (world.signer(&alice, "ada").await, world.signer(&bob, "bea").await);
        for (bot, rest) in [(&ada, "?end_claims=1"), (&ada, "/claims/bob.home"), (&bea, "")] {
            bot.caller.delete(&ticket.path(rest)).await.refused(403, "forbidden");
        }
        assert_eq!(ada.caller.get(&ticket.path("")).await.ok().get("claimers"), None);

        let adas = Ticket::on_terms(&alice, &json!({ "bot_id": ada.id })).await;
        bob.login.post(&adas.path("/claim"), json!({ "bots": [bob.bot, bea.id] })).await.ok();
        adas.delete(&bea.caller, "").await;
        assert_eq!(
            ada.caller.get(&adas.path("")).await.ok()["claimer"]["bots"],
            json!([bob.handle])
        );
        adas.delete(&ada.caller, "/claims/bob.home").await;
        ada.caller.delete(&adas.path("/bans/bob.home")).await.refused(403, "owner_only");
        adas.delete(&ada.caller, "?end_claims=1").await;
        world.anyone.get(&ticket.path("")).await.ok();
        assert_eq!(both_ways(&alice, &bob, KITCHEN).await, IN_REACH);
    });
}

#[test]
fn a_removed_member_takes_its_tickets_and_only_its_own_part_of_a_claim() {
    World::run(async |world| {
        let (alice, bob) = (world.flybot("alice").await, world.flybot("bob").await);
        let scout = member(&bob, "scout").await;
        let (claimed, minted) = (Ticket::of(&alice).await, Ticket::of(&scout).await);
        bob.login.post(&claimed.path("/claim"), json!({ "bots": [bob.bot, scout.bot] })).await.ok();
        minted.admits(&alice).await;
        removes_member(&bob, &scout).await;
        member(&bob, "scout").await;

        minted.refuses(&alice, 410, "revoked").await;
        let seen = alice.login.get(&claimed.path("")).await.ok();
        seen["claimers"].has(json!([{ "bots": [bob.handle] }]));
        assert_eq!(both_ways(&alice, &scout, KITCHEN).await, APART);
        assert_eq!(both_ways(&alice, &bob, KITCHEN).await, IN_REACH);
    });
}

#[test]
fn a_deleted_account_takes_its_tickets_and_its_claims() {
    World::run(async |world| {
        let (alice, bob, claimed) = kitchen(world).await;
        let minted = Ticket::of(&bob).await;
        minted.admits(&alice).await;
        deletes_account(&bob).await;
        alice.login.get(&minted.path("")).await.refused(410, "revoked");
        alice
            .login
            .get(&claimed.path(""))
            .await
            .ok()
            .has(json!({ "claimers": [], "claimer": null }));
        assert_eq!(given(&alice).await, json!([]));
    });
}
