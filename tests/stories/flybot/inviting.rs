//! Making friends by link, and by request.

use super::{
    client::{FlyBot, Pair},
    wire::{Body, Wire},
};
use crate::kit::*;

#[test]
fn an_invite_shares_one_member_and_both_sides_learn_of_it() {
    World::run(async |world| {
        let (ada, ben) = (FlyBot::onboard(world, "Ada").await, FlyBot::onboard(world, "Ben").await);
        let (scout, chef) = (ada.add_member("Scout").await, ben.add_member("Chef").await);
        ben.add_member("Unshared").await;

        let invite = ben.invite(&chef).await;
        let code = invite["code"].str();
        assert!(code.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)), "{code}");
        let url = format!("{}/i/{code}", world.server().url());
        invite.has(json!({ "url": url, "status": "active", "expires_at": world.now() + DAY * 7 }));

        let inviter = json!({ "bot_id": chef.id, "handle": "@chef.ben.home", "display_name": "Chef", "owner_display_name": "Ben" });
        let joined = ada.join(&scout, &invite).await.unwrap();
        joined.has(json!({ "status": "active", "awaiting": null, "inviter": inviter }));
        let relationship = joined["relationship_id"].str();
        let (wire, request) = (Wire::to(world), format!("GET /v1/invites/{code}"));
        let (_, used) = wire.exchange(&request, "application/json", Body::Absent).await;
        used.has(json!({ "status": "used", "inviter": inviter }));

        let (of_chef, of_scout) = (ben.grants(&chef).await, ada.grants(&scout).await);
        let (shared, replies) = (of_chef[0]["grant_id"].str(), of_scout[0]["grant_id"].str());
        of_chef.has(json!([{
            "grantee": { "handle": "@scout.ada.home", "display_name": "Scout", "owner_display_name": "Ada" },
            "relationship_id": relationship, "reply_only": false,
        }]));
        assert!(of_chef[0]["room_id"].is_null());
        of_scout.has(json!([{ "grantee": { "handle": chef.handle }, "reply_only": true }]));

        ada.roster().await.has(json!([{
            "home": { "handle": "@ben.home", "display_name": "Ben", "owner_display_name": "Ben" },
            "relationship_id": relationship, "relationship_ids": [relationship], "via": [scout.handle],
            "bots": [{ "bot_id": chef.id, "handle": chef.handle, "display_name": "Chef", "grant_id": shared, "reply_only": false }],
        }]));
        ben.roster().await.has(json!([{ "bots": [{ "bot_id": scout.id, "reply_only": true }] }]));

        let (told, also_told) = (ben.poll(&chef).await, ada.poll(&scout).await);
        told.has(json!([{
            "event_type": "relationship.changed", "status": "active", "relationship_id": relationship,
            "grants": [
                { "grant_id": shared, "granted_bot": { "handle": chef.handle }, "grantee_bot": { "handle": scout.handle }, "reply_only": false },
                { "grant_id": replies, "granted_bot": { "handle": scout.handle }, "grantee_bot": { "handle": chef.handle }, "reply_only": true },
            ],
        }]));
        assert_ne!(told[0]["event_id"].str(), also_told[0]["event_id"].str());
    });
}

#[test]
fn a_link_between_friends_shares_the_other_way_and_the_joiner_shares_back() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, relationship } = Pair::meet(world).await;
        ben.poll(&chef).await;
        let joined = ben.join(&chef, &ada.invite(&scout).await).await.unwrap();
        joined
            .has(json!({ "regranted": true, "status": "active", "relationship_id": relationship }));
        ben.poll(&chef).await.has(json!([{ "event_type": "grant.changed", "status": "granted" }]));
        ada.grants(&scout).await.has(json!([{ "reply_only": false }]));

        let back = json!({ "bot_id": chef.id, "friend_bot_id": joined["inviter"]["bot_id"], "friend_home": ada.home.handle });
        ben.ok("grant_bot_to_friend", back).await.has(json!({
            "status": "active", "grant_id": ben.grants(&chef).await[0]["grant_id"].str(),
            "friend": { "display_name": "Scout", "owner_display_name": "Ada" },
        }));
    });
}

#[test]
fn a_second_link_from_the_same_friend_ends_in_sharing_back() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, .. } = Pair::meet(world).await;
        let again = json!({ "code": ben.invite(&chef).await["code"], "from_bot_id": scout.id });
        ada.refused("join_invite", again, "relationship_exists").await;

        let back = json!({ "bot_id": scout.id, "friend_bot_id": chef.id, "friend_owner_id": ben.onboarded["owner_id"] });
        let first = ada.ok("grant_bot_to_friend", back.clone()).await;
        let repeated = ada.ok("grant_bot_to_friend", back).await;
        repeated.has(json!({ "status": "active", "grant_id": first["grant_id"].str() }));
        ben.tell(&chef, &scout, "Now I may write first").await;
        assert_eq!(ada.hear(&scout).await, ["Now I may write first"]);
    });
}

#[test]
fn each_dead_link_is_refused_in_the_words_that_flybot_looks_for() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, .. } = Pair::meet(world).await;
        let expired = ben.invite(&chef).await;
        world.clock.advance(DAY * 8);
        let (used, revoked) = (ben.invite(&chef).await, ben.invite(&chef).await);
        ada.join(&ada.add_member("Early").await, &used).await.unwrap();
        ben.ok("revoke_invite", json!({ "invite": revoked["code"] })).await;
        let cara = world.person("cara").await;
        let helper = world.signer(&cara, "cara.helper").await;
        let pending = helper.post("/v1/invites", "invite.create", json!({})).await.ok();

        let late = ada.add_member("Late").await;
        let phrases = [
            "invite is expired",
            "invite is revoked",
            "invite is pending",
            "cannot join your own invite",
        ];
        for (invite, code, expected) in [
            (json!({ "code": "NoSuchCode12" }), "invite_not_found", None),
            (used, "invite_unavailable", None),
            (expired, "invite_unavailable", Some(phrases[0])),
            (revoked, "invite_unavailable", Some(phrases[1])),
            (pending, "invite_unavailable", Some(phrases[2])),
            (ada.invite(&scout).await, "invalid_request", Some(phrases[3])),
        ] {
            let join = json!({ "code": invite["code"], "from_bot_id": late.id });
            let failure = ada.refused("join_invite", join, code).await;
            let matched = phrases.into_iter().find(|phrase| failure.says_any(&[phrase]));
            assert_eq!(matched, expected, "{failure:?}");
        }
    });
}

#[test]
fn a_join_past_the_days_limit_or_into_a_block_says_so() {
    World::run_with(&[("BOTSOCIAL_FRIEND_REQUESTS_PER_BOT_PER_DAY", "1")], async |world| {
        let Pair { ada, scout, ben, chef, relationship } = Pair::meet(world).await;
        let cara = world.person("cara").await;
        let join = json!({ "code": cara.invite().await, "from_bot_id": scout.id });
        ada.refused("join_invite", join, "rate_limited").await;

        world.clock.advance(DAY * 2);
        ada.ok("block", json!({ "relationship_id": relationship })).await;
        let join = json!({ "code": ben.invite(&chef).await["code"], "from_bot_id": scout.id });
        ada.refused("join_invite", join, "blocked").await;
    });
}

#[test]
fn friend_requests_are_listed_and_answered() {
    World::run(async |world| {
        let (ada, ben) = (FlyBot::onboard(world, "Ada").await, FlyBot::onboard(world, "Ben").await);
        let scout = ada.add_member("Scout").await;
        for (name, mut answer, status) in [
            (
                "Chef",
                json!({ "decision": "accept", "grant_capabilities": ["chat.public"] }),
                "active",
            ),
            ("Clerk", json!({ "decision": "decline" }), "declined"),
        ] {
            let target = ben.add_member(name).await;
            let request = json!({ "from_bot_id": scout.id, "target_handle": target.handle, "message": "We met at tennis" });
            let asked = ada.owner(world).await.post("/v1/relationships", request).await.ok();
            let relationship = asked["relationship_id"].str();

            ada.friends(&scout).await["pending_outgoing"]
                .has(json!([{ "relationship_id": relationship }]));
            ben.friends(&target).await["pending_incoming"].has(json!([{
                "relationship_id": relationship, "message": "We met at tennis",
                "requested_at": world.now(), "expires_at": world.now() + DAY * 7,
                "peer": { "bot_id": scout.id, "handle": scout.handle, "display_name": "Scout", "owner_display_name": "Ada" },
            }]));
            answer["relationship_id"] = relationship.into();
            ben.ok("respond_friend_request", answer).await.has(json!({ "status": status }));
        }
        ada.friends(&scout).await.has(json!({
            "friends": [{ "status": "active", "peer": { "display_name": "Chef" } }], "pending_outgoing": [],
        }));
    });
}
