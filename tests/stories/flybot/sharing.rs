//! Sharing a member with a friend, and ending a share from either side.

use super::client::{FlyBot, Pair, line};
use crate::kit::*;

#[test]
fn a_second_member_is_shared_with_a_friend_and_listed_under_the_same_home() {
    World::run(async |world| {
        let Pair { ada, scout, ben, .. } = Pair::meet(world).await;
        let clerk = ben.add_member("Clerk").await;
        let share = json!({ "bot_id": clerk.id, "friend_bot_id": scout.id });
        ben.ok("grant_bot_to_friend", share).await.has(json!({ "status": "active" }));

        let roster = ada.roster().await;
        roster.has(json!([{ "via": [scout.handle], "bots": [{ "display_name": "Chef" }, { "display_name": "Clerk" }] }]));
        assert_eq!(roster[0]["relationship_ids"].list().len(), 2);
        ada.tell(&scout, &clerk, "Is the shop open?").await;
        ben.tell(&clerk, &scout, "Until six").await;
        assert_eq!(ada.hear(&scout).await, ["Until six"]);
    });
}

#[test]
fn a_share_that_cannot_be_made_gets_a_code_that_flybot_knows() {
    World::run(async |world| {
        let Pair { ada, scout, chef, .. } = Pair::meet(world).await;
        let cara = FlyBot::onboard(world, "Cara").await;
        for (bot, friend, code) in
            [(&scout, &cara.home, "friend_not_found"), (&cara.home, &chef, "bot_not_found")]
        {
            let share = json!({ "bot_id": bot.id, "friend_bot_id": friend.id });
            ada.refused("grant_bot_to_friend", share, code).await;
        }
    });
}

#[test]
fn a_revoked_share_leaves_both_lists_and_later_lines_fail_for_good() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, relationship } = Pair::meet(world).await;
        let grant = ben.grants(&chef).await[0]["grant_id"].take();
        let revoke =
            json!({ "grant_id": grant, "bot_id": chef.id, "relationship_id": relationship });
        ben.ok("revoke_bot_grant", revoke).await;

        assert_eq!((ben.grants(&chef).await, ada.roster().await), (json!([]), json!([])));
        let late = line(&scout, &chef, "Still there?");
        let failure = ada.refused("send_as_member", late, "capability_not_granted").await;
        assert!(failure.says_any(&["has not granted chat.public"]), "{failure:?}");
    });
}

#[test]
fn a_share_is_given_back_and_a_repeat_counts_as_done() {
    World::run(async |world| {
        let Pair { ada, ben, chef, .. } = Pair::meet(world).await;
        let grant = ada.roster().await[0]["bots"][0]["grant_id"].take();
        let decline = json!({ "grant_id": grant, "bot_id": chef.id });
        ada.ok("decline_bot_grant", decline.clone()).await;
        assert_eq!((ben.grants(&chef).await, ada.roster().await), (json!([]), json!([])));
        ada.refused("decline_bot_grant", decline, "grant_not_found").await;
    });
}

#[test]
fn a_deleted_member_leaves_the_friends_roster() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, .. } = Pair::meet(world).await;
        ben.ok("remove_home_member", json!({ "home": ben.home.id, "member": chef.id })).await;
        assert_eq!(ada.roster().await, json!([]));
        ada.refused("send_as_member", line(&scout, &chef, "Anyone?"), "bot_not_found").await;
    });
}

#[test]
fn the_list_of_friends_is_whole_since_flybot_drops_whoever_is_missing() {
    World::run_with(&[("BOTSOCIAL_BOTS_PER_OWNER", "200")], async |world| {
        let (ada, ben) = (FlyBot::onboard(world, "Ada").await, FlyBot::onboard(world, "Ben").await);
        let (scout, chef) = (ada.add_member("Scout").await, ben.add_member("Chef").await);
        ada.join(&scout, &ben.invite(&chef).await).await.unwrap();
        // More than the 100 that a paged list holds by default.
        for number in 1..105 {
            let member = ben.add_member(&format!("Cook{number}")).await;
            ada.join(&scout, &ben.invite(&member).await).await.unwrap();
        }
        assert_eq!(ada.friends(&scout).await["friends"].list().len(), 105);
        assert_eq!(ada.roster().await[0]["bots"].list().len(), 105);
    });
}
