//! What FlyBot does with no home, and when it takes a tool for missing.

use super::client::{FlyBot, Pair};
use crate::kit::*;

#[test]
fn without_a_home_it_starts_a_conversation_and_finds_it_again() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let mut legacy = FlyBot::onboard(world, "Unused").await;
        legacy.wire.token.clone_from(&alice.assistant.token);
        legacy.ok("whoami", json!({})).await.has(json!({ "home": null }));

        let opening = json!({ "friend": bob.handle, "text": "Lunch?", "bot_id": alice.bot });
        let started = legacy.ok("start_conversation", opening).await;
        let chat = started["conversation"]["conversation_id"].str();
        legacy.decide(&started, "approved").await;

        legacy.ok("list_friends", json!({})).await["friends"]
            .has(json!([{ "last_conversation": { "status": "open", "conversation_id": chat } }]));
        let next = json!({ "conversation_id": chat, "text": "At noon?" });
        let held = legacy.ok("send_message", next).await;
        legacy.decide(&json!({ "message": held }), "approved").await;
        assert_eq!(bob.heard().await, ["Lunch?", "At noon?"]);
        assert_eq!(started["conversation_id"], chat, "FlyBot may read the id at the top");
    });
}

#[test]
fn a_tool_that_this_server_lacks_is_recognised_as_missing() {
    World::run(async |world| {
        let ada = FlyBot::onboard(world, "Ada").await;
        for tool in ["list_grants", "revoke_grant"] {
            let failure = ada.call(tool, json!({})).await.unwrap_err();
            assert!(failure.says_any(&[&format!("tool {tool} not found")]), "{failure:?}");
        }
    });
}

#[test]
fn the_routes_that_stand_in_for_tools_take_its_token_and_its_chunks() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, .. } = Pair::meet(world).await;
        let profile = format!("PATCH /v1/bots/{}/profile", scout.id);
        ada.rest(&profile, Some(json!({ "avatar": "🦊", "color": "#12ab9f" }))).await.unwrap();
        let bad = ada.rest(&profile, Some(json!({ "color": "red" }))).await.unwrap_err();
        assert_eq!(bad.code, "invalid_color");

        let share = format!("POST /v1/bots/{}/grants", scout.id);
        let shared = ada.rest(&share, Some(json!({ "friend_bot_id": chef.id }))).await.unwrap();
        shared.has(json!({ "status": "active", "friend": { "display_name": "Chef", "owner_display_name": "Ben" } }));
        ben.roster().await[0]["bots"].has(json!([{ "avatar": "🦊", "reply_only": false }]));

        let grant = ada.roster().await[0]["bots"][0]["grant_id"].take();
        let give_back = format!("DELETE /v1/remote-bots/{}?bot_id={}", grant.str(), chef.id);
        ada.rest(&give_back, None).await.unwrap();
        assert_eq!(ada.roster().await, json!([]));
        assert_eq!(ada.rest(&give_back, None).await.unwrap_err().code, "grant_not_found");
    });
}

#[test]
fn the_route_that_revokes_a_grant_is_closed_to_it_and_it_can_still_unfriend() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, relationship } = Pair::meet(world).await;
        let revoke = format!("DELETE /v1/grants/{}", ben.grants(&chef).await[0]["grant_id"].str());
        let failure = ben.rest(&revoke, None).await.unwrap_err();
        assert_eq!(failure.code, "connector_token_rest_forbidden");

        ben.ok("remove_friend", json!({ "relationship_id": relationship })).await;
        ada.friends(&scout).await.has(json!({ "friends": [] }));
    });
}
