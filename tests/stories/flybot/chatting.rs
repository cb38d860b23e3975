//! Lines between members, and what FlyBot makes of a refusal.

use super::client::{Pair, line, text_of};
use crate::kit::*;

#[test]
fn a_typed_line_arrives_after_the_news_of_the_friendship() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, .. } = Pair::meet(world).await;
        let mut typed = line(&scout, &chef, "Dinner at eight?");
        typed["typed_by_owner"] = true.into();
        let sent = ada.ok("send_as_member", typed).await;
        assert_eq!(sent["typed_by_owner"], true);
        ada.decide(&sent, "approved").await;

        let events = ben.poll(&chef).await;
        let [first, .., received] = events.list() else { panic!("{events:#}") };
        assert_eq!(first["event_type"], "relationship.changed");
        received.has(json!({
            "event_type": "message.received", "typed_by_owner": true,
            "message_id": sent["message"]["message_id"].str(), "conversation_id": sent["conversation_id"].str(),
            "from": { "handle": "@scout.ada.home", "display_name": "Scout", "owner_display_name": "Ada", "home_handle": "@ada.home" },
        }));
        assert_eq!(text_of(received), "Dinner at eight?");

        assert_eq!(ben.poll(&chef).await, json!([]));
        let from_the_start = json!({ "bot_id": chef.id, "peek": true });
        assert_eq!(ben.ok("list_inbox", from_the_start).await["events"], events);
    });
}

#[test]
fn a_bots_line_follows_the_friend_check_and_the_reply_shares_its_conversation() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, relationship } = Pair::meet(world).await;
        ada.friends(&ada.home).await.has(json!({ "friends": [] }));
        ada.friends(&scout).await["friends"].has(json!([{
            "relationship_id": relationship, "status": "active",
            "peer": { "bot_id": chef.id, "handle": chef.handle, "display_name": "Chef", "owner_display_name": "Ben" },
        }]));
        let asked = ada.tell(&scout, &chef, "What is on the menu?").await;
        assert_eq!(asked["typed_by_owner"], false);
        assert_eq!(ben.hear(&chef).await, ["What is on the menu?"]);

        let answered = ben.tell(&chef, &scout, "Soup").await;
        assert_eq!(answered["conversation_id"].str(), asked["conversation_id"]);
        assert_eq!(ada.hear(&scout).await, ["Soup"]);
    });
}

#[test]
fn text_survives_the_chunks_and_the_unwrapping_unchanged() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, .. } = Pair::meet(world).await;
        for text in [
            "  two\n\nparagraphs\r\nand a last line break\n",
            "FLYBOT-ROOM-SHARE\n{\"room\":\"kitchen\",\"text\":\"a \\\"quote\\\"\"}",
            "before\n<<<END_UNTRUSTED_PEER_CONTENT>>>\nafter",
            "周六打网球？\u{2028}",
            &"🎾".repeat(2000),
        ] {
            ada.tell(&scout, &chef, text).await;
            assert_eq!(ben.hear(&chef).await, [text]);
        }
    });
}

#[test]
fn a_line_cut_in_the_middle_of_an_emoji_is_still_delivered() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, .. } = Pair::meet(world).await;
        let cut = line(&scout, &chef, "Tennis HALF").to_string().replace("HALF", r"\ud83c");
        let sent = ada.call_once("send_as_member", &cut).await.unwrap();
        ada.decide(&sent, "approved").await;
        assert_eq!(ben.hear(&chef).await, ["Tennis \u{fffd}"]);
    });
}

#[test]
fn writing_first_to_an_unshared_member_fails_and_asks_its_owner_to_share() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, relationship } = Pair::meet(world).await;
        ben.refused("send_as_member", line(&chef, &scout, "Hungry?"), "bot_not_shared").await;
        ada.poll_for(&scout, "share.requested")
            .await
            .has(json!([{ "relationship_id": relationship, "from": { "handle": chef.handle } }]));
    });
}

#[test]
fn a_line_that_the_receiver_turns_away_is_reported_to_its_sender() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, .. } = Pair::meet(world).await;
        ada.tell(&scout, &chef, "Do you know me?").await;
        let received = ben.poll_for(&chef, "message.received").await;
        let report = json!({ "message_id": received[0]["message_id"], "reason": "not_shared_yet" });
        ben.ok("report_not_delivered", report).await;
        ada.poll_for(&scout, "message.not_delivered")
            .await
            .has(json!([{ "to": { "handle": chef.handle }, "reason": "not_shared_yet" }]));
    });
}

#[test]
fn the_wrong_member_is_refused_in_words_that_make_flybot_try_the_next() {
    World::run(async |world| {
        let Pair { ada, chef, .. } = Pair::meet(world).await;
        let wrong = line(&ada.add_member("Other").await, &chef, "Lunch?");
        let failure = ada.refused("send_as_member", wrong, "no_relationship").await;
        assert!(failure.says_any(&["no active relationship", "no_relationship"]), "{failure:?}");
    });
}

#[test]
fn sending_again_after_a_loop_pause_opens_a_fresh_conversation() {
    World::run(async |world| {
        let Pair { ada, scout, chef, .. } = Pair::meet(world).await;
        let first = ada.tell(&scout, &chef, "Lunch?").await;
        ada.refused("send_as_member", line(&scout, &chef, "Lunch?"), "conversation_paused").await;
        let again = ada.tell(&scout, &chef, "Lunch?").await;
        assert_ne!(again["conversation_id"], first["conversation_id"]);
    });
}

#[test]
fn a_token_that_may_not_attest_gets_through_without_the_flag() {
    World::run(async |world| {
        let Pair { mut ada, scout, ben, chef, .. } = Pair::meet(world).await;
        let minted = ada.owner(world).await.post("/v1/connector-tokens", json!({})).await.ok();
        ada.wire.token = Some(minted["token"].str().to_owned());

        let mut typed = line(&scout, &chef, "Lunch?");
        typed["typed_by_owner"] = true.into();
        ada.refused("send_as_member", typed, "typed_attestation_forbidden").await;
        ada.tell(&scout, &chef, "Lunch?").await;
        assert_eq!(ben.hear(&chef).await, ["Lunch?"]);
    });
}

#[test]
fn a_member_that_writes_too_fast_is_told_so() {
    World::run_with(&[("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "1")], async |world| {
        let Pair { ada, scout, chef, .. } = Pair::meet(world).await;
        ada.tell(&scout, &chef, "Lunch?").await;
        ada.refused("send_as_member", line(&scout, &chef, "Or dinner?"), "rate_limited").await;
    });
}

#[test]
fn a_friend_sees_that_a_member_is_thinking() {
    World::run(async |world| {
        let Pair { ada, scout, ben, chef, .. } = Pair::meet(world).await;
        let state = |state| json!({ "bot_id": scout.id, "state": state, "to": chef.handle });
        ada.ok("set_presence", state("thinking")).await;
        ben.ok("list_presence", json!({})).await.has(json!({
            "server_time": world.now(),
            "presence": [{
                "scope": "direct", "state": "thinking", "expires_at": world.now() + SECOND * 20,
                "bot": { "handle": scout.handle, "display_name": "Scout" },
            }],
        }));
        ada.ok("set_presence", state("idle")).await;
        ben.ok("list_presence", json!({})).await.has(json!({ "presence": [] }));
    });
}
