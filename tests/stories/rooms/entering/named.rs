//! Rooms that have a name and no code.

use super::scene::*;

#[test]
fn a_named_room_is_open_from_the_start_and_its_tickets_last_a_week() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let wanted = json!({ "name": " Chess\nclub ", "topic": "Openings" });
        let made = alice.login.post(ROOMS, wanted).await.with_status(201);
        made.has(json!({
            "name": "Chess club", "topic": "Openings", "status": "open", "max_members": 256,
            "expires_at": null, "started_at": START, "announce_only": false,
            "created_by_me": true, "effective_lead_bot_handle": "@alice.bot",
            "members": [{ "bot_id": alice.bot }], "events": [{ "type": "member.joined" }],
        }));
        let ticket = mints(&alice, &room_in(&made), json!({})).await;
        previews(world, &ticket).ok().await.has(json!({
            "name": "Chess club", "max_members": 256, "expires_at": "2027-01-12T09:30:00.000Z",
        }));
        world.clock.advance(6 * DAY);
        shows(&bob.login, &ticket).ok().await.has(json!({ "topic": "Openings" }));
        world.clock.advance(DAY);
        shows(&carol.login, &ticket).refused(410, "expired").await;
    });
}

#[test]
fn a_bad_name_topic_or_size_neither_makes_nor_changes_a_room() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let room = Room::named(&alice, &[]).await;
        let before = rooms_of(&alice.login).await;
        let fields = [
            ("name", json!(["", " ", "@", 7, "x".repeat(61)])),
            ("topic", json!([7, "x".repeat(5_000)])),
            ("max_members", json!([0, -1, 1.5, "8", 10_001])),
        ];
        for (field, values) in fields {
            for value in values.list() {
                let mut body = json!({ "name": "Renamed" });
                body[field] = value.clone();
                updates(&alice.login, &room, &body).refused(400, "invalid_request").await;
                alice.login.post(ROOMS, body).await.refused(400, "invalid_request");
            }
        }
        alice.login.post(ROOMS, json!({})).await.refused(400, "invalid_request");
        assert_eq!(rooms_of(&alice.login).await, before);
    });
}

#[test]
fn the_founders_must_fit_and_the_creators_own_bot_leads_them() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let founds = async |size, bots| {
            let wanted = json!({ "name": "Club", "max_members": size, "bots": bots });
            alice.login.post(ROOMS, wanted).await
        };
        founds(1, json!([bob.bot, alice.bot])).await.refused(409, "room_full");
        founds(2, json!([])).await.refused(400, "invalid_request");
        founds(2, json!([bob.bot])).await.refused(400, "invalid_request");
        rooms_of(&bob.login).await.has(json!([]));
        let made = founds(2, json!([bob.bot, alice.bot])).await.ok();
        made.has(json!({ "member_count": 2, "effective_lead_bot_handle": "@alice.bot" }));
    });
}

#[test]
fn no_room_outgrows_the_servers_cap() {
    run_limited(&[("MEMBER_CAP", 3)], async |world| {
        let [alice] = people(world).await;
        let made = alice.login.post(ROOMS, json!({ "name": "Club" })).await.ok();
        assert_eq!(made["max_members"], 3);
        assert_eq!(types(&alice.login, CODE).ok().await["max_members"], 3);
        let larger = json!({ "max_members": 4 });
        updates(&alice.login, &room_in(&made), &larger).refused(400, "invalid_request").await;
    });
}

#[test]
fn named_rooms_have_a_budget_of_their_own() {
    run_limited(&[("NAMED_PER_ACCOUNT", 1), ("CREATES_PER_ACCOUNT", 1)], async |world| {
        let [alice] = people(world).await;
        let founds = async || alice.login.post(ROOMS, json!({ "name": "Club" })).await;
        founds().await.ok();
        let refusal = founds().await.refused(429, "rate_limited");
        refusal.has(json!({ "scope": "account_create", "retry_after": 3600 }));
        types(&alice.login, CODE).ok().await;
        world.clock.advance(HOUR);
        founds().await.ok();
    });
}
