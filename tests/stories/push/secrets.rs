//! The signing secret, and the secrets in a URL and its headers.

use super::scene::*;

#[test]
fn no_answer_record_or_file_holds_a_secret() {
    run(async |world, scene| {
        let (bob, hook) = (&scene.bob, &scene.hook);
        let (segment, query) = ("s3gm3nt-that-is-long-and-secret", "qu3ry-s3cr3t");
        let url = hook.receiver.url(&format!("/{segment}?key={query}"));
        let headers = json!({ "Authorization": format!("Bearer {KEY}") });
        let mut shown = vec![hook.put(json!({ "url": url, "headers": headers })).await.ok()];
        shown.push(hook.tested(404).await.0);
        scene.due(world).await;
        shown.push(hook.answers(500).await.body);
        let (view, log) = (hook.path(""), hook.path("/deliveries"));
        for path in [&*view, &log, "/v1/me", "/v1/bots", "/v1/audit-events", "/v1/me/export"] {
            shown.push(bob.login.get(path).await.ok());
        }
        for tool in ["whoami", "get_webhook"] {
            shown.push(bob.assistant.tool(tool, json!({})).await.ok());
        }

        world.stop().await;
        let stored = String::from_utf8_lossy(&world.home.stored()).into_owned();
        world.start().await;
        let shown = Value::from(shown).to_string();
        assert!(stored.contains("s3gm…cret") && shown.contains("s3gm…cret"));
        for secret in [&hook.secret["whs_".len()..], KEY, segment, query] {
            assert!(!shown.contains(secret), "{secret} is shown");
            assert!(!stored.contains(secret), "{secret} is stored");
        }
    });
}

#[test]
fn a_rotated_secret_signs_the_very_next_attempt_and_the_old_one_nothing() {
    run(async |world, scene| {
        let hook = &scene.hook;
        scene.due(world).await;
        assert!(hook.answers(500).await.is_signed_with(&hook.secret));
        let before = hook.view().await;
        let secret = hook.rotate().await;
        assert!(secret.starts_with("whs_") && secret.len() > 32 && secret != hook.secret);
        assert_eq!(hook.view().await, before);

        world.clock.advance(2 * SECOND);
        assert!(hook.answers(200).await.is_signed_with(&secret));
        let records = scene.bob.audited("bot.webhook_secret_rotated").await;
        assert_eq!(records.each("/data"), [json!({}), json!({})]);
    });
}

#[test]
fn a_connector_rotates_a_secret_even_before_there_is_a_url() {
    run(async |_, Scene { alice, hook: Hook { receiver, .. }, .. }| {
        let rotated = alice.assistant.post("/v1/connector/webhook/secret", json!({})).await.ok();
        assert_eq!(rotated["bot_id"], alice.bot);
        let secret = rotated["webhook_secret"].str().to_owned();
        let hook = Hook { owner: alice, receiver, secret };
        hook.view().await.has(json!({ "configured": false, "updated_at": null }));
        hook.restore().await;
        assert!(hook.tested(200).await.1.is_signed_with(&hook.secret));
    });
}

#[test]
fn the_secret_outlasts_a_cleared_webhook_a_stop_and_a_restart() {
    run(async |world, Scene { bob, hook, .. }| {
        hook.clear().await;
        stops(&bob).await;
        resumes(&bob).await;
        world.restart().await;
        hook.restore().await;
        assert!(hook.tested(200).await.1.is_signed_with(&hook.secret));
    });
}
