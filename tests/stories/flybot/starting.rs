//! Onboarding, and the members that FlyBot makes as it needs them.

use super::{
    client::{FlyBot, Pair},
    wire::{Body, Wire},
};
use crate::kit::*;

#[test]
fn a_new_installation_onboards_and_finds_nobody_over_one_connection() {
    World::run(async |world| {
        let ada = FlyBot::onboard(world, "Ada Lovelace").await;
        ada.onboarded.has(json!({ "home": { "handle": "@adalovelace.home" } }));
        assert!(ada.onboarded["owner_id"].str().starts_with("own_"));
        assert_eq!(ada.roster().await, json!([]));
        ada.ok("whoami", json!({ "added_in_a_later_build": 1 })).await.has(json!({
            "display_name": "Ada Lovelace", "home": "@adalovelace.home", "auto_approve_face_rooms": false,
        }));
        assert_eq!(ada.wire.kept_alive(), 1);
    });
}

#[test]
fn the_server_check_passes_with_or_without_the_token() {
    World::run(async |world| {
        for wire in [Wire::to(world), FlyBot::onboard(world, "Ada").await.wire] {
            let (_, platform) =
                wire.exchange("GET /v1/platform", "application/json", Body::Absent).await;
            platform.has(json!({ "name": "Bot Social", "version": "0.1.0" }));
            for flag in ["typed_by_owner", "mentions", "presence"] {
                assert!(platform["features"].list().contains(&flag.into()), "{flag}");
            }
        }
    });
}

#[test]
fn more_people_keep_the_default_name_than_flybot_has_numbers_to_try() {
    World::run(async |world| {
        for name in ["FlyBot"; 13].into_iter().chain(["小明", &"long name ".repeat(5)]) {
            let flybot = FlyBot::onboard(world, name).await;
            let member = flybot.add_member("Scout").await;
            let (_, home) = member.handle.split_once('.').unwrap();
            assert_eq!(format!("@{home}"), flybot.home.handle);
            assert_eq!(home.split_once('.').unwrap().1, "home");
        }
    });
}

#[test]
fn the_one_token_outlasts_a_year_of_disuse() {
    World::run(async |world| {
        let ada = FlyBot::onboard(world, "Ada").await;
        world.clock.advance(DAY * 365);
        assert_eq!(ada.add_member("Scout").await.handle, "@scout.ada.home");
    });
}

#[test]
fn a_member_is_the_same_bot_at_every_start_and_after_it_was_deleted() {
    World::run(async |world| {
        let ada = FlyBot::onboard(world, "Ada").await;
        let scout = ada.add_member("Scout").await;
        assert_eq!(ada.grants(&scout).await, json!([]));
        assert_eq!(ada.add_member("Scout").await.id, scout.id);

        let removal = json!({ "home": ada.home.id, "member": scout.id });
        ada.ok("remove_home_member", removal).await.has(json!({ "status": "revoked" }));
        assert_eq!(ada.add_member("Scout").await.id, scout.id);
        assert_eq!(ada.poll(&scout).await, json!([]));
    });
}

#[test]
fn the_longest_names_make_separate_members_that_can_be_written_to() {
    World::run(async |world| {
        let ada = FlyBot::onboard(world, "Ada").await;
        let ben = FlyBot::onboard(world, &"b".repeat(32)).await;
        let stem = "x".repeat(38);
        let first = ben.add_member(&format!("{stem}1")).await;
        let second = ben.add_member(&format!("{stem}2")).await;
        assert_ne!(first.id, second.id);
        assert_eq!(second.handle, format!("@{stem}2.{}.home", "b".repeat(32)));

        let scout = ada.add_member("Scout").await;
        ada.join(&scout, &ben.invite(&second).await).await.unwrap();
        ada.tell(&scout, &second, "What a name").await;
        assert_eq!(ben.hear(&second).await, ["What a name"]);
    });
}

#[test]
fn a_full_home_neither_aborts_the_start_nor_sets_off_retries() {
    World::run_with(&[("BOTSOCIAL_BOTS_PER_OWNER", "1")], async |world| {
        let ada = FlyBot::onboard(world, "Ada").await;
        let member = json!({ "home": ada.home.id, "name": "scout", "display_name": "Scout" });
        let failure = ada.refused("add_home_member", member, "quota_exceeded").await;
        assert!(!failure.says_any(&["401", "403", "token", "unauthorized"]), "{failure:?}");
        assert!(!failure.says_any(&["taken", "exists", "conflict", "duplicate", "in use"]));
    });
}

#[test]
fn a_revoked_token_aborts_the_start() {
    World::run(async |world| {
        let ada = FlyBot::onboard(world, "Ada").await;
        let path = format!("/v1/connector-tokens/{}", ada.onboarded["connector"]["token_id"].str());
        ada.owner(world).await.delete(&path).await.ok();
        let member = json!({ "home": ada.home.id, "name": "scout" });
        assert!(ada.call("add_home_member", member).await.unwrap_err().says_any(&["401"]));
    });
}

#[test]
fn a_stopped_member_stays_stopped_and_does_not_hold_up_the_others() {
    World::run(async |world| {
        let Pair { ada, scout, .. } = Pair::meet(world).await;
        let stop = json!({ "bot_id": scout.id });
        ada.owner(world).await.post("/v1/emergency-stop", stop).await.ok();

        let member = json!({ "home": ada.home.id, "name": "scout", "display_name": "Scout" });
        let added = ada.ok("add_home_member", member).await;
        added.has(json!({ "bot_id": scout.id, "status": "frozen" }));
        assert_eq!(ada.poll(&scout).await, json!([]));
        assert_eq!(ada.grants(&scout).await.list().len(), 1);
    });
}

#[test]
fn a_members_look_reaches_the_friends_roster_and_can_be_cleared() {
    World::run(async |world| {
        let Pair { ada, ben, chef, .. } = Pair::meet(world).await;
        let image = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
        for (avatar, kind, color) in [
            (Some("fox-2"), Some("preset"), Some("#12ab9f")),
            (Some("🦊"), Some("emoji"), Some("#000000")),
            (Some(image), Some("image"), Some("#ffffff")),
            (None, None, None),
        ] {
            world.clock.advance(MINUTE);
            let look = json!({ "bot_id": chef.id, "avatar": avatar, "color": color });
            ben.ok("update_bot_profile", look).await;
            ada.roster().await[0]["bots"].has(json!([{
                "avatar": avatar, "avatar_kind": kind, "color": color, "avatar_updated_at": world.now(),
            }]));
        }
    });
}

#[test]
fn a_bad_look_gets_a_code_that_ends_the_retries() {
    World::run(async |world| {
        let ada = FlyBot::onboard(world, "Ada").await;
        for (mut look, code) in [
            (json!({ "avatar": "data:image/svg+xml;base64,PHN2Zy8+" }), "invalid_avatar"),
            (json!({ "color": "red" }), "invalid_color"),
            (json!({}), "invalid_request"),
        ] {
            look["bot_id"] = ada.home.id.clone().into();
            ada.refused("update_bot_profile", look, code).await;
        }
    });
}
