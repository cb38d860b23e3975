//! How often one account, or one address, may enter and make rooms.

use super::scene::*;

#[test]
fn the_eleventh_join_waits_and_retrying_does_not_keep_the_window_full() {
    World::run(async |world| {
        let [alice] = people(world).await;
        for _ in 0..10 {
            types(&alice.login, CODE).ok().await;
        }
        let refusal = Caller::send(types(&alice.login, CODE)).await;
        assert_eq!(refusal.retry_after.as_deref(), Some("600"));
        refusal.refused(429, "rate_limited").has(json!({ "retry_after": 600, "scope": "account" }));
        for _ in 0..29 {
            world.clock.advance(20 * SECOND);
            assert_eq!(
                types(&alice.login, CODE).refused(429, "rate_limited").await["retry_after"],
                600
            );
        }
        world.clock.advance(20 * SECOND);
        types(&alice.login, CODE).ok().await;
    });
}

#[test]
fn the_window_for_attempts_rolls() {
    run_limited(&[("ATTEMPTS_PER_ACCOUNT", 2), ("ATTEMPT_WINDOW_SECONDS", 60)], async |world| {
        let [alice] = people(world).await;
        for (seconds, verdict) in
            [(0, "ok"), (40, "ok"), (19, "account"), (1, "ok"), (39, "account"), (1, "ok")]
        {
            world.clock.advance(seconds * SECOND);
            assert_eq!(types(&alice.login, CODE).verdict().await, verdict, "{}", world.now());
        }
    });
}

#[test]
fn a_join_checks_its_bots_then_the_lock_then_the_budget_then_the_code() {
    run_limited(&[("ATTEMPTS_PER_ACCOUNT", 1), ("FAILS_BEFORE_LOCKOUT", 1)], async |world| {
        let [alice, bob] = people(world).await;
        types(&alice.login, CODE).ok().await;
        assert_eq!(types(&alice.login, "x").verdict().await, "account");
        assert_eq!(types(&bob.login, "x").verdict().await, "invalid_code");
        assert_eq!(types(&bob.login, "x").verdict().await, "locked_out");
        assert_eq!(brings(&bob, &[&alice]).verdict().await, "bot_not_found");
    });
}

#[test]
fn an_address_has_a_budget_of_misses_that_is_checked_after_the_accounts() {
    run_limited(&[("ATTEMPTS_PER_ACCOUNT", 2), ("ATTEMPTS_PER_IP", 2)], async |world| {
        let [alice, bob] = people(world).await;
        assert_eq!(types(&alice.login, "x").via(CAFE).verdict().await, "invalid_code");
        assert_eq!(shows(&alice.login, FORGED).via(CAFE).verdict().await, "invite_not_found");
        assert_eq!(types(&alice.login, CODE).via(CAFE).verdict().await, "account");
        for _ in 0..3 {
            let refusal = types(&bob.login, CODE).via(CAFE).refused(429, "rate_limited").await;
            refusal.has(json!({ "scope": "ip", "retry_after": 600 }));
        }
        types(&bob.login, CODE).via(HOME).ok().await;
    });
}

#[test]
fn a_crowd_at_one_address_is_not_held_up_by_its_successes_or_by_a_full_room() {
    let limits = [
        ("MAX_MEMBERS", 3),
        ("ATTEMPTS_PER_ACCOUNT", 3),
        ("ATTEMPTS_PER_IP", 1),
        ("FAILS_BEFORE_LOCKOUT", 1),
    ];
    run_limited(&limits, async |world| {
        let [alice, bob, carol, dave, erin] = people(world).await;
        Room::by_code(CODE, &[&alice, &bob, &carol]).await;
        for verdict in ["room_full", "room_full", "room_full", "account"] {
            assert_eq!(types(&dave.login, CODE).verdict().await, verdict);
        }
        types(&erin.login, "111111").ok().await;
    });
}

#[test]
fn an_account_makes_three_rooms_an_hour_and_an_address_five() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        for (maker, code) in [&alice, &alice, &alice, &bob, &bob].into_iter().zip(100_000..) {
            types(&maker.login, &code.to_string()).via(CAFE).ok().await;
        }
        for (maker, scope) in [(&alice, "account_create"), (&bob, "ip_create")] {
            let refusal = types(&maker.login, CODE).via(CAFE).refused(429, "rate_limited").await;
            refusal.has(json!({ "scope": scope, "retry_after": 3600 }));
        }
        types(&bob.login, CODE).via(HOME).ok().await.has(json!({ "created_by_me": true }));
        types(&alice.login, CODE).via(CAFE).ok().await.has(json!({ "member_count": 2 }));

        world.clock.advance(59 * MINUTE);
        assert_eq!(types(&alice.login, "111111").verdict().await, "account_create");
        world.clock.advance(MINUTE);
        types(&alice.login, "111111").via(CAFE).ok().await;
    });
}

#[test]
fn only_a_room_that_was_made_spends_the_budget_that_is_checked_before_its_size() {
    run_limited(&[("MAX_MEMBERS", 1), ("CREATES_PER_ACCOUNT", 1)], async |world| {
        let [alice] = people(world).await;
        let ada = another_bot(&alice, "ada").await;
        assert_eq!(brings(&alice, &[&alice, &ada]).verdict().await, "room_full");
        types(&alice.login, "111111").ok().await;
        assert_eq!(brings(&alice, &[&alice, &ada]).verdict().await, "account_create");
    });
}

#[test]
fn tickets_codes_and_local_claims_share_one_budget() {
    run_limited(&[("ATTEMPTS_PER_ACCOUNT", 3)], async |world| {
        let [alice] = people(world).await;
        let claim = format!("/v1/local-room-invites/{}/claim", &FORGED[..22]);
        for verdicts in [["ok", "invite_not_found", "invite_not_found"], ["account"; 3]] {
            let claims = alice.login.request("POST", &claim).json(&json!({ "bots": [alice.bot] }));
            let tries = [types(&alice.login, CODE), shows(&alice.login, FORGED), claims];
            for (request, verdict) in tries.into_iter().zip(verdicts) {
                assert_eq!(request.verdict().await, verdict);
            }
        }
    });
}
