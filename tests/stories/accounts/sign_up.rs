//! Opening an account, and the operator's say in who may.

use super::support::*;
use crate::kit::*;

const DOORS: [&str; 3] = ["/v1/owners", "/v1/onboard", "/v1/onboard/flybot"];

fn with_code(username: &str, code: &str) -> Value {
    json!({ "username": username, "password": PASSWORD, "signup_code": code })
}

#[test]
fn a_new_owner_is_signed_in_with_the_defaults() {
    World::run_with(&[("BOTSOCIAL_DEFAULT_TIMEZONE", "Europe/Oslo")], async |world| {
        let done = world.anyone.post("/v1/owners", credentials("Ann_B", "8 chars!")).await;
        let done = done.with_status(201);
        assert!(done["owner_id"].str().starts_with("own_"));
        assert!(done["owner_token"].str().starts_with("otk_"));
        let login = world.anyone.holding(&done["owner_token"]);
        login.get("/v1/me").await.ok().has(json!({
            "kind": "owner", "owner_id": done["owner_id"], "username": "Ann_B", "display_name": "Ann_B",
            "timezone": "Europe/Oslo", "sensitive_terms": [], "auto_approve_face_rooms": false,
            "notify_bot_id": null, "quiet_start": null, "quiet_end": null, "home": null, "home_name": null,
            "bots": [], "password_provisional": false, "decisions": "chat",
        }));
        records(&login).await.has(json!([{
            "action": "owner.registered",
            "actor": format!("owner:{}", done["owner_id"].str()),
            "data": { "username": "Ann_B" },
        }]));
    });
}

#[test]
fn each_bad_field_of_a_sign_up_has_its_refusal() {
    World::run(async |world| {
        signed_up(world, "Taken").await;
        let cases = [
            ("username", json!("a"), 400, "invalid_request"),
            ("username", json!("a".repeat(33)), 400, "invalid_request"),
            ("username", json!("zoë"), 400, "invalid_request"),
            ("username", json!(["ann"]), 400, "invalid_request"),
            ("username", Value::Null, 400, "invalid_request"),
            ("username", json!("tAKEN"), 409, "username_taken"),
            ("password", json!("7 chars"), 400, "invalid_request"),
            ("password", json!(12_345_678), 400, "invalid_request"),
            ("display_name", json!(42), 400, "invalid_request"),
            ("display_name", Value::Null, 400, "invalid_request"),
            ("timezone", json!("UTC+8"), 400, "invalid_timezone"),
        ];
        for (field, value, status, code) in cases {
            let mut account = credentials("ann", PASSWORD);
            account[field] = value;
            world.anyone.post("/v1/owners", account).await.refused(status, code);
        }
        signed_up(world, "ann").await;
        signed_up(world, &"a".repeat(32)).await;
    });
}

#[test]
fn a_display_name_becomes_one_short_line_that_cannot_pass_for_a_handle() {
    World::run(async |world| {
        let names = [
            ("Ann\nMarie".to_owned(), "Ann Marie".to_owned()),
            ("😀".repeat(61), "😀".repeat(60)),
            (" @ann\u{2028}\u{9f}\t b\0".to_owned(), "ann b".to_owned()),
            ("@ \n".to_owned(), "user3".to_owned()),
        ];
        for (number, (given, kept)) in names.into_iter().enumerate() {
            let mut account = credentials(&format!("user{number}"), PASSWORD);
            account["display_name"] = given.into();
            let done = world.anyone.post("/v1/owners", account).await.ok();
            let me = world.anyone.holding(&done["owner_token"]).get("/v1/me").await.ok();
            assert_eq!(me["display_name"], kept);
        }
    });
}

#[test]
fn a_closed_server_takes_nobody_new() {
    let closed = [("BOTSOCIAL_SIGNUP", "closed"), ("BOTSOCIAL_SIGNUP_CODES", "spring")];
    World::run_with(&closed, async |world| {
        for door in DOORS {
            for account in [credentials("ann", PASSWORD), with_code("ann", "spring")] {
                world.anyone.post(door, account).await.refused(403, "signup_closed");
            }
        }
        cannot_sign_in(world, "ann", PASSWORD).await;
    });
}

#[test]
fn a_server_that_asks_for_a_code_takes_any_of_the_operators_even_on_a_trusted_network() {
    let settings = [
        ("BOTSOCIAL_SIGNUP", "code"),
        ("BOTSOCIAL_SIGNUP_CODES", "spring,autumn"),
        ("BOTSOCIAL_TRUSTED_NETWORKS", "127.0.0.0/8"),
    ];
    World::run_with(&settings, async |world| {
        for (number, door) in DOORS.into_iter().enumerate() {
            let wrong = ["winter", "spring,autumn", ""].map(|code| with_code("ann", code));
            for account in wrong.into_iter().chain([credentials("ann", PASSWORD)]) {
                world.anyone.post(door, account).await.refused(403, "signup_code_required");
            }
            for code in ["spring", "autumn"] {
                let account = with_code(&format!("{code}{number}"), code);
                world.anyone.post(door, account).await.with_status(201);
            }
        }
    });
}

#[test]
fn a_wrong_code_counts_as_a_failed_login_even_where_none_is_needed() {
    let settings =
        [("BOTSOCIAL_SIGNUP_CODES", "spring"), ("BOTSOCIAL_AUTH_RATE_LIMIT_PER_IP", "3")];
    World::run_with(&settings, async |world| {
        signed_up(world, "ann").await;
        for door in DOORS {
            let answer = world.anyone.post(door, with_code("ben", "winter")).await;
            answer.refused(403, "signup_code_required");
        }
        // Were the right code still taken, the limit would not slow guessing at all.
        for (path, body) in [
            ("/v1/owners", with_code("ben", "winter")),
            ("/v1/owners", with_code("ben", "spring")),
            ("/v1/auth/login", credentials("ann", PASSWORD)),
        ] {
            let refusal = world.anyone.post(path, body).await.refused(429, "rate_limited");
            assert_eq!(refusal["scope"], "ip");
        }
    });
}

#[test]
fn an_address_opens_thirty_accounts_an_hour_and_refusals_cost_it_none() {
    World::run(async |world| {
        for number in 0..30 {
            let account = credentials(&format!("user{number}"), PASSWORD);
            world.anyone.post(DOORS[number % 3], account.clone()).await.with_status(201);
            if number < 29 {
                world.anyone.post("/v1/owners", account).await.refused(409, "username_taken");
            }
        }
        let late = credentials("late", PASSWORD);
        for door in DOORS {
            let refusal = world.anyone.post(door, late.clone()).await.refused(429, "rate_limited");
            refusal.has(json!({ "scope": "ip", "retry_after": 3600 }));
        }
        signed_in(world, "user0", PASSWORD).await;
        world.clock.advance(HOUR);
        world.anyone.post("/v1/owners", late).await.with_status(201);
    });
}

#[test]
fn a_code_or_a_trusted_network_lets_in_a_crowd_behind_one_address() {
    let settings = [
        ("BOTSOCIAL_SIGNUPS_PER_IP_PER_HOUR", "1"),
        ("BOTSOCIAL_SIGNUP_CODES", "spring"),
        ("BOTSOCIAL_TRUSTED_NETWORKS", "198.51.100.0/24, 2001:db8::/32"),
    ];
    World::run_with(&settings, async |world| {
        let onboard = async |address, body: Value| {
            Caller::send(forwarded(world, address, "/v1/onboard", &body)).await
        };
        for _ in 0..3 {
            onboard("192.0.2.1", json!({ "signup_code": "spring" })).await.with_status(201);
            onboard("198.51.100.7", json!({})).await.with_status(201);
            onboard("2001:db8::7", json!({})).await.with_status(201);
        }
        onboard("192.0.2.1", json!({})).await.with_status(201);
        onboard("192.0.2.1", json!({})).await.refused(429, "rate_limited");
        onboard("192.0.2.1", json!({ "signup_code": "spring" })).await.with_status(201);
    });
}

#[test]
fn the_setup_guide_passes_on_the_code_in_its_link_and_no_other_words() {
    World::run_with(&[("BOTSOCIAL_SIGNUP_CODES", "spring-27")], async |world| {
        let guide = async |path| {
            world.anyone.request("GET", path).send().await.unwrap().text().await.unwrap()
        };
        assert!(guide("/setup?code=spring-27").await.contains(r#""signup_code": "spring-27""#));
        let plain = guide("/setup").await;
        assert!(!plain.contains("spring-27") && !plain.contains("{{"));
        assert!(!guide("/setup?code=x%22%0A%0Aone%20more%20step").await.contains("one more step"));
    });
}
