//! Who leads a room.

use super::scene::*;

/// The reason and the effective lead of each change that `reader` sees.
async fn changes(reader: &Person, room: &Room) -> Value {
    let events = logged(&reader.sees(room).await.ok(), "room.lead_changed");
    let brief = |event: &Value| json!([event["reason"], event["effective_lead_bot_handle"]]);
    events.list().iter().map(brief).collect()
}

#[test]
fn the_creator_picks_any_seated_bot_and_the_same_pick_again_writes_nothing() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::by_code(CODE, &[&alice, &bob]).await;
        let picked = picks(&alice, &room, &bob).await;
        picked
            .has(json!({ "lead_bot_handle": "@bob.bot", "effective_lead_bot_handle": "@bob.bot" }));
        let again = [
            json!({ "bot": "BOB.bot", "bot_handle": alice.handle }),
            json!({ "bot": null, "bot_handle": bob.handle, "handle": alice.handle }),
            json!({ "handle": bob.handle, "bot_id": alice.bot }),
            json!({ "bot_id": bob.bot }),
        ];
        for body in again {
            assert_eq!(posts(&alice.login, &room, "/lead", &body).ok().await, picked, "{body}");
        }
        let audited = bob.audited("face_room.lead_changed").await;
        audited.has(json!([{ "data": { "lead_bot": bob.bot } }]));
    });
}

#[test]
fn naming_nobody_clears_the_pick() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::by_code(CODE, &[&alice, &bob]).await;
        for body in [json!({}), json!({ "bot": null }), json!({ "bot": " ", "handle": bob.handle })]
        {
            picks(&alice, &room, &bob).await;
            let view = posts(&alice.login, &room, "/lead", &body).ok().await;
            view.has(json!({ "lead_bot_handle": null, "effective_lead_bot_handle": "@alice.bot" }));
            assert_eq!(posts(&alice.login, &room, "/lead", &body).ok().await, view);
        }
        assert_eq!(changes(&bob, &room).await.each("/0"), ["set", "cleared"].repeat(3));
    });
}

#[test]
fn a_pick_checks_the_token_then_the_creator_then_the_shape_then_the_seat() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let (ben, token) = bot_with_token(world, &bob, "ben").await;
        let room = Room::by_code(CODE, &[&alice, &ben]).await;
        picks(&alice, &room, &ben).await;
        let misshapen = json!({ "bot": "nobody", "bot_id": 7 });
        let cases = [
            (&token, misshapen.clone(), 403, "forbidden"),
            (&bob.login, misshapen.clone(), 403, "not_room_creator"),
            (&alice.login, misshapen, 400, "invalid_request"),
            (&alice.login, json!({ "bot": [ben.bot] }), 400, "invalid_request"),
            (&alice.login, json!({ "bot": "nobody" }), 400, "bot_not_in_room"),
            (&alice.login, json!({ "bot": carol.bot }), 400, "bot_not_in_room"),
        ];
        for (caller, body, status, code) in cases {
            posts(caller, &room, "/lead", &body).refused(status, code).await;
        }
    });
}

#[test]
fn with_no_pick_the_creators_earliest_bot_leads_and_else_the_earliest_of_all() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let ada = another_bot(&alice, "ada").await;
        let room = Room::by_code(CODE, &[&alice, &bob, &carol, &ada]).await;
        for seat in [&alice, &ada] {
            posts(&alice.login, &room, "/leave", &json!({ "bot": seat.bot })).ok().await;
        }
        posts(&bob.login, &room, "/lead", &json!({})).refused(403, "not_room_creator").await;
        brings(&alice, &[&alice]).ok().await.has(json!({
            "created_by_me": true,
            "events": [{ "type": "member.joined" }, { "type": "room.lead_changed" }],
        }));
        assert_eq!(
            changes(&carol, &room).await,
            json!([["handover", "@ada"], ["handover", "@bob.bot"], ["handover", "@alice.bot"]])
        );
    });
}

#[test]
fn a_picked_lead_that_leaves_makes_one_event_and_is_not_lead_on_its_return() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::named(&alice, &[&bob]).await;
        picks(&alice, &room, &bob).await;
        bob.leaves(&room).await.ok();
        assert_eq!(room.admits(&bob).await.ok()["lead_bot_handle"], Value::Null);
        let expected = json!([["set", "@bob.bot"], ["lead_left", "@alice.bot"]]);
        assert_eq!(changes(&alice, &room).await, expected);
    });
}
