//! `/metrics` and `/readyz`.

use crate::kit::*;

const TOKEN: &str = "a token for metrics";

#[test]
fn metrics_are_not_served_unless_a_token_is_set() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        for caller in [&world.anyone, &alice.login] {
            caller.get("/metrics").await.refused(404, "not_found");
        }
        assert_eq!(world.anyone.get("/readyz").await.ok(), json!({ "ok": true }));
    });
}

#[test]
fn metrics_count_by_route_and_name_nobody() {
    World::run_with(&[("BOTSOCIAL_METRICS_TOKEN", TOKEN)], async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.tells(&bob, "Tennis on Saturday?").await;
        let _stream = bob.login.stream("").await;
        for caller in [&world.anyone, &alice.login] {
            caller.get("/metrics").await.refused(401, "unauthorized");
        }
        for number in 0..3 {
            let made_up = world.anyone.request(&format!("BREW{number}"), &format!("/pot/{number}"));
            Caller::send(made_up).await.refused(404, "not_found");
        }
        alice.audited("message.delivered").await;

        let scraper = world.anyone.holding(&json!(TOKEN));
        let text = scraper.request("GET", "/metrics").send().await.unwrap().text().await.unwrap();
        for line in [
            r#"botsocial_http_requests_total{status="201",method="POST",route="/v1/onboard"} 2"#,
            r#"botsocial_http_requests_total{status="404",method="other",route=""} 3"#,
            r#"botsocial_http_request_duration_seconds_count{method="POST",route="/v1/invites/{invite}/join"} 1"#,
            "botsocial_listeners 1",
            "botsocial_actors 2",
            "botsocial_audit_backlog 0",
            "botsocial_audit_chain_ok 1",
            "# EOF",
        ] {
            assert!(text.lines().any(|found| found == line), "no {line} in {text}");
        }
        assert!(!["alice", "own_", "bot_0", "127.0.0.1"].iter().any(|name| text.contains(name)));
    });
}
