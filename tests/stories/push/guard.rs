//! The address guard, against the story's own receiver. Its ranges have unit tests.

use std::net::TcpListener;

use super::scene::*;

const GUARDED: [(&str, &str); 1] = [("WEBHOOK_ALLOW_PRIVATE", "0")];

fn assert_refused(row: &Value) {
    row.has(json!({ "status": "failed", "response_status": null }));
    assert!(row["attempts"].as_u64() <= Some(1) && row["error"].str().contains("private"), "{row}");
}

#[test]
fn by_default_loopback_can_be_set_in_any_spelling_and_is_never_called() {
    World::run(async |world| {
        let hook = Hook::of(&world.person("bob").await).await;
        let port = hook.receiver.port;
        // `localhost` may stand for this too, where there is IPv6.
        let _twin = TcpListener::bind(("::1", port));
        let hosts =
            "127.0.0.1 127.1 2130706433 0x7f.0.0.1 0177.0.0.1 127.0.0.1. localhost LocalHost
            [::ffff:127.0.0.1] [::FFFF:7f00:1] [0:0:0:0:0:ffff:7f00:0001]";
        for host in hosts.split_whitespace() {
            for scheme in ["http", "https"] {
                hook.put(json!({ "url": format!("{scheme}://{host}:{port}/") })).await.ok();
                assert_refused(&hook.test().await.with_status(200));
            }
        }
        hook.receiver.assert_idle();
    });
}

#[test]
fn a_batch_for_a_private_address_fails_at_once() {
    run_with(&GUARDED, async |world, scene| {
        scene.due(world).await;
        assert_refused(&scene.hook.logs(json!({ "kind": "events", "status": "failed" })).await);
        scene.hook.receiver.assert_idle();
    });
}

#[test]
fn a_redirect_is_a_failed_attempt_and_is_never_followed() {
    run(async |world, scene| {
        let (hook, elsewhere) = (&scene.hook, Receiver::start());
        scene.due(world).await;
        for (made, (status, pause)) in (1..).zip([(301, 2), (302, 8), (307, 32), (308, 0)]) {
            let location = format!("location: {}", elsewhere.url("/moved"));
            hook.receiver.next().await.answer(status, &location).await;
            hook.logs(json!({ "attempts": made, "error": format!("HTTP {status}") })).await;
            world.clock.advance(pause * SECOND);
        }
        hook.log().await.has(json!([{ "status": "failed", "response_status": 308 }]));
        elsewhere.assert_idle();
    });
}

#[test]
fn the_body_of_an_answer_is_not_waited_for() {
    run(async |world, scene| {
        scene.due(world).await;
        let mut attempt = scene.hook.receiver.next().await;
        attempt.answer(200, "content-length: 1000000000000").await;
        scene.hook.logs(json!({ "status": "delivered", "attempts": 1 })).await;
    });
}

#[tokio::test]
async fn a_proxy_in_the_environment_is_not_used() {
    let (folder, proxy) = (tempfile::TempDir::new().unwrap(), Receiver::start());
    let proxies = ["HTTP_PROXY", "http_proxy", "ALL_PROXY"].map(|name| (name, proxy.url("")));
    let server = Process::start(
        botsocial(folder.path()).args(["serve", "--profile", "loadtest"]).envs(OPEN).envs(proxies),
    );
    let bob = Person::onboard(&Caller::anonymous(&server.url), "/v1/onboard", "bob").await;
    assert_eq!(Hook::of(&bob).await.tested(200).await.0["status"], "delivered");
    proxy.assert_idle();
}
