//! The headers that an owner adds to pushes.

use super::scene::*;

#[test]
fn each_of_the_three_forms_is_sent_whole_and_shown_redacted() {
    run(async |_, Scene { hook, .. }| {
        let bearer = format!("Bearer {KEY}");
        let forms = [
            json!([format!("Authorization: {bearer}"), "X-Pair:a:b"]),
            json!([
                { "name": "Authorization", "value": bearer }, { "name": "X-Pair", "value": "a:b" },
            ]),
            json!({ "Authorization": bearer, "X-Pair": "a:b" }),
        ];
        for form in forms {
            assert_eq!(
                hook.put_headers(form).await.with_status(200)["headers"],
                json!([
                    { "name": "Authorization", "value": "Bearer ••••cdef (40 chars)" },
                    { "name": "X-Pair", "value": "•••• (3 chars)" },
                ])
            );
            let (_, push) = hook.tested(200).await;
            assert_eq!((push.header("authorization"), push.header("x-pair")), (&*bearer, "a:b"));
        }
    });
}

#[test]
fn only_a_secret_of_sixteen_characters_shows_its_end() {
    run(async |_, Scene { hook, .. }| {
        let cases = [
            ("0123456789abcde", "•••• (15 chars)"),
            ("0123456789abcdef", "••••cdef (16 chars)"),
            ("Basic 0123456789abcde", "Basic •••• (15 chars)"),
            ("k3y-0123456789 abcdef", "••••cdef (21 chars)"),
        ];
        for (value, shown) in cases {
            let view = hook.put_headers(json!({ "X-Key": value })).await.ok();
            assert_eq!(view["headers"][0]["value"], shown);
        }
    });
}

#[test]
fn bad_headers_are_refused_and_leave_the_webhook_as_it_was() {
    run(async |_, Scene { bob, hook, .. }| {
        let before = hook.put_headers(json!({ "X-Key": KEY })).await.ok();
        let shapes = json!([
            42, null, true, "X-Key: a", [42], [null], ["no colon"], [["X-Key", "a"]],
            [{ "name": "X-Key" }], [{ "name": "X-Key", "value": 1 }], { "X-Key": 1 },
            { "X-Key": null }, ["A: 1", "B: 2", "C: 3", "D: 4", "E: 5", "F: 6"],
        ]);
        let names = [
            "",
            "Two words",
            "Schlüssel",
            "A:B",
            "A\r\nB",
            &"n".repeat(65),
            "Content-Type",
            "content-LENGTH",
            "HOST",
            "X-BotSocial-Signature",
            "x-botsocial-new",
            "Transfer-Encoding",
        ];
        let values = ["", "a\rb", "a\nX-Other: b", "a\n", "a\0b", &"v".repeat(4097)];
        let cases = (shapes.list().iter().cloned())
            .chain(names.map(|name| json!({ name: "a" })))
            .chain(values.map(|value| json!({ "X-Key": value })));
        for headers in cases {
            let answer =
                hook.put(json!({ "url": hook.receiver.url("/new"), "headers": headers })).await;
            assert_eq!(answer.status, Some(400), "{headers}");
            answer.refused(400, "invalid_request");
        }
        assert_eq!(hook.view().await, before);
        assert_eq!(bob.audited("bot.webhook_set").await.list().len(), 2);
    });
}

#[test]
fn the_limits_themselves_are_allowed() {
    run(async |_, Scene { hook, .. }| {
        let (name, plain, accented) = ("n".repeat(64), "v".repeat(4096), "é".repeat(4096));
        let five =
            json!({ &name: "1", "B": plain, "C": accented, "D": "4", "!#$%&'*+-.^_`|~": "5" });
        hook.put_headers(five).await.with_status(200);
        let (_, push) = hook.tested(200).await;
        assert_eq!([&*name, "b", "c"].map(|name| push.header(name)), ["1", &plain, &accented]);
    });
}

#[test]
fn every_header_that_is_accepted_is_sent() {
    run(async |_, Scene { hook, .. }| {
        let cases = [("x-tag", &["one", "two"][..]), ("user-agent", &["Mine/1"])];
        for (name, values) in cases {
            let lines = values.iter().map(|value| format!("{name}: {value}")).collect();
            let answer = hook.put_headers(lines).await;
            if answer.outcome.is_ok() {
                assert_eq!(hook.tested(200).await.1.all(name), values);
            } else {
                answer.refused(400, "invalid_request");
            }
        }
    });
}

#[test]
fn headers_left_out_stay_and_empty_ones_clear() {
    run(async |_, Scene { hook, .. }| {
        for empty in [json!([]), json!({})] {
            hook.put_headers(json!({ "X-Key": KEY })).await.ok();
            hook.put(json!({ "url": hook.receiver.url("/other?a=b") })).await.ok();
            assert_eq!(hook.tested(200).await.1.all("x-key"), [KEY]);
            assert_eq!(hook.put_headers(empty).await.ok()["headers"], json!([]));
            assert_eq!(hook.tested(200).await.1.all("x-key"), [""; 0]);
        }
    });
}

#[test]
fn stored_headers_do_not_follow_the_url_to_another_origin() {
    run(async |_, Scene { hook, .. }| {
        let (url, elsewhere) = (hook.receiver.url("/hook"), Receiver::start());
        let origins = [
            elsewhere.url("/hook"),
            url.replace("http", "https"),
            url.replace("127.0.0.1", "localhost"),
        ];
        for moved in origins {
            hook.put_headers(json!({ "X-Key": KEY })).await.ok();
            assert_eq!(hook.put(json!({ "url": moved })).await.ok()["headers"], json!([]));
            hook.restore().await;
            assert_eq!(hook.tested(200).await.1.all("x-key"), [""; 0]);
        }
    });
}
