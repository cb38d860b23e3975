//! Links to a face room.

use super::{
    client::{Failure, FlyBot},
    seat::{Seat, strangers},
};
use crate::kit::*;

async fn preview(flybot: &FlyBot, minted: &Value) -> Result<Value, Failure> {
    flybot.rest(&format!("GET /v1/face-rooms/invites/{}", minted["ticket"].str()), None).await
}

async fn follow<'f>(flybot: &'f FlyBot, minted: &Value) -> Result<Seat<'f>, Failure> {
    Seat::enter(flybot, "Chef", "join-invite", json!({ "ticket": minted["ticket"] })).await
}

/// Both the preview and the join are refused with `code`.
async fn is_over(flybot: &FlyBot, minted: &Value, code: &str) {
    assert_eq!(preview(flybot, minted).await.unwrap_err().code, code);
    assert_eq!(follow(flybot, minted).await.err().unwrap().code, code);
}

#[test]
fn a_link_is_minted_previewed_and_followed() {
    // An empty POST of a newer build, and of an older one.
    for empty in [Some(json!({})), None] {
        World::run(async |world| {
            let (ada, ben) = strangers(world).await;
            let scout = Seat::take(&ada, "Scout").await;
            scout.act("POST", "/start", empty.clone()).await;
            let minted = scout.call("POST", "/invites", empty).await.unwrap();
            let (ticket, expires_at) = (minted["ticket"].str(), world.now() + MINUTE * 10);
            assert!((16..=64).contains(&ticket.len()));
            assert!(ticket.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)));
            minted.has(json!({ "url": format!("{}/r/{ticket}", world.server().url()), "expires_at": expires_at }));

            preview(&ben, &minted).await.unwrap().has(json!({
                "room_id": scout.room_id(), "name": null, "member_count": 1, "max_members": 8, "expires_at": expires_at,
                "lead": { "handle": scout.member.handle, "display_name": "Scout", "owner_name": "Ada" },
            }));
            let chef = follow(&ben, &minted).await.unwrap();
            chef.view().has(json!({ "room_id": scout.room_id(), "status": "open", "events": [{ "type": "member.joined" }] }));
            assert_eq!(follow(&ben, &minted).await.err().unwrap().code, "already_member");
        });
    }
}

#[test]
fn a_link_that_is_over_says_why() {
    World::run(async |world| {
        let (ada, ben) = strangers(world).await;
        let scout = Seat::take(&ada, "Scout").await;
        let mint = async || scout.call("POST", "/invites", None).await.unwrap();
        is_over(&ben, &json!({ "ticket": "A".repeat(43) }), "invite_not_found").await;

        let (revoked, lapsed) = (mint().await, mint().await);
        scout.call("DELETE", &format!("/invites/{}", revoked["ticket"].str()), None).await.unwrap();
        is_over(&ben, &revoked, "revoked").await;
        world.clock.advance(MINUTE * 10);
        is_over(&ben, &lapsed, "expired").await;

        let last = mint().await;
        scout.leave().await.unwrap();
        is_over(&ben, &last, "ended").await;
    });
}

#[test]
fn a_link_to_a_named_room_works_as_any_other() {
    World::run(async |world| {
        let (carol, ben) = (world.person("carol").await, FlyBot::onboard(world, "Ben").await);
        let room = Room::named(&carol, &[]).await;
        let minted = json!({ "ticket": room.ticket });
        assert_eq!(preview(&ben, &minted).await.unwrap()["name"], "Chess club");
        let chef = follow(&ben, &minted).await.unwrap();

        carol.login.rest("PATCH", &room.path(""), json!({ "topic": "Openings" })).await.ok();
        assert!(
            !chef.poll().await["events"][0]["text"].str().is_empty(),
            "FlyBot shows this as a notice"
        );
        carol.tells_room(&room, "Who plays white?").await;
        chef.poll().await;
        assert_eq!(chef.lines(), ["Who plays white?"]);
    });
}
