//! Who may do what to which Bot's webhook.

use futures_util::future::join;

use super::scene::*;

const UNKNOWN_BOT: &str = "bot_00000000000000000000000000";

/// The methods and path endings that both kinds of route have.
const OPERATIONS: [(&str, &str); 5] =
    [("GET", ""), ("PUT", ""), ("DELETE", ""), ("POST", "/test"), ("POST", "/secret")];

/// Asserts that every route with `bot` in its path refuses `caller` so.
async fn refused_by_id(caller: &Caller, bot: &str, url: &str, (status, code): (u16, &str)) {
    for (method, rest) in OPERATIONS.into_iter().chain([("GET", "/deliveries")]) {
        let path = format!("/v1/bots/{bot}/webhook{rest}");
        caller.rest(method, &path, json!({ "url": url })).await.refused(status, code);
    }
}

/// Asserts that every route under `/v1/connector` refuses `caller` so for `bot`.
async fn refused_by_name(caller: &Caller, bot: &str, url: &str, (status, code): (u16, &str)) {
    for (method, rest) in OPERATIONS {
        let path = format!("/v1/connector/webhook{rest}");
        let answer = match method {
            "GET" => caller.get(&format!("{path}?bot_id={bot}")).await,
            "DELETE" => caller.delete(&format!("{path}?bot_id={bot}")).await,
            _ => caller.rest(method, &path, json!({ "bot_id": bot, "url": url })).await,
        };
        answer.refused(status, code);
    }
}

#[test]
fn everyone_else_is_refused_and_changes_nothing() {
    run(async |world, Scene { alice, bob, hook, .. }| {
        let (before, url) = (hook.view().await, &hook.receiver.url("/other"));
        let sibling = world.signer(&bob, "ada").await;
        refused_by_id(&world.anyone, &bob.bot, url, (401, "unauthorized")).await;
        refused_by_id(&alice.login, &bob.bot, url, (403, "forbidden")).await;
        refused_by_id(&sibling.caller, &bob.bot, url, (403, "forbidden")).await;
        refused_by_id(&bob.assistant, &bob.bot, url, (403, "connector_token_rest_forbidden")).await;
        refused_by_id(&bob.login, UNKNOWN_BOT, url, (404, "bot_not_found")).await;
        refused_by_id(&bob.login, &bob.handle, url, (404, "bot_not_found")).await;

        refused_by_name(&world.anyone, &bob.bot, url, (401, "unauthorized")).await;
        refused_by_name(&sibling.caller, &sibling.id, url, (403, "owner_only")).await;
        for name in [&bob.bot, &bob.handle, UNKNOWN_BOT] {
            refused_by_name(&alice.assistant, name, url, (404, "bot_not_found")).await;
        }
        assert_eq!(hook.view().await, before);
        assert!(hook.tested(200).await.1.is_signed_with(&hook.secret));
    });
}

#[test]
fn a_bot_manages_its_own_webhook_and_is_audited_as_itself() {
    run(async |world, Scene { alice, hook: Hook { receiver, .. }, .. }| {
        let Signer { id, caller, .. } = world.signer(&alice, "ada").await;
        let path = |rest| format!("/v1/bots/{id}/webhook{rest}");
        let set = caller.rest("PUT", &path(""), json!({ "url": receiver.url("/ada") })).await;
        assert_eq!(set.with_status(200), caller.get(&path("")).await.with_status(200));
        let rotated = caller.post(&path("/secret"), json!({})).await.with_status(200);
        let (test, push) =
            join(caller.post(&path("/test"), json!({})), receiver.answers(200)).await;
        assert!(push.is_signed_with(rotated["webhook_secret"].str()));
        assert_eq!(
            caller.get(&path("/deliveries")).await.ok(),
            json!({ "deliveries": [test.ok()] })
        );
        assert_eq!(caller.delete(&path("")).await.with_status(200)["configured"], false);

        for action in ["set", "secret_rotated", "tested", "cleared"] {
            alice.audited(&format!("bot.webhook_{action}")).await.has(json!([{
                "actor": format!("bot:{id}"), "subject": id, "owners": [alice.owner_id],
            }]));
        }
    });
}

#[test]
fn a_connector_names_a_bot_by_id_or_handle_and_gets_the_first_by_default() {
    run(async |world, Scene { bob, hook, .. }| {
        let (ada, path) = (world.signer(&bob, "ada").await, "/v1/connector/webhook");
        for caller in [&bob.login, &bob.assistant] {
            assert_eq!(caller.get(path).await.with_status(200), hook.view().await);
            for name in [&*ada.id, "ada", "@ada"] {
                let wanted = json!({ "bot_id": name, "url": hook.receiver.url("/ada") });
                let set = caller.rest("PUT", path, wanted).await.with_status(200);
                set.has(json!({ "bot_id": ada.id, "configured": true }));
                assert_eq!(caller.get(&format!("{path}?bot_id={name}")).await.ok(), set);
                let (test, body) = (format!("{path}/test"), json!({ "bot_id": name }));
                let (done, push) = join(caller.post(&test, body), hook.receiver.answers(200)).await;
                assert_eq!(done.with_status(200)["status"], "delivered");
                assert_eq!(push.body["bot"]["bot_id"], ada.id);
                let cleared = caller.delete(&format!("{path}?bot_id={name}")).await;
                cleared.with_status(200).has(json!({ "bot_id": ada.id, "configured": false }));
            }
        }
        assert_eq!(hook.view().await["configured"], true);
    });
}

#[test]
fn a_token_for_one_bot_reaches_only_that_bots_webhook() {
    run(async |world, Scene { bob, hook, .. }| {
        let ada = world.signer(&bob, "ada").await;
        let minted = bob.login.post("/v1/connector-tokens", json!({ "bot_id": ada.id })).await;
        let scoped = bob.login.holding(&minted.ok()["token"]);
        assert_eq!(scoped.get("/v1/connector/webhook").await.ok()["bot_id"], ada.id);
        let url = hook.receiver.url("/other");
        refused_by_name(&scoped, &bob.bot, &url, (404, "bot_not_found")).await;
    });
}

#[test]
fn with_console_decisions_a_plain_connector_may_only_clear() {
    run(async |_, Scene { bob, hook, .. }| {
        bob.login.rest("PATCH", "/v1/me", json!({ "decisions": "console" })).await.ok();
        let (model, moved) = (&bob.assistant, json!({ "url": hook.receiver.url("/other") }));
        model.tool("set_webhook", moved).await.refused(403, "owner_must_decide");
        let rotated = model.post("/v1/connector/webhook/secret", json!({})).await;
        rotated.refused(403, "owner_must_decide");
        for (tool, arguments) in
            [("clear_webhook", json!({})), ("set_webhook", json!({ "url": "" }))]
        {
            hook.restore().await;
            assert_eq!(model.tool(tool, arguments).await.ok()["configured"], false);
        }
    });
}
