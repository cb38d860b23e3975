//! A connector token for one of an owner's Bots.

use super::support::*;
use crate::kit::*;

/// A home, its member Owl, and a token for Owl alone.
async fn household(world: &World, attests: bool) -> (Person, Person, Caller) {
    let fay = world.flybot("fay").await;
    let owl = member(&fay, "owl").await;
    let wishes = json!({ "bot_id": owl.bot, "attest_typed_by_owner": attests });
    let token = connector(&fay.login, wishes).await;
    (fay, owl, token)
}

#[test]
fn a_token_is_made_only_for_a_bot_of_ones_own_and_says_which() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let ada = world.signer(&alice, "ada").await;
        let mint = |bot: &str| alice.login.post("/v1/connector-tokens", json!({ "bot_id": bot }));
        mint(&bob.bot).await.refused(403, "forbidden");
        mint(UNKNOWN_BOT).await.refused(404, "bot_not_found");

        let grant = mint(&ada.id).await.with_status(201);
        assert_eq!(grant["bot_id"], ada.id);
        assert!(grant["paste_to_grok_bot"].str().contains("bot-social-ada "));
        let listed = alice.login.get("/v1/connector-tokens").await.ok();
        assert_eq!(listed["tokens"].each("/bot_id"), [json!(ada.id), Value::Null]);
        assert_eq!(alice.audited("connector_token.created").await[1]["data"]["bot_id"], ada.id);
    });
}

#[test]
fn it_sees_one_bot_and_acts_as_that_bot_unasked() {
    World::run(async |world| {
        let (fay, owl, token) = household(world, false).await;
        token.tool("whoami", json!({})).await.ok().has(json!({
            "connector_identity": { "bot_handles": [owl.handle] },
            "bots": [{ "id": owl.bot }],
        }));
        let custody = token.tool("custody_status", json!({})).await.ok();
        custody.has(json!({ "bots": [{ "bot_id": owl.bot }] }));
        token.tool("update_bot_profile", json!({ "color": "#112233" })).await.ok();
        let profile = token.tool("get_bot_profile", json!({})).await.ok();
        profile.has(json!({ "bot_id": owl.bot, "color": "#112233" }));

        token.tool("emergency_stop", json!({ "bot_id": owl.bot })).await.ok();
        let bots = fay.login.get("/v1/bots").await.ok();
        assert_eq!(bots["bots"].each("/status"), ["active", "frozen"]);
    });
}

#[test]
fn it_can_neither_read_nor_change_a_sibling() {
    World::run(async |world| {
        let (fay, _, token) = household(world, true).await;
        let fox = member(&fay, "fox").await;
        let before = fay.login.get("/v1/me").await.ok();
        let sibling = json!({ "bot_id": fox.bot, "color": "#112233" });
        let profile = format!("/v1/bots/{}/profile", fox.bot);
        let mut answers = vec![token.rest("PATCH", &profile, sibling.clone()).await];
        for tool in [
            "get_bot_profile",
            "update_bot_profile",
            "enable_custody",
            "disable_custody",
            "emergency_stop",
        ] {
            answers.push(token.tool(tool, sibling.clone()).await);
        }
        for answer in answers {
            let refusal = answer.outcome.unwrap_err();
            assert!(["forbidden", "bot_not_found"].contains(&refusal["code"].str()), "{refusal}");
        }
        assert_eq!(fay.login.get("/v1/me").await.ok(), before);
    });
}

#[test]
fn it_changes_nothing_that_belongs_to_the_whole_account_even_when_its_bot_is_the_home() {
    World::run(async |world| {
        let (fay, owl, _) = household(world, false).await;
        let bob = world.person("bob").await;
        let wishes = json!({ "bot_id": fay.bot, "attest_typed_by_owner": true });
        let token = connector(&fay.login, wishes).await;
        let before = records(&fay.login).await;
        for (tool, arguments) in [
            (
                "change_password",
                json!({ "current_password": PASSWORD, "new_password": NEW_PASSWORD }),
            ),
            ("set_timezone", json!({ "timezone": "Asia/Tokyo" })),
            ("set_decisions", json!({ "decisions": "console" })),
            ("block", json!({ "bot_id": bob.bot })),
            ("set_auto_approve", json!({ "auto_approve_face_rooms": true })),
            ("add_home_member", json!({ "home": fay.bot, "name": "fox" })),
            ("remove_home_member", json!({ "home": fay.bot, "member": owl.bot })),
        ] {
            token.tool(tool, arguments).await.refused(403, "forbidden");
        }
        assert_eq!(records(&fay.login).await, before);
        let members = token.tool("list_home_members", json!({ "home": fay.bot })).await;
        assert!(!format!("{:?}", members.outcome).contains("owl"));
    });
}

#[test]
fn it_sees_and_revokes_no_token_of_the_wider_account() {
    World::run(async |world| {
        let (fay, _, token) = household(world, false).await;
        let all = fay.assistant.tool("list_connector_tokens", json!({})).await.ok();
        let seen = token.tool("list_connector_tokens", json!({})).await.ok();
        seen["tokens"].has(json!([{ "token_id": seen["current_token_id"] }]));

        let revoke = |listed: &Value| {
            token.tool("revoke_connector_token", json!({ "token_id": listed["current_token_id"] }))
        };
        revoke(&all).await.refused(404, "token_not_found");
        revoke(&seen).await.ok();
        assert!(!is_live(&token).await && is_live(&fay.assistant).await);
    });
}
