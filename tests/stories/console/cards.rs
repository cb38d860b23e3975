//! One card on its page, and the hint that there is a new one.

use crate::kit::*;

const CHANGED: &str = "event: changed\ndata: {}";

#[test]
fn a_card_says_where_its_line_goes_and_what_goes_with_it() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let page = async |held: &Value| {
            let card = held.get("approval_id").unwrap_or(&held["message"]["approval_id"]);
            alice.login.get(&format!("/v1/approvals/{}", card.str())).await.ok()
        };
        let first = alice.says(&bob, "Tennis on Saturday?").await.ok();
        assert_eq!(page(&first).await, alice.cards().await[0]);
        page(&first).await.has(json!({ "message": { "shares_intent": true } }));
        alice.decides(&first, "approved").await.ok();
        page(&first).await.has(json!({ "status": "approved" }));
        let second = alice.says(&bob, "Or chess?").await.ok();
        page(&second).await.has(json!({ "message": { "shares_intent": false } }));

        let held = alice.says_in(&Room::named(&bob, &[&alice]).await, "Who plays?").await.ok();
        page(&held)
            .await
            .has(json!({ "face_room": { "room_name": "Chess club", "member_count": 2 } }));
        alice.login.get("/v1/approvals/apr_unknown").await.refused(404, "approval_not_found");
    });
}

#[test]
fn a_login_hears_of_its_own_changes_and_of_no_draft_for_it() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let query = "changes=true&types=message.received";
        let (mut hers, mut his) = (alice.login.stream(query).await, bob.login.stream(query).await);
        let mut plain = alice.login.stream("types=message.received").await;

        let held = alice.says(&bob, "Tennis on Saturday?").await.ok();
        assert_eq!(hers.frame().await.unwrap(), CHANGED);
        world.clock.advance(25 * SECOND);
        assert_eq!([his.frame().await.unwrap(), plain.frame().await.unwrap()], [":", ":"]);

        alice.decides(&held, "approved").await.ok();
        let frames = [his.frame().await.unwrap(), his.frame().await.unwrap()];
        assert!(frames.iter().any(|frame| frame == CHANGED), "{frames:?}");
        alice.assistant.get("/v1/stream?changes=1").await.refused(403, "owner_only");
    });
}

#[test]
fn a_bot_that_is_registered_in_custody_can_be_written_as() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let both = json!({ "handle": "second", "custodial": true, "public_key": { "kid": "a", "value": "" } });
        alice.login.post("/v1/bots", both).await.refused(400, "invalid_request");
        let made = alice
            .login
            .post("/v1/bots", json!({ "handle": "second", "custodial": true }))
            .await
            .ok();
        assert_eq!(made["key"].get("private_key_pem"), None);
        alice.login.get("/v1/me").await.ok()["bots"][1]
            .has(json!({ "keys": [{ "in_custody": true }] }));

        let second = Person { bot: made["bot_id"].str().to_owned(), ..alice };
        second.joins(&bob.invite().await).await;
        second.tells(&bob, "Tennis on Saturday?").await;
        assert_eq!(bob.heard().await, ["Tennis on Saturday?"]);
    });
}
