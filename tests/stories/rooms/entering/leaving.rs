//! Taking one's Bots out.

use super::scene::*;

#[test]
fn a_leave_that_names_nobody_takes_all_the_callers_bots() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let ben = another_bot(&bob, "ben").await;
        let room = Room::by_code(CODE, &[&alice]).await;
        for body in [json!({}), json!({ "bots": null }), json!({ "bot": " " })] {
            brings(&bob, &[&bob, &ben]).ok().await;
            assert_eq!(
                posts(&bob.login, &room, "/leave", &body).ok().await,
                json!({ "room_id": room.id, "status": "candidate", "left": ["@bob.bot", "@ben"] })
            );
        }
        assert_eq!(handles(&alice.sees(&room).await.ok()), ["@alice.bot"]);
    });
}

#[test]
fn an_owner_who_keeps_a_seat_gets_the_view_from_that_seats_join() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let ben = another_bot(&bob, "ben").await;
        let room = Room::by_code(CODE, &[&alice, &bob, &ben]).await;
        stops(&bob).await;
        let names = json!({ "handles": ["nobody", "BOB.bot", alice.handle] });
        let view = posts(&bob.login, &room, "/leave", &names).ok().await;
        assert_eq!(handles(&view), ["@alice.bot", "@ben"]);
        view["events"].has(json!([
            { "type": "member.joined", "actor_bot": ben.bot },
            { "type": "member.left", "actor_bot": bob.bot },
        ]));
        bob.audited("face_room.left").await.has(json!([{ "data": { "bots": [bob.bot] } }]));
    });
}

#[test]
fn a_leave_with_a_bad_list_takes_nobody_out() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let (ben, token) = bot_with_token(world, &bob, "ben").await;
        let room = Room::by_code(CODE, &[&alice, &ben]).await;
        for caller in [&bob.login, &token] {
            let leave = |bots| posts(caller, &room, "/leave", &json!({ "bots": bots }));
            for bots in [json!([]), json!([""]), json!([ben.bot, 7]), json!(false), json!({})] {
                leave(bots).refused(400, "invalid_request").await;
            }
            leave(json!([alice.bot, bob.bot, "nobody"])).refused(404, "bot_not_found").await;
        }
        assert_eq!(alice.sees(&room).await.ok()["member_count"], 2);
        alice.audited("face_room.left").await.has(json!([]));
    });
}

#[test]
fn a_bot_token_leaves_alone_and_gets_the_summary_though_its_sibling_stays() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let (ada, token) = bot_with_token(world, &alice, "ada").await;
        let room = Room::named(&alice, &[&ada]).await;
        let sibling = json!({ "bots": [alice.bot] });
        posts(&token, &room, "/leave", &sibling).refused(404, "bot_not_found").await;
        assert_eq!(
            token.request("POST", &room.path("/leave")).ok().await,
            json!({ "room_id": room.id, "status": "open", "left": ["@ada"] })
        );
        assert_eq!(handles(&alice.sees(&room).await.ok()), ["@alice.bot"]);
    });
}

#[test]
fn a_rejoin_starts_afresh_with_new_names_and_the_old_role() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let room = Room::named(&alice, &[&bob, &carol]).await;
        casts(&bob.login, &room, &json!({ "bob.bot": "scribe" })).ok().await;
        bob.leaves(&room).await.ok();
        alice.tells_room(&room, "While he is away").await;
        restyles(&bob, json!({ "display_name": "Robert" })).await;

        let view = room.admits(&bob).await.ok();
        view.has(json!({
            "members": [{}, {}, { "bot_id": bob.bot, "display_name": "Robert", "role": "scribe" }],
            "events": [{ "type": "member.joined", "actor_bot": bob.bot }],
        }));
        assert_eq!(bob.login.get(&room.path("?after=0")).await.ok(), view);
    });
}
