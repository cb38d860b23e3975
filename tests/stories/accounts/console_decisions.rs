//! An owner who keeps decisions for the console, out of a model's reach.

use super::support::*;
use crate::kit::*;

#[test]
fn a_connector_can_hand_decisions_to_the_console_and_only_a_login_takes_them_back() {
    World::run(async |world| {
        for owner in [world.person("alice").await, world.flybot("fay").await] {
            let set = |place| owner.assistant.tool("set_decisions", json!({ "decisions": place }));
            set("email").await.refused(400, "invalid_request");
            assert_eq!(set("console").await.ok()["decisions"], "console");
            set("chat").await.refused(403, "owner_must_decide");
            owner
                .assistant
                .tool("whoami", json!({}))
                .await
                .ok()
                .has(json!({ "decisions": "console" }));

            assert_eq!(sets(&owner, json!({ "decisions": "chat" })).await["decisions"], "chat");
            let actors = owner.audited("owner.settings_updated").await.each("/actor");
            let id = &owner.owner_id;
            assert_eq!(actors, [format!("owner:{id}:mcp"), format!("owner:{id}")]);
        }
    });
}

/// The calls that widen what an account shows or who acts for it.
fn widening(owner: &Person, keyed_bot: &str) -> [(&'static str, Value); 5] {
    [
        ("update_bot_profile", json!({ "description": "Plays tennis" })),
        ("add_home_member", json!({ "home": owner.bot, "name": "owl" })),
        ("enable_custody", json!({ "bot_id": keyed_bot })),
        ("disable_custody", json!({ "bot_id": keyed_bot })),
        ("change_password", json!({ "current_password": PASSWORD, "new_password": NEW_PASSWORD })),
    ]
}

#[test]
fn a_model_is_then_sent_to_the_console_for_changes_to_the_account_and_a_host_is_not() {
    World::run(async |world| {
        let fay = world.flybot("fay").await;
        let (model, ada) =
            (connector(&fay.login, json!({})).await, world.signer(&fay, "ada").await);
        let before = sets(&fay, json!({ "decisions": "console" })).await;

        for (tool, arguments) in widening(&fay, &ada.id) {
            let refusal = model.tool(tool, arguments).await.refused(403, "owner_must_decide");
            assert!(refusal["approve_url"].str().starts_with(world.server().url()), "{tool}");
        }
        let profile = format!("/v1/bots/{}/profile", fay.bot);
        let by_rest = model.rest("PATCH", &profile, json!({ "color": "#112233" })).await;
        by_rest.refused(403, "owner_must_decide");
        assert_eq!(fay.login.get("/v1/me").await.ok(), before);

        for (tool, arguments) in widening(&fay, &ada.id) {
            let done = fay.assistant.tool(tool, arguments).await.ok();
            assert_eq!(done.get("confirm_code"), None, "{tool}");
        }
    });
}

#[test]
fn a_model_can_still_stop_a_bot_remove_a_member_and_give_up_its_token() {
    World::run(async |world| {
        let fay = world.flybot("fay").await;
        let (model, owl) = (connector(&fay.login, json!({})).await, member(&fay, "owl").await);
        sets(&fay, json!({ "decisions": "console" })).await;
        let own = model.tool("list_connector_tokens", json!({})).await.ok();
        for (tool, arguments, status) in [
            ("emergency_stop", json!({ "bot_id": owl.bot }), "frozen"),
            ("remove_home_member", json!({ "home": fay.bot, "member": owl.bot }), "revoked"),
            ("revoke_connector_token", json!({ "token_id": own["current_token_id"] }), "revoked"),
        ] {
            assert_eq!(model.tool(tool, arguments).await.ok()["status"], status);
        }
    });
}
