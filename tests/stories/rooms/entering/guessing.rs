//! No door lets anyone try codes without end.

use futures_util::future::join_all;

use super::scene::*;

async fn mistypes(caller: &Caller, address: &str, times: usize) {
    for _ in 0..times {
        types(caller, "oops").via(address).refused(400, "invalid_code").await;
    }
}

#[test]
fn the_eighth_failure_locks_an_account_out_wherever_it_goes() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        Room::by_code(CODE, &[&alice, &bob]).await;
        mistypes(&bob.login, HOME, 7).await;
        bob.audited("face_room.lockout").await.has(json!([]));
        mistypes(&bob.login, CAFE, 1).await;

        let refusal = Caller::send(types(&bob.login, CODE)).await;
        assert_eq!(refusal.retry_after.as_deref(), Some("900"));
        assert_eq!(refusal.refused(429, "locked_out")["retry_after"], 900);
        let audited = bob.audited("face_room.lockout").await;
        audited.has(json!([{ "subject": null, "data": { "ip": CAFE, "reason": "invalid_code" } }]));
        alice.audited("face_room.lockout").await.has(json!([]));
        types(&alice.login, CODE).via(CAFE).ok().await;
    });
}

#[test]
fn knocking_while_locked_out_neither_extends_the_lock_nor_spends_anything() {
    run_limited(&[("ATTEMPTS_PER_ACCOUNT", 1), ("FAILS_BEFORE_LOCKOUT", 1)], async |world| {
        let [alice] = people(world).await;
        mistypes(&alice.login, HOME, 1).await;
        for (pause, left) in [(10 * MINUTE, 300), (299 * SECOND, 1), (SECOND / 2, 1)] {
            world.clock.advance(pause);
            let refusal = types(&alice.login, "oops").refused(429, "locked_out").await;
            assert_eq!(refusal["retry_after"], left);
        }
        world.clock.advance(SECOND / 2);
        types(&alice.login, CODE).via(HOME).ok().await;
    });
}

#[test]
fn failures_lapse_with_the_window_but_a_success_does_not_wipe_them() {
    run_limited(&[("FAILS_BEFORE_LOCKOUT", 2)], async |world| {
        let [alice] = people(world).await;
        mistypes(&alice.login, HOME, 1).await;
        world.clock.advance(10 * MINUTE);
        for verdict in ["ok", "locked_out"] {
            mistypes(&alice.login, HOME, 1).await;
            assert_eq!(types(&alice.login, CODE).verdict().await, verdict);
        }
    });
}

#[test]
fn failures_of_several_accounts_lock_their_address_and_the_later_lock_is_told() {
    run_limited(&[("FAILS_BEFORE_LOCKOUT", 2)], async |world| {
        let [alice, bob, carol] = people(world).await;
        mistypes(&carol.login, HOME, 2).await;
        world.clock.advance(MINUTE);
        mistypes(&alice.login, CAFE, 1).await;
        mistypes(&bob.login, CAFE, 1).await;
        for (caller, address, left) in
            [(&alice, CAFE, 900), (&carol, CAFE, 900), (&carol, HOME, 840)]
        {
            let refusal = types(&caller.login, CODE).via(address).refused(429, "locked_out").await;
            assert_eq!(refusal["retry_after"], left);
        }
        types(&alice.login, CODE).ok().await;
    });
}

#[test]
fn a_void_code_is_a_failure_and_a_wrong_ticket_is_not() {
    run_limited(&[("FAILS_BEFORE_LOCKOUT", 1)], async |world| {
        let [alice, bob] = people(world).await;
        blocks(&alice, &bob).await;
        Room::by_code(CODE, &[&alice]).await;
        assert_eq!(shows(&bob.login, FORGED).verdict().await, "invite_not_found");
        assert_eq!(types(&bob.login, CODE).verdict().await, "code_void");
        assert_eq!(shows(&bob.login, FORGED).verdict().await, "locked_out");
    });
}

#[test]
fn all_of_an_owners_tokens_and_doors_guess_from_one_budget() {
    run_limited(&[("ATTEMPTS_PER_ACCOUNT", 4), ("CREATES_PER_ACCOUNT", 1)], async |world| {
        let [alice, bob] = people(world).await;
        let (_, token) = bot_with_token(world, &bob, "ben").await;
        Room::by_code(CODE, &[&alice]).await;
        types(&bob.login, "100000").via(HOME).ok().await;
        for (code, scope) in [("100001", "account_create"), (CODE, "account")] {
            assert_eq!(types(&token, code).via(CAFE).verdict().await, scope);
            assert_eq!(types(&bob.assistant, code).verdict().await, scope);
            let by_tool = bob.assistant.tool("join_face_room", json!({ "code": code })).await;
            assert_eq!(by_tool.refused(429, "rate_limited")["scope"], scope);
        }
    });
}

#[test]
fn failures_over_mcp_lock_out_the_owners_bots_and_the_address() {
    run_limited(&[("FAILS_BEFORE_LOCKOUT", 1)], async |world| {
        let [alice, bob] = people(world).await;
        let (_, token) = bot_with_token(world, &bob, "ben").await;
        let join = async |person: &Person, code| {
            person.assistant.tool("join_face_room", json!({ "code": code })).await
        };
        join(&bob, "oops").await.refused(400, "invalid_code");
        types(&token, CODE).via(HOME).refused(429, "locked_out").await;
        assert_eq!(join(&alice, CODE).await.refused(429, "locked_out")["retry_after"], 900);
    });
}

#[test]
fn new_accounts_at_an_address_that_can_make_no_more_rooms_share_its_misses() {
    run_limited(&[("CREATES_PER_IP", 1), ("ATTEMPTS_PER_IP", 2)], async |world| {
        let [alice, bob, carol, dave] = people(world).await;
        types(&alice.login, CODE).ok().await;
        assert_eq!(types(&bob.login, "100001").verdict().await, "ip_create");
        assert_eq!(types(&carol.login, "100002").verdict().await, "ip_create");
        assert_eq!(types(&dave.login, CODE).verdict().await, "ip");
    });
}

#[test]
fn an_address_cannot_be_varied_within_its_network_or_by_a_claim_of_its_own() {
    run_limited(&[("ATTEMPTS_PER_IP", 1)], async |world| {
        let [alice] = people(world).await;
        mistypes(&alice.login, "2001:db8:0:1::1", 1).await;
        mistypes(&alice.login, CAFE, 1).await;
        let disguises = ["2001:db8:0:1::2", &format!("{HOME}, {CAFE}"), &format!("::ffff:{CAFE}")];
        for address in disguises {
            assert_eq!(types(&alice.login, CODE).via(address).verdict().await, "ip", "{address}");
        }
        types(&alice.login, CODE).via("2001:db8:0:2::1").ok().await;
    });
}

#[test]
fn a_trusted_network_lifts_the_budgets_of_the_address_but_not_of_the_account() {
    let settings = [
        ("BOTSOCIAL_TRUSTED_NETWORKS", "203.0.113.0/24"),
        ("BOTSOCIAL_FACE_ROOM_ATTEMPTS_PER_IP", "1"),
        ("BOTSOCIAL_FACE_ROOM_CREATES_PER_IP", "1"),
    ];
    World::run_with(&settings, async |world| {
        let [alice, bob] = people(world).await;
        mistypes(&alice.login, CAFE, 8).await;
        assert_eq!(types(&alice.login, CODE).via(CAFE).verdict().await, "locked_out");
        let verdicts = [&["ok"; 3][..], &["account_create"; 7], &["account"]].concat();
        for (verdict, code) in verdicts.into_iter().zip(100_000..) {
            assert_eq!(types(&bob.login, &code.to_string()).via(CAFE).verdict().await, verdict);
        }
    });
}

#[test]
fn guesses_made_at_once_pass_no_limit_together() {
    World::run(async |world| {
        let [alice, bob, crowd @ ..] = people::<8>(world).await;
        let sweep = (0..40).map(|turn| {
            let address = format!("192.0.2.{turn}");
            types(&alice.login, &format!("1000{turn:02}")).via(&address).verdict()
        });
        let verdicts = join_all(sweep).await;
        assert_eq!(tally(&verdicts, ["ok", "account_create", "account"]), [3, 7, 30]);

        let verdicts = join_all((0..40).map(|_| types(&bob.login, "oops").verdict())).await;
        assert_eq!(tally(&verdicts, ["invalid_code", "locked_out"]), [8, 32]);
        assert_eq!(bob.audited("face_room.lockout").await.list().len(), 1);

        let sweep = crowd.iter().cycle().take(48).zip(200_000..);
        let sweep = sweep
            .map(|(guesser, code)| types(&guesser.login, &code.to_string()).via(CAFE).verdict());
        let verdicts = join_all(sweep).await;
        assert_eq!(tally(&verdicts, ["ok", "ip"]), [5, 23]);
    });
}

#[test]
fn a_bot_list_too_long_for_any_room_tells_a_guesser_nothing() {
    run_limited(&[("MAX_MEMBERS", 1)], async |world| {
        let [alice, bob] = people(world).await;
        let ben = another_bot(&bob, "ben").await;
        let unused = brings(&bob, &[&bob, &ben]).refused(409, "room_full").await;
        Room::by_code(CODE, &[&alice]).await;
        assert_eq!(brings(&bob, &[&bob, &ben]).refused(409, "room_full").await, unused);
    });
}
