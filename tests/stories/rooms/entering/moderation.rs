//! The lead keeps order.

use reqwest::RequestBuilder;

use super::scene::*;

fn removes(lead: &Person, room: &Room, member: &Person) -> RequestBuilder {
    posts(&lead.login, room, "/remove", &json!({ "bot": member.bot }))
}

async fn bans(lead: &Person, room: &Room, member: &Person) -> Value {
    posts(&lead.login, room, "/remove", &json!({ "bot": member.handle, "ban": true })).ok().await
}

#[test]
fn an_update_changes_what_it_names_and_is_announced_only_if_it_changes_something() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::named(&alice, &[&bob]).await;
        let changes = json!({ "name": "Go club", "topic": "Joseki" });
        let view = updates(&alice.login, &room, &changes).ok().await;
        for same in [&changes, &json!({})] {
            assert_eq!(updates(&alice.login, &room, same).ok().await, view);
        }
        let seen = bob.sees(&room).await.ok();
        seen.has(json!({ "name": "Go club", "topic": "Joseki", "max_members": 10_000 }));
        assert_eq!(seen["events"].each("/type"), ["member.joined", "room.updated"]);
        let audited = bob.audited("face_room.updated").await;
        audited.has(json!([{ "data": { "fields": ["name", "topic"] } }]));

        let cleared = updates(&alice.login, &room, &json!({ "topic": null })).ok().await;
        cleared.has(json!({ "name": "Go club", "topic": null }));
    });
}

#[test]
fn a_smaller_size_removes_nobody_and_a_larger_one_lets_more_in() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let room = Room::by_code(CODE, &[&alice, &bob]).await;
        for (size, verdict) in [(1, "room_full"), (2, "room_full"), (3, "ok")] {
            let view = updates(&alice.login, &room, &json!({ "max_members": size })).ok().await;
            view.has(json!({ "max_members": size, "member_count": 2 }));
            assert_eq!(types(&carol.login, CODE).verdict().await, verdict);
        }
    });
}

#[test]
fn in_an_announce_only_room_the_voice_goes_with_the_lead() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::named(&alice, &[&bob]).await;
        let held = bob.says_in(&room, "Drafted in time").await.ok();
        updates(&alice.login, &room, &json!({ "announce_only": true })).ok().await;
        bob.says_in(&room, "May I?").await.refused(403, "announce_only");
        bob.decides(&held, "approved").await.refused(403, "announce_only");
        alice.tells_room(&room, "Round one").await;

        picks(&alice, &room, &bob).await;
        alice.says_in(&room, "Round two").await.refused(403, "announce_only");
        updates(&bob.login, &room, &json!({ "announce_only": false })).ok().await;
        alice.tells_room(&room, "Thank you").await;
        assert_eq!(bob.heard_in_rooms().await, ["Round one", "Thank you"]);
    });
}

#[test]
fn a_removal_takes_one_seat_does_not_say_why_and_allows_a_return() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let ben = another_bot(&bob, "ben").await;
        let room = Room::named(&alice, &[&bob, &ben, &carol]).await;
        let removal = removes(&alice, &room, &bob).ok().await;
        assert_eq!(
            removal,
            json!({ "room_id": room.id, "removed": ["@bob.bot"], "banned": false })
        );
        let seen = carol.sees(&room).await.ok();
        assert_eq!(handles(&seen), ["@alice.bot", "@ben", "@carol.bot"]);
        logged(&seen, "member.left").has(json!([{ "actor_bot": bob.bot }]));
        for (reader, records) in [(&alice, 1), (&bob, 1), (&carol, 0)] {
            assert_eq!(reader.audited("face_room.member_removed").await.list().len(), records);
        }
        room.admits(&bob).await.ok();
    });
}

#[test]
fn the_lead_removes_neither_its_own_bots_nor_the_creators_nor_an_outsider() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let room = Room::named(&alice, &[&bob]).await;
        picks(&alice, &room, &bob).await;
        removes(&bob, &room, &alice).refused(403, "forbidden").await;
        removes(&bob, &room, &bob).refused(400, "invalid_request").await;
        removes(&bob, &room, &carol).refused(400, "bot_not_in_room").await;
        for body in [json!({}), json!({ "bot": 7 }), json!({ "bot": alice.bot, "ban": "yes" })] {
            posts(&bob.login, &room, "/remove", &body).refused(400, "invalid_request").await;
        }
    });
}

#[test]
fn a_ban_takes_an_owners_bots_and_guests_and_shuts_every_door_to_them() {
    World::run(async |world| {
        let [alice, bob, carol, dave] = people(world).await;
        let (ben, token) = bot_with_token(world, &bob, "ben").await;
        bob.joins(&carol.invite().await).await;
        dave.joins(&bob.invite().await).await;
        let room = Room::by_code(CODE, &[&alice]).await;
        let ticket = mints(&alice, &room, json!({})).await;
        brings(&bob, &[&bob, &ben, &carol]).ok().await;

        let removal = bans(&alice, &room, &ben).await;
        removal.has(json!({ "removed": ["@bob.bot", "@ben", "@carol.bot"], "banned": true }));
        bob.sees(&room).await.refused(404, NO_ROOM);
        let doors = [
            types(&bob.login, CODE),
            shows(&token, &ticket),
            brings(&bob, &[&another_bot(&bob, "bea").await]),
            brings(&bob, &[&carol]),
            brings(&dave, &[&dave, &bob]),
        ];
        for door in doors {
            door.refused(403, "banned").await;
        }
        assert_eq!(handles(&types(&carol.login, CODE).ok().await), ["@alice.bot", "@carol.bot"]);
        Room::named(&alice, &[]).await.admits(&bob).await.ok();
    });
}

#[test]
fn a_banned_owner_cannot_look_in_by_naming_a_friend_who_is_seated() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        bob.joins(&carol.invite().await).await;
        let room = Room::by_code(CODE, &[&alice, &bob, &carol]).await;
        bans(&alice, &room, &bob).await;
        brings(&bob, &[&carol]).refused(403, "banned").await;
    });
}

#[test]
fn a_ban_outlasts_its_lead_until_it_is_lifted_by_any_bot_of_that_owner() {
    World::run(async |world| {
        let [alice, bob, carol, dave] = people(world).await;
        another_bot(&bob, "ben").await;
        let room = Room::named(&alice, &[&bob, &carol, &dave]).await;
        picks(&alice, &room, &dave).await;
        for member in [&bob, &carol] {
            bans(&dave, &room, member).await;
        }
        dave.leaves(&room).await.ok();
        room.admits(&bob).await.refused(403, "banned");
        alice.login.get(&room.path("/bans")).await.ok().has(json!({
            "bans": [{ "bot_id": carol.bot }, { "handle": "@bob.bot", "banned_at": START }],
            "next_before": null,
        }));

        alice.login.delete(&room.path("/bans/ben")).await.with_status(200);
        for path in ["/bans/bob.bot", "/bans/nobody"] {
            alice.login.delete(&room.path(path)).await.refused(404, "ban_not_found");
        }
        bob.sees(&room).await.refused(404, NO_ROOM);
        room.admits(&bob).await.ok();
        room.admits(&carol).await.refused(403, "banned");
    });
}

#[test]
fn closing_a_room_ends_its_seats_its_tickets_and_its_code() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::by_code(CODE, &[&alice, &bob]).await;
        let ticket = mints(&alice, &room, json!({})).await;
        let closed = posts(&alice.login, &room, "/close", &json!({})).ok().await;
        assert_eq!(closed, json!({ "room_id": room.id, "status": "closed", "closed_at": START }));
        for member in [&alice, &bob] {
            rooms_of(&member.login).await.has(json!([]));
            member.events("face_room.closed").await.has(json!([{ "room_id": room.id }]));
            member.events("face_room.recap").await.has(json!([{ "reason": "room_closed" }]));
        }
        shows(&bob.login, &ticket).refused(410, "ended").await;
        assert_ne!(types(&bob.login, CODE).ok().await["room_id"], room.id);
    });
}
