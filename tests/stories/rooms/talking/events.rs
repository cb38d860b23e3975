//! A room's events, in its own log and in the inboxes of those who sat there.

use super::scene::*;

#[test]
fn every_room_event_reaches_every_seat_with_one_id_and_one_cursor() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let carol = world.person("carol").await;
        let room = Room::by_code("246810", &[&alice, &bob, &carol]).await;
        bob.login.post(&room.path("/start"), json!({})).await.ok();
        picks_lead(&alice, &room, &bob).await;
        alice.login.post(&room.path("/lead"), json!({})).await.ok();
        let roles = json!({ "roles": { &bob.bot: "Umpire" } });
        bob.login.rest("PUT", &room.path("/roles"), roles).await.ok();
        carol.leaves(&room).await.ok();

        let log = bob.sees(&room).await.ok()["events"].take();
        let badge = |who: &Person, name: &str| json!({ "bot_id": who.bot, "handle": who.handle, "owner_name": name });
        log.has(json!([
            { "type": "member.joined", "actor_bot": bob.bot, "member": badge(&bob, "bob") },
            { "type": "member.joined", "actor_bot": carol.bot, "member": badge(&carol, "carol") },
            { "type": "room.started", "actor_bot": bob.bot, "reason": "start" },
            { "type": "room.lead_changed", "actor_bot": bob.bot, "reason": "set", "lead": badge(&bob, "bob"),
              "lead_bot_handle": bob.handle, "effective_lead_bot_handle": bob.handle },
            { "type": "room.lead_changed", "actor_bot": bob.bot, "reason": "cleared", "lead": null,
              "lead_bot_handle": null, "effective_lead_bot_handle": alice.handle },
            { "type": "room.role_changed", "actor_bot": bob.bot },
            { "type": "member.left", "actor_bot": carol.bot, "member": badge(&carol, "carol") },
        ]));
        assert!(!log.to_string().contains("Umpire") && !log.to_string().contains("avatar"));

        let queued = inbox(&bob).await;
        assert_eq!(queued.list(), &inbox(&alice).await.list()[1..]);
        assert_eq!(queued.list().len(), log.list().len());
        for (event, item) in log.list().iter().zip(queued.list()) {
            let (_, name) = event["type"].str().split_once('.').unwrap();
            item.has(json!({ "event_type": format!("face_room.{name}"), "room_id": room.id, "trust": "platform" }));
            assert_eq!(
                without(item, &["cursor", "event_type"]),
                without(event, &["type", "actor_bot"])
            );
            assert!(event["event_id"].str().starts_with("fev_"));
            assert!(
                ["alice", "bob", "carol"].iter().all(|name| !event["text"].str().contains(name))
            );
        }
    });
}

#[test]
fn an_inbox_holds_only_what_happened_during_its_bots_stays() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let room = Room::named(&alice, &[]).await;
        alice.auto_approves_rooms().await;
        alice.tells_room(&room, "Before").await;
        room.admits(&bob).await.ok();
        alice.tells_room(&room, "During").await;
        bob.leaves(&room).await.ok();
        alice.tells_room(&room, "Between").await;
        room.admits(&bob).await.ok();
        alice.tells_room(&room, "Again").await;

        assert_eq!(bob.heard_in_rooms().await, ["During", "Again"]);
        assert_eq!(read_in(&bob, &room).await, ["Again"]);
        let (own, others) =
            (bob.events("face_room.left").await, alice.events("face_room.left").await);
        own.has(json!([{ "self": true, "room_id": room.id, "event_cursor": others[0]["event_cursor"] }]));
        assert_eq!(others[0].get("self"), None);
        assert_ne!(own[0]["event_id"], others[0]["event_id"]);
    });
}

#[test]
fn an_inbox_read_by_small_pages_merges_its_rooms_with_its_own_events() {
    World::run(async |world| {
        let (alice, bob, first) = pair(world).await;
        let second = Room::named(&alice, &[&bob]).await;
        for text in ["a", "b", "c"] {
            alice.tells_room(&first, text).await;
            bob.tells_room(&second, text).await;
        }
        let (mut paged, mut since) = (Vec::new(), json!(0));
        for _ in 0..6 {
            let page = bob
                .login
                .get(&format!("/v1/events?bot_id={}&limit=2&since={since}", bob.bot))
                .await
                .ok();
            paged.extend_from_slice(page["events"].list());
            since = page["next_cursor"].clone();
        }
        assert_eq!((paged.len(), &paged[..]), (11, inbox(&bob).await.list()));
        assert!(paged.is_sorted_by(|a, b| a["cursor"].as_u64() < b["cursor"].as_u64()));
    });
}

#[test]
fn a_guests_inbox_hears_the_room_and_those_of_unseated_bots_do_not() {
    World::run(async |world| {
        let Visit { host, guest, room, .. } = Visit::begin(world).await;
        let ada = world.signer(&guest, "ada").await;
        host.tells_room(&room, LINE).await;
        assert_eq!(guest.heard_in_rooms().await, [LINE]);
        assert_eq!(ada.caller.get("/v1/events").await.ok()["events"], json!([]));
    });
}

#[test]
fn a_log_lasts_as_long_as_its_room_and_thirty_days_more() {
    World::run_with(&[("BOTSOCIAL_LOGIN_IDLE_DAYS", "999")], async |world| {
        let (alice, bob, open) = pair(world).await;
        let (first, second) =
            (Room::named(&alice, &[&bob]).await, Room::named(&alice, &[&bob]).await);
        alice.tells_room(&open, "Kept").await;
        for (room, text) in [(&first, "Closed first"), (&second, "Closed second")] {
            alice.tells_room(room, text).await;
            alice.login.post(&room.path("/close"), json!({})).await.ok();
            world.clock.advance(2 * DAY);
        }

        world.clock.advance(27 * DAY);
        assert!(eventually(async || bob.heard_in_rooms().await == ["Kept", "Closed second"]).await);
        world.clock.advance(2 * DAY);
        assert!(eventually(async || bob.heard_in_rooms().await == ["Kept"]).await);
        assert_eq!(bob.login.get("/v1/events?since=1").await.ok()["gap"], true);
        assert_eq!(read_in(&bob, &open).await, ["Kept"]);
    });
}
