//! The member gate, and the lead's gate behind it.

use reqwest::RequestBuilder;

use super::scene::*;

type Route = (&'static str, &'static str);

const FOR_MEMBERS: [Route; 6] = [
    ("GET", ""),
    ("GET", "/members"),
    ("POST", "/start"),
    ("POST", "/leave"),
    ("POST", "/lead"),
    ("PUT", "/roles"),
];

const FOR_THE_LEAD: [Route; 9] = [
    ("PATCH", ""),
    ("POST", "/note"),
    ("POST", "/invites"),
    ("GET", "/invites"),
    ("DELETE", "/invites/forged"),
    ("POST", "/remove"),
    ("GET", "/bans"),
    ("DELETE", "/bans/nobody"),
    ("POST", "/close"),
];

/// A call whose fields are wrong in all the ways that are checked after the gates.
fn fumbles(caller: &Caller, room: &Room, (method, route): Route) -> RequestBuilder {
    let request = caller.request(method, &room.path(route));
    let body = json!({ "bots": [], "bot": "nobody", "roles": 7, "note": 7, "max_uses": 0 });
    if matches!(method, "GET" | "DELETE") { request } else { request.json(&body) }
}

#[test]
fn a_room_that_is_foreign_left_closed_or_unknown_looks_the_same_by_every_route() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let foreign = Room::by_code(CODE, &[&alice]).await;
        let (left, closed) = (Room::named(&alice, &[&bob]).await, Room::named(&bob, &[]).await);
        for room in [&left, &closed] {
            bob.leaves(room).await.ok();
        }
        let [unknown, malformed] = ["frm_0", "lobby"].map(|id| room_in(&json!({ "room_id": id })));
        let refusal = bob.sees(&foreign).await.refused(404, NO_ROOM);
        for route in FOR_MEMBERS.into_iter().chain(FOR_THE_LEAD) {
            for room in [&foreign, &left, &closed, &unknown, &malformed] {
                let answer = Caller::send(fumbles(&bob.login, room, route)).await;
                let came = (answer.status, answer.outcome);
                assert_eq!(came, (Some(404), Err(refusal.clone())), "{route:?} of {}", room.id);
            }
        }
    });
}

#[test]
fn no_room_route_answers_without_a_token() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let room = Room::named(&alice, &[]).await;
        for route in FOR_MEMBERS.into_iter().chain(FOR_THE_LEAD) {
            fumbles(&world.anyone, &room, route).refused(401, "unauthorized").await;
        }
        types(&world.anyone, CODE).refused(401, "unauthorized").await;
        shows(&world.anyone, &room.ticket).refused(401, "unauthorized").await;
    });
}

#[test]
fn the_leads_routes_refuse_a_member_and_a_creator_who_has_picked_another() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let room = Room::named(&alice, &[&bob, &carol]).await;
        picks(&alice, &room, &bob).await;
        for route in FOR_THE_LEAD {
            for person in [&alice, &carol] {
                fumbles(&person.login, &room, route).refused(403, "not_lead").await;
            }
        }
        notes(&bob.login, &room, "Mine now").ok().await;
    });
}

#[test]
fn the_token_of_a_leading_bot_lists_and_revokes_tickets_and_leaves_the_rest_to_its_owner() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let (ada, token) = bot_with_token(world, &alice, "ada").await;
        let room = Room::named(&ada, &[&bob]).await;
        let requests = [
            notes(&token, &room, "Mine"),
            casts(&token, &room, &json!({ "ada": "queen" })),
            updates(&token, &room, &json!({ "name": "Mine" })),
            posts(&token, &room, "/invites", &json!({})),
            posts(&token, &room, "/remove", &json!({ "bot": bob.bot })),
            posts(&token, &room, "/close", &json!({})),
            token.request("DELETE", &room.path("/bans/bob.bot")),
            token.request("POST", ROOMS).json(&json!({ "name": "Mine" })),
        ];
        for request in requests {
            request.refused(403, "owner_only").await;
        }
        token.get(&room.path("/invites")).await.ok().has(json!({ "invites": [{ "live": true }] }));
        token.delete(&room.path(&format!("/invites/{}", room.ticket))).await.ok();
    });
}

#[test]
fn a_bot_token_has_neither_the_seat_nor_the_lead_of_its_sibling() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let (ada, token) = bot_with_token(world, &alice, "ada").await;
        let room = Room::named(&alice, &[]).await;
        for route in FOR_MEMBERS.into_iter().filter(|(_, route)| *route != "/roles") {
            fumbles(&token, &room, route).refused(404, NO_ROOM).await;
        }
        room.admits(&ada).await.ok();
        token.get(&room.path("/invites")).await.refused(403, "not_lead");
        let ticket = room.path(&format!("/invites/{}", room.ticket));
        token.delete(&ticket).await.refused(403, "not_lead");
    });
}
