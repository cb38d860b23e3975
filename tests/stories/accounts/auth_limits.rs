//! Budgets for wrong passwords, and whose address a request counts against.

use super::support::*;
use crate::kit::*;

const HERE: &str = "192.0.2.1";
const ELSEWHERE: &str = "192.0.2.2";

/// The status of a login from `address`.
async fn tries(world: &World, address: &str, username: &str, password: &str) -> u16 {
    let request = forwarded(world, address, "/v1/auth/login", &credentials(username, password));
    Caller::send(request).await.status.unwrap()
}

async fn mistypes(world: &World, address: &str, username: &str, times: usize) {
    for _ in 0..times {
        assert_eq!(tries(world, address, username, "mistyped").await, 401);
    }
}

#[test]
fn five_wrong_passwords_shut_one_account_to_one_address() {
    World::run(async |world| {
        signed_up(world, "ann").await;
        signed_up(world, "ben").await;
        for spelling in ["ann", "ANN", " ann ", "Ann", "aNN"] {
            mistypes(world, HERE, spelling, 1).await;
        }
        let right = credentials("ann", PASSWORD);
        let answer = Caller::send(forwarded(world, HERE, "/v1/auth/login", &right)).await;
        assert_eq!(answer.retry_after.as_deref(), Some("600"));
        answer.refused(429, "rate_limited").has(json!({ "scope": "account", "retry_after": 600 }));

        assert_eq!(tries(world, ELSEWHERE, "ann", PASSWORD).await, 200);
        assert_eq!(tries(world, HERE, "ben", PASSWORD).await, 200);
    });
}

#[test]
fn ten_wrong_passwords_shut_an_address_and_refusals_do_not_lengthen_the_wait() {
    World::run(async |world| {
        signed_up(world, "ann").await;
        mistypes(world, HERE, "ann", 5).await;
        mistypes(world, HERE, "nobody", 5).await;
        for wait in [600, 480, 360, 240, 120] {
            for username in ["ann", "ben", "cy"] {
                let body = credentials(username, PASSWORD);
                let answer = Caller::send(forwarded(world, HERE, "/v1/auth/login", &body)).await;
                answer
                    .refused(429, "rate_limited")
                    .has(json!({ "scope": "ip", "retry_after": wait }));
            }
            world.clock.advance(2 * MINUTE);
        }
        assert_eq!(tries(world, HERE, "ann", PASSWORD).await, 200);
    });
}

#[test]
fn the_right_password_spends_nothing_and_forgives_the_account_but_not_the_address() {
    World::run(async |world| {
        signed_up(world, "ann").await;
        for _ in 0..15 {
            assert_eq!(tries(world, HERE, "ann", PASSWORD).await, 200);
        }
        for _ in 0..2 {
            mistypes(world, HERE, "ann", 4).await;
            assert_eq!(tries(world, HERE, "ann", PASSWORD).await, 200);
        }
        mistypes(world, HERE, "ann", 2).await;
        assert_eq!(tries(world, HERE, "ann", PASSWORD).await, 429);
    });
}

#[test]
fn a_new_account_starts_with_no_failures_against_it() {
    World::run(async |world| {
        mistypes(world, "127.0.0.1", "ann", 5).await;
        signed_up(world, "ann").await;
        signed_in(world, "ann", PASSWORD).await;
    });
}

#[test]
fn wrong_passwords_sent_at_once_do_not_pass_the_limit_together() {
    World::run(async |world| {
        signed_up(world, "ann").await;
        let guesses = (0..20).map(|_| tries(world, HERE, "ann", "mistyped"));
        let statuses = futures_util::future::join_all(guesses).await;
        let count = |wanted| statuses.iter().filter(|&&status| status == wanted).count();
        assert_eq!((count(401), count(429)), (5, 15));
    });
}

#[test]
fn a_wrong_password_counts_wherever_one_is_asked_for() {
    let guess = json!({
        "username": "ann", "password": "mistyped", "current_password": "mistyped",
        "recovery_code": "mistyped", "new_password": NEW_PASSWORD,
    });
    for door in [
        "/v1/me/password",
        "/v1/me/recovery-codes",
        "/v1/me/delete",
        "/v1/auth/recover",
        "change_password",
    ] {
        World::run(async |world| {
            let ann = signed_up(world, "ann").await;
            let assistant = connector(&ann, json!({})).await;
            let ask = async || match door {
                "change_password" => assistant.tool(door, guess.clone()).await,
                _ => ann.post(door, guess.clone()).await,
            };
            for _ in 0..5 {
                ask().await.refused(401, "invalid_credentials");
            }
            assert_eq!(ask().await.refused(429, "rate_limited")["scope"], "account", "{door}");
            assert_eq!(tries(world, "127.0.0.1", "ann", PASSWORD).await, 429, "{door}");
        });
    }
}

#[test]
fn a_forwarded_address_counts_only_as_far_back_as_the_proxies_are_trusted() {
    // The proxies, two `X-Forwarded-For` values, and whether they then share a budget.
    let cases = [
        ("loopback", HERE, ELSEWHERE, false),
        ("false", HERE, ELSEWHERE, true),
        ("198.51.100.0/24", HERE, ELSEWHERE, true),
        ("loopback", "192.0.2.1, 198.51.100.9", "192.0.2.2, 198.51.100.9", true),
        ("127.0.0.1,198.51.100.0/24", "192.0.2.1, 198.51.100.9", "192.0.2.2, 198.51.100.9", false),
        ("loopback", "2001:db8:0:1::1", "2001:db8:0:1:ffff::2", true),
        ("loopback", "2001:db8:0:1::1", "2001:db8:0:2::1", false),
        ("loopback", HERE, "::ffff:192.0.2.1", true),
        ("loopback", "nonsense", "127.0.0.1", true),
    ];
    for (proxies, first, second, shared) in cases {
        let settings = [
            ("TRUST_PROXY", proxies),
            ("BOTSOCIAL_AUTH_RATE_LIMIT_PER_IP", "1"),
            ("BOTSOCIAL_SIGNUPS_PER_IP_PER_HOUR", "1"),
        ];
        World::run_with(&settings, async |world| {
            let onboard =
                |address| Caller::send(forwarded(world, address, "/v1/onboard", &json!({})));
            onboard(first).await.with_status(201);
            let opened = onboard(second).await.status.unwrap();
            mistypes(world, first, "ann", 1).await;
            let guessed = tries(world, second, "ben", "mistyped").await;
            let expected = if shared { (429, 429) } else { (201, 401) };
            assert_eq!((opened, guessed), expected, "{proxies}: {first}; {second}");
        });
    }
}

#[test]
fn a_trusted_network_has_no_budget_as_a_whole_but_each_account_keeps_its_own() {
    let settings = [
        ("BOTSOCIAL_TRUSTED_NETWORKS", "192.0.2.0/24"),
        ("BOTSOCIAL_AUTH_RATE_LIMIT_PER_ACCOUNT", "2"),
        ("BOTSOCIAL_AUTH_RATE_LIMIT_WINDOW_SECONDS", "60"),
    ];
    World::run_with(&settings, async |world| {
        for number in 0..8 {
            mistypes(world, HERE, &format!("user{number}"), 2).await;
        }
        assert_eq!(tries(world, HERE, "user0", "mistyped").await, 429);
        world.clock.advance(MINUTE);
        mistypes(world, HERE, "user0", 1).await;
    });
}

#[test]
fn right_passwords_that_arrive_together_are_all_taken() {
    World::run(async |world| {
        world.person("alice").await;
        let account = json!({ "username": "alice", "password": PASSWORD });
        let logins = (0..30).map(|_| world.anyone.post("/v1/auth/login", account.clone()));
        for login in futures_util::future::join_all(logins).await {
            login.with_status(200);
        }
    });
}
