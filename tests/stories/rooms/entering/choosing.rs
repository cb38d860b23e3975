//! Which Bots a join is about.

use super::scene::*;

#[test]
fn the_first_field_that_is_not_null_names_the_bots() {
    run_freely(async |world| {
        let [alice] = people(world).await;
        let ada = another_bot(&alice, "ada").await;
        let fields = ["bots", "handles", "bot_ids", "bot_id", "bot", "handle"];
        for first in 0..fields.len() {
            let mut body = json!({ "code": format!("10000{first}") });
            for (index, field) in fields.into_iter().enumerate() {
                body[field] = (index > first).then_some(&*alice.bot).into();
            }
            body[fields[first]] = json!(ada.bot);
            assert_eq!(handles(&alice.login.post(JOIN, body).await.ok()), ["@ada"], "{first}");
        }
    });
}

#[test]
fn a_bot_named_in_several_ways_takes_one_seat_in_request_order() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let ada = another_bot(&alice, "ada").await;
        let bots = json!(["ADA", alice.handle, "@ada", ada.bot, "alice.bot"]);
        let view = alice.login.post(JOIN, json!({ "code": CODE, "bots": bots })).await.ok();
        assert_eq!(handles(&view), ["@ada", "@alice.bot"]);
        assert_eq!(view["events"].each("/actor_bot"), [ada.bot, alice.bot]);
    });
}

#[test]
fn a_bad_list_of_bots_is_refused_before_the_code_and_costs_nothing() {
    run_limited(&[("ATTEMPTS_PER_ACCOUNT", 1), ("FAILS_BEFORE_LOCKOUT", 1)], async |world| {
        let [alice, bob] = people(world).await;
        let ada = another_bot(&alice, "ada").await;
        stops(&ada).await;
        let shapes = json!([[], [""], [" "], [7], [null], [[alice.bot]], 7, true, {}]);
        let mut cases: Vec<_> =
            shapes.list().iter().map(|bots| (bots.clone(), 400, "invalid_request")).collect();
        cases.extend([
            (json!(["nobody"]), 404, "bot_not_found"),
            (json!([alice.bot, bob.bot]), 404, "bot_not_found"),
            (json!([alice.bot, ada.bot]), 403, "bot_frozen"),
        ]);
        for (bots, status, code) in cases {
            for path in [JOIN, JOIN_INVITE] {
                let body = json!({ "code": "x", "ticket": FORGED, "bots": bots });
                alice.login.post(path, body).await.refused(status, code);
            }
        }
        let blank = alice.login.post(JOIN, json!({ "code": CODE, "bots": " " })).await.ok();
        assert_eq!(handles(&blank), ["@alice.bot"]);
    });
}

#[test]
fn with_nobody_named_a_member_goes_before_another_bot_and_the_home_goes_last() {
    run_freely(async |world| {
        let fay = world.flybot("fay").await;
        let ada = another_bot(&fay, "ada").await;
        let (owl, fox) = (home_member(&fay, "owl").await, home_member(&fay, "fox").await);
        for (round, expected) in [&owl, &fox, &ada, &fay].into_iter().enumerate() {
            let view = types(&fay.login, &format!("10000{round}")).ok().await;
            assert_eq!(handles(&view), [&*expected.handle]);
            stops(expected).await;
        }
        types(&fay.login, CODE).refused(404, "bot_not_found").await;
    });
}

#[test]
fn a_removed_member_cannot_be_seated() {
    World::run(async |world| {
        let fay = world.flybot("fay").await;
        let owl = home_member(&fay, "owl").await;
        fay.login.delete(&format!("/v1/homes/{}/members/{}", fay.bot, owl.bot)).await.ok();
        brings(&fay, &[&owl]).refused(403, "bot_revoked").await;
    });
}

#[test]
fn a_bot_token_seats_only_its_own_bot() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let (ada, token) = bot_with_token(world, &alice, "ada").await;
        ada.joins(&bob.invite().await).await;
        for other in [&alice.bot, &bob.bot, "nobody"] {
            let body = json!({ "code": CODE, "bots": [ada.bot, other] });
            token.post(JOIN, body).await.refused(403, "forbidden");
        }
        assert_eq!(handles(&types(&token, CODE).ok().await), ["@ada"]);
    });
}

#[test]
fn a_connector_for_one_bot_brings_neither_its_siblings_nor_guests() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let ada = another_bot(&alice, "ada").await;
        ada.joins(&bob.invite().await).await;
        let minted = alice.login.post("/v1/connector-tokens", json!({ "bot_id": ada.bot })).await;
        let narrow = world.anyone.holding(&minted.ok()["token"]);
        for other in [&alice, &bob] {
            let body = json!({ "code": CODE, "bots": [other.bot] });
            narrow.post(JOIN, body).await.refused(404, "bot_not_found");
        }
        let room = Room::by_code("111111", &[&alice]).await;
        narrow.get(&room.path("")).await.refused(404, NO_ROOM);
        assert_eq!(handles(&types(&narrow, CODE).ok().await), ["@ada"]);
    });
}
