//! A webhook's keys reach only its receiver, and its receiver gets nobody's words.

use super::{Findings, Scene, assert_sealed, sweep::note};
use crate::{
    guards::{
        bot_token,
        errands::{attach, book, file, hour_on, meeting_chat, upload},
        outside::{ALLOW_PRIVATE, Mood, Outside},
    },
    kit::*,
};

const KEYS: [&str; 4] = ["bearer", "header", "path", "query"];

/// A target with a mark in each of [`KEYS`], and one in a fragment, which is never sent.
fn target(outside: &Outside) -> Value {
    json!({
        "url": outside.url("/in/canary-path_0123456789?key=canary-query#canary-fragment"),
        "headers": { "Authorization": "Bearer canary-bearer_0123456789", "X-Key": "canary-header" },
    })
}

fn heard_by(outside: &Outside) -> Findings {
    let mut findings = Findings::new();
    note(&mut findings, "receiver", &outside.heard.take());
    findings
}

/// Closes the window of the batch that waits for `owner`, and returns that push after one attempt.
async fn push(world: &World, owner: &Person) -> Value {
    let view = async || owner.login.get("/v1/connector/webhook").await.ok();
    assert_ne!(view().await["queued_events"], 0);
    world.clock.advance(SECOND * 20);
    let is_tried = async || {
        let newest = &view().await["recent_deliveries"][0];
        newest["kind"] == "events" && newest["attempts"] != 0
    };
    assert!(eventually(is_tried).await);
    view().await["recent_deliveries"][0].take()
}

#[test]
fn the_keys_of_a_webhook_are_never_shown_or_stored_in_clear() {
    World::run_with(&[ALLOW_PRIVATE], async |world| {
        let (scene, outside) = (Scene::set(world).await, Outside::start().await);
        let (alice, [bob, ..]) = (&scene.alice, scene.people());
        let (path, bot) = (format!("/v1/bots/{}/webhook", alice.bot), bot_token(alice).await);
        let rotated = alice.login.post(&format!("{path}/secret"), json!({})).await.ok();
        let mut answers = vec![
            bot.rest("PUT", &path, target(&outside)).await.ok(),
            alice.assistant.rest("PUT", "/v1/connector/webhook", target(&outside)).await.ok(),
            alice.assistant.tool("set_webhook", target(&outside)).await.ok(),
        ];
        for (mood, status) in [(Mood::Willing, "delivered"), (Mood::Quoting, "failed")] {
            outside.mood.set(mood);
            let tested = alice.assistant.tool("test_webhook", json!({})).await.ok();
            assert_eq!(tested["status"], status);
            assert!(heard_by(&outside).keys().eq(KEYS));
            answers.push(tested);
        }
        outside.mood.set(Mood::Mute);
        alice.tells(bob, "Lunch?").await;
        assert!(push(world, alice).await["error"].is_string());

        let url = outside.url("/");
        for bad in [
            json!({ "url": url.replace("//", "//me:canary-bad-url@") }),
            json!({ "url": url, "headers": { "X-Key": "canary-bad-value\nsecond line" } }),
            json!({ "url": url, "headers": ["Bearer canary-no-name"] }),
            json!({ "url": url, "headers": ["Bearer canary-bad-name:rest"] }),
            json!({ "url": url, "headers": "X-Key: canary-no-list" }),
        ] {
            answers.push(bot.rest("PUT", &path, bad).await.refused(400, "invalid_request"));
        }
        let mut findings = scene.sweep_with_alice(world).await;
        note(&mut findings, "answers", &answers);
        assert_eq!(findings, Findings::new());
        assert_sealed(world, &["canary-", rotated["webhook_secret"].str()]);
    });
}

#[test]
fn a_webhook_that_comes_with_a_new_bot_shows_its_secret_once_and_its_keys_never() {
    World::run_with(&[ALLOW_PRIVATE], async |world| {
        let (mut scene, outside) = (Scene::set(world).await, Outside::start().await);
        let target = target(&outside);
        let account = json!({
            "username": "erin", "password": PASSWORD,
            "webhook_url": target["url"], "webhook_headers": target["headers"],
        });
        let home = world.anyone.post("/v1/onboard/flybot", account.clone()).await.ok();
        let login = world.anyone.post("/v1/auth/login", account).await.ok();
        scene.alice = Person {
            owner_id: home["owner_id"].str().to_owned(),
            bot: home["bot"]["bot_id"].str().to_owned(),
            handle: home["bot"]["handle"].str().to_owned(),
            login: world.anyone.holding(&login["owner_token"]),
            assistant: world.anyone.holding(&home["connector"]["token"]),
        };
        let bot = json!({ "handle": "erin.second", "webhook_url": target["url"] });
        let bot = scene.alice.login.post("/v1/bots", bot).await.ok();
        for answer in [&home, &bot] {
            let mut findings = Findings::new();
            note(&mut findings, "answer", answer);
            assert!(findings.keys().eq(["webhook-secret"]), "{answer:#}");
        }
        assert_eq!(scene.sweep_with_alice(world).await, Findings::new());
        let secrets = [home["webhook"]["secret"].str(), bot["webhook_secret"].str()];
        assert_sealed(world, &["canary-", secrets[0], secrets[1]]);
    });
}

#[test]
fn a_model_cannot_send_the_stored_headers_to_another_receiver() {
    World::run_with(&[ALLOW_PRIVATE], async |world| {
        let alice = world.person("alice").await;
        let (first, second) = (Outside::start().await, Outside::start().await);
        let own_route = format!("/v1/bots/{}/webhook", alice.bot);
        for (model, path) in
            [(&bot_token(&alice).await, &*own_route), (&alice.assistant, "/v1/connector/webhook")]
        {
            alice.login.rest("PUT", &own_route, target(&first)).await.ok();
            for (receiver, marks) in [(&first, &KEYS[..2]), (&second, &[])] {
                model.rest("PUT", path, json!({ "url": receiver.url("/moved") })).await.ok();
                let tested = model.post(&format!("{path}/test"), json!({})).await.ok();
                assert_eq!(tested["status"], "delivered");
                let findings = heard_by(receiver);
                assert!(findings.keys().eq(marks), "{findings:#?}");
            }
        }
    });
}

#[test]
fn a_push_holds_no_line_file_name_title_or_display_name() {
    World::run_with(&[ALLOW_PRIVATE], async |world| {
        let ((alice, bob, _), outside) = (world.friends().await, Outside::start().await);
        let looks = json!({ "display_name": "canary-display-name" });
        alice.assistant.tool("update_bot_profile", looks).await.ok();
        let chat = meeting_chat(&alice, &bob).await;
        for owner in [&alice, &bob] {
            owner.assistant.tool("set_webhook", json!({ "url": outside.url("/") })).await.ok();
        }
        alice.tells(&bob, "canary-line").await;
        let reference = upload(&alice, file("canary-name.txt", "canary-content")).await;
        alice.decides(&attach(&alice, &bob, &reference).await, "approved").await.ok();
        let held = book(&alice, &chat, hour_on(6, "canary-title")).await;
        alice.decides(&held, "approved").await.ok();

        let counts = json!({ "message.received": 2, "event.meeting_booked": 1 });
        push(world, &bob).await.has(json!({ "status": "delivered", "event_types": counts }));
        let has_both = async || {
            alice.login.get("/v1/connector/webhook").await.ok();
            outside.heard.borrow().len() == 2
        };
        assert!(eventually(has_both).await);
        assert_eq!(heard_by(&outside), Findings::new());
    });
}
