//! Webhooks over MCP.

use futures_util::future::join;

use super::scene::*;

#[test]
fn an_assistant_sets_tests_reads_and_clears_and_is_audited_as_a_connector() {
    run(async |_, Scene { alice, hook: Hook { receiver, .. }, .. }| {
        let tool = |name, arguments| alice.assistant.tool(name, arguments);
        tool("test_webhook", json!({})).await.refused(409, "no_webhook");
        let url = receiver.url("/hook");
        tool("set_webhook", json!({ "url": url, "headers": { "X-Key": KEY } })).await.ok();
        tool("set_webhook", json!({ "url": url, "bot_id": alice.handle })).await.ok();
        let (row, push) = join(tool("test_webhook", json!({})), receiver.answers(200)).await;
        assert_eq!(push.header("x-key"), KEY);

        let view = alice.login.get(&format!("/v1/bots/{}/webhook", alice.bot)).await.ok();
        let expected = json!({ "webhook": view, "deliveries": { "deliveries": [row.ok()] } });
        assert_eq!(tool("get_webhook", json!({})).await.ok(), expected);
        assert_eq!(tool("clear_webhook", json!({})).await.ok()["configured"], false);
        for (action, times) in [("set", 2), ("tested", 1), ("cleared", 1)] {
            let actors = alice.audited(&format!("bot.webhook_{action}")).await.each("/actor");
            assert_eq!(actors, vec![format!("owner:{}:mcp", alice.owner_id); times]);
        }
    });
}

#[test]
fn set_webhook_needs_a_url_and_clears_with_an_empty_one() {
    run(async |_, Scene { bob, hook, .. }| {
        let set = |arguments| bob.assistant.tool("set_webhook", arguments);
        set(json!({ "headers": { "X-Key": KEY } })).await.refused(400, "invalid_request");
        assert_eq!(hook.view().await["configured"], true);
        set(json!({ "url": "" })).await.ok().has(json!({ "configured": false, "url": null }));
    });
}

#[test]
fn whoami_and_the_list_of_bots_show_the_redacted_url() {
    run(async |world, Scene { bob, hook, .. }| {
        hook.put(json!({ "url": hook.receiver.url("/hook?key=hush") })).await.ok();
        world.signer(&bob, "ada").await;
        let shown = hook.receiver.url("/hook?key=•••");
        let expected = json!({ "bots": [
            { "webhook_url": shown, "webhook": { "configured": true } },
            { "webhook_url": null, "webhook": { "configured": false } },
        ]});
        bob.assistant.tool("whoami", json!({})).await.ok().has(expected.clone());
        bob.login.get("/v1/bots").await.ok().has(expected);
    });
}
