//! Pushes survive a `kill -9`, and a restart.

use futures_util::future::join;
use tempfile::TempDir;

use super::scene::*;

/// The real server, on the real clock.
struct Host {
    server: Option<Process>,
    folder: TempDir,
    anyone: Caller,
}

impl Host {
    async fn start(variables: &[(&str, &str)]) -> (Self, Scene) {
        let mut host = Self {
            server: None,
            folder: TempDir::new().unwrap(),
            anyone: Caller::anonymous(NOWHERE),
        };
        host.kill_and_start(variables);
        let scene = Scene::set(&host.anyone).await;
        (host, scene)
    }

    /// Batches have no window unless `variables` give one.
    fn kill_and_start(&mut self, variables: &[(&str, &str)]) {
        self.server = None;
        let mut command = botsocial(self.folder.path());
        command.args(["serve", "--profile", "loadtest"]).env("WEBHOOK_DEBOUNCE_SECONDS", "0");
        let server = Process::start(command.envs(OPEN).envs(variables.iter().copied()));
        self.anyone.follow(&server.url);
        self.server = Some(server);
    }
}

#[tokio::test]
async fn a_batch_that_waited_at_a_kill_is_sent_after_the_restart_and_only_then() {
    let (mut host, scene) = Host::start(&[("WEBHOOK_DEBOUNCE_SECONDS", "3600")]).await;
    for _ in 0..3 {
        scene.event().await;
    }
    scene.hook.receiver.assert_idle();
    host.kill_and_start(&[]);
    let queued = scene.bob.events("message.received").await.each("/event_id");
    assert_eq!(scene.hook.takes().await.body["items"].each("/event_id"), queued[1..]);

    host.kill_and_start(&[]);
    scene.event().await;
    assert_eq!(scene.hook.takes().await.body["event_count"], 1);
    assert_eq!(scene.hook.log().await.each("/status"), ["delivered"; 2]);
}

#[tokio::test]
async fn an_attempt_that_a_kill_cut_short_is_made_again_with_the_same_bytes() {
    let (mut host, scene) = Host::start(&[]).await;
    scene.hook.put_headers(json!({ "X-Key": KEY })).await.ok();
    scene.event().await;
    let cut = scene.hook.receiver.next().await;
    host.kill_and_start(&[]);
    let again = scene.hook.takes().await;
    assert_eq!((&again.raw, again.header("x-key")), (&cut.raw, KEY));
    scene.hook.log().await.has(json!([{ "status": "delivered" }]));
}

#[tokio::test]
async fn a_batch_that_was_held_at_a_kill_is_sent_under_its_row_once_there_is_room() {
    let (mut host, scene) = Host::start(&[("WEBHOOK_MAX_PER_HOUR", "1")]).await;
    scene.hook.tested(200).await;
    scene.event().await;
    let held = scene.hook.logs(json!({ "status": "rate_limited" })).await;
    host.kill_and_start(&[("WEBHOOK_MAX_PER_HOUR", "2")]);
    assert_eq!(scene.hook.takes().await.body["delivery_id"], held["delivery_id"]);
    assert_eq!(scene.hook.log().await.each("/status"), ["delivered"; 2]);
}

#[tokio::test]
async fn a_test_that_a_kill_cut_short_has_failed() {
    let (mut host, Scene { bob, hook, .. }) = Host::start(&[]).await;
    let (answer, _cut) = join(bob.login.request("POST", &hook.path("/test")).send(), async {
        let cut = hook.receiver.next().await;
        host.kill_and_start(&[]);
        cut
    })
    .await;
    assert!(answer.is_err());
    let log = hook.log().await;
    log.has(json!([{ "kind": "test", "status": "failed" }]));
    assert!(log[0]["finished_at"].is_string());
    hook.receiver.assert_idle();
}

#[test]
fn a_restart_keeps_the_window_the_pauses_and_the_count_of_attempts() {
    run(async |world, scene| {
        let hook = &scene.hook;
        scene.event().await;
        world.clock.advance(5 * SECOND);
        world.restart().await;
        waits_out(world, hook, 15 * SECOND).await;
        for pause in [2, 8, 32] {
            hook.answers(500).await;
            world.restart().await;
            waits_out(world, hook, pause * SECOND).await;
        }
        hook.answers(500).await;
        hook.log().await.has(json!([{ "status": "failed", "attempts": 4 }]));
    });
}
