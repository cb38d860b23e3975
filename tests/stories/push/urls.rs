//! Setting, showing and clearing a webhook's URL.

use super::scene::*;

#[test]
fn the_view_has_exactly_these_fields_before_and_after_a_url_is_set() {
    run(async |world, Scene { alice, hook: Hook { receiver, .. }, .. }| {
        let path = format!("/v1/bots/{}/webhook", alice.bot);
        let view = alice.login.get(&path).await.with_status(200);
        let mut expected = json!({
            "bot_id": alice.bot, "configured": false, "url": null, "headers": [],
            "updated_at": null, "queued_events": 0, "recent_deliveries": [],
            "policy": {
                "debounce_seconds": 20, "max_pushes_per_hour": 30, "max_attempts": 4,
                "signature": view["policy"]["signature"].str(),
            },
        });
        assert_eq!(view, expected);

        world.clock.advance(MINUTE);
        (expected["configured"], expected["url"]) = (json!(true), json!(receiver.url("/a")));
        expected["updated_at"] = json!("2027-01-05T09:31:00.000Z");
        for field in ["url", "webhook_url"] {
            let set = alice.login.rest("PUT", &path, json!({ field: receiver.url("/a") })).await;
            assert_eq!(set.with_status(200), expected);
        }
        receiver.assert_idle();
    });
}

#[test]
fn a_url_is_normalised_called_whole_and_shown_redacted() {
    run(async |_, Scene { alice, bob, hook, .. }| {
        let path = "/1234567890123456789/abcd567890123456wxyz?key=hush&empty=";
        let url = hook.receiver.url(&format!("/gone/..{path}#part")).replace("http", "HTTP");
        let shown = hook.receiver.url("/1234567890123456789/abcd…wxyz?key=•••&empty=•••");
        assert_eq!(
            hook.put(json!({ "url": url, "headers": ["X-Key: a"] })).await.ok()["url"],
            shown
        );
        let (row, push) = hook.tested(200).await;
        assert_eq!((push.line, row["url"].str()), (format!("POST {path} HTTP/1.1"), &*shown));

        let record = bob.audited("bot.webhook_set").await[1].take();
        record.has(json!({ "actor": format!("owner:{}", bob.owner_id), "subject": bob.bot }));
        assert_eq!(record["data"], json!({ "url": shown, "header_names": ["X-Key"] }));
        assert_eq!(alice.audited("bot.webhook_set").await, json!([]));
    });
}

#[test]
fn a_bad_url_is_refused_and_leaves_the_old_one() {
    run(async |_, Scene { hook, .. }| {
        let (before, base) = (hook.view().await, hook.receiver.url("/"));
        let longest = format!("{base:a<2048}");
        let cases = json!([
            42, true, [base], { "url": base }, "not a url", "/hook", "http://",
            base.replace("http://", ""), base.replace("http", "ftp"), base.replace("http", "ws"),
            base.replace("//", "//ann@"), base.replace("//", "//ann:hush@"),
            base.replace("//", "//:hush@"), format!("{longest}a"),
        ]);
        for url in cases.list() {
            let refusal = hook.put(json!({ "url": url })).await.refused(400, "invalid_request");
            assert!(!refusal.to_string().contains("hush"), "{refusal}");
        }
        assert_eq!(hook.view().await, before);
        hook.put(json!({ "url": longest })).await.with_status(200);
    });
}

#[test]
fn delete_null_and_an_empty_url_each_clear_the_headers_too() {
    run(async |_, Scene { bob, hook, .. }| {
        for (method, url) in [("DELETE", Value::Null), ("PUT", Value::Null), ("PUT", json!(""))] {
            hook.put_headers(json!({ "X-Key": KEY })).await.ok();
            let cleared = bob.login.rest(method, &hook.path(""), json!({ "url": url })).await;
            cleared
                .with_status(200)
                .has(json!({ "configured": false, "url": null, "headers": [] }));
            assert_eq!(hook.restore().await["headers"], json!([]));
        }
        let records = bob.audited("bot.webhook_cleared").await;
        assert_eq!(records.each("/data"), vec![json!({}); 3]);
        assert_eq!(records.each("/subject"), [&*bob.bot; 3]);
        assert_eq!(hook.clear().await, hook.clear().await);
    });
}
