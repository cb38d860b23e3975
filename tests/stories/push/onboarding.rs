//! A webhook that comes with its Bot.

use futures_util::future::join;

use super::scene::*;

const ROUTE: &str = "/v1/onboard/flybot";

#[test]
fn a_home_onboarded_with_a_webhook_gets_its_secret_and_its_first_event() {
    World::run_with(&OPEN, async |world| {
        let receiver = Receiver::start();
        let wanted = json!({
            "display_name": "Fay", "webhook_url": receiver.url("/hook?key=hush"),
            "webhook_headers": [format!("X-Key: {KEY}")],
        });
        let done = world.anyone.post(ROUTE, wanted).await.with_status(201);
        let webhook = &done["webhook"];
        webhook.has(json!({
            "url": receiver.url("/hook?key=•••"), "signature_header": "x-botsocial-signature",
            "timestamp_header": "x-botsocial-timestamp",
        }));
        let secret = webhook["secret"].str();
        assert!(secret.starts_with("whs_") && webhook["signature_scheme"].str().contains("v1"));
        assert_eq!(done.to_string().matches(secret).count(), 1);

        let host = world.anyone.holding(&done["connector"]["token"]);
        let code = world.person("bob").await.invite().await;
        host.tool("join_invite", json!({ "code": code })).await.ok();
        world.clock.advance(WINDOW);
        let push = receiver.answers(200).await;
        assert!(push.is_signed_with(secret));
        assert_eq!((&*push.line, push.header("x-key")), ("POST /hook?key=hush HTTP/1.1", KEY));
        push.body.has(json!({
            "bot": { "handle": "@fay.home" }, "counts": { "relationship.changed": 1 },
            "server": world.server().url(),
        }));
    });
}

#[test]
fn without_a_url_there_is_no_webhook_and_headers_are_not_read() {
    World::run(async |world| {
        let cases = [
            (ROUTE, json!({ "webhook_headers": 42 })),
            (ROUTE, json!({ "webhook_url": null })),
            (ROUTE, json!({ "webhook_url": "", "webhook_headers": null })),
            ("/v1/onboard", json!({ "display_name": "Bob" })),
        ];
        for (route, body) in cases {
            let done = world.anyone.post(route, body).await.with_status(201);
            assert_eq!(done.get("webhook"), (route == ROUTE).then_some(&Value::Null));
            assert!(!done.to_string().contains("whs_"));
        }
    });
}

#[test]
fn a_bad_webhook_is_refused_first_and_leaves_nothing_behind() {
    World::run(async |world| {
        let receiver = Receiver::start();
        world.flybot("taken").await;
        let cases = [
            (json!("not a url"), json!({})),
            (json!(42), json!({})),
            (json!(receiver.url("/")), json!(null)),
            (json!(receiver.url("/")), json!({ "Host": "a" })),
        ];
        for (url, headers) in cases {
            for name in ["taken", "fay"] {
                let body =
                    json!({ "username": name, "webhook_url": url, "webhook_headers": headers });
                let refusal = world.anyone.post(ROUTE, body).await.refused(400, "invalid_request");
                assert!(refusal["message"].str().contains("webhook_"), "{refusal}");
            }
        }
        assert_eq!(world.flybot("fay").await.handle, "@fay.home");
    });
}

#[test]
fn a_registered_bots_secret_signs_whether_its_url_comes_with_it_or_later() {
    run(async |_, Scene { alice, hook: Hook { receiver, .. }, .. }| {
        let (login, url) = (&alice.login, receiver.url("/ada"));
        let bad = json!({ "handle": "ada", "webhook_url": "not a url" });
        login.post("/v1/bots", bad).await.refused(400, "invalid_request");
        for (handle, at_once) in [("ada", true), ("bell", false)] {
            let wanted = json!({ "handle": handle, "webhook_url": at_once.then_some(&url) });
            let bot = login.post("/v1/bots", wanted).await.with_status(201);
            let path = format!("/v1/bots/{}/webhook", bot["bot_id"].str());
            assert_eq!(login.get(&path).await.ok()["configured"], at_once);
            if !at_once {
                login.rest("PUT", &path, json!({ "url": url })).await.ok();
            }
            let test = format!("{path}/test");
            let (done, push) = join(login.post(&test, json!({})), receiver.answers(200)).await;
            assert_eq!(done.ok()["status"], "delivered");
            assert!(push.is_signed_with(bot["webhook_secret"].str()));
        }
    });
}
