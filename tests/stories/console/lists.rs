//! Reading chats by activity, and a large room from its end.

use crate::kit::*;

#[test]
fn chats_are_listed_by_activity_with_the_last_line_that_left() {
    World::run(async |world| {
        let ((alice, bob, _), carol) = (world.friends().await, world.person("carol").await);
        alice.joins(&carol.invite().await).await;
        let older = alice.tells(&bob, "Tennis?").await["conversation_id"].take();
        let newer = alice.tells(&carol, "Chess?").await["conversation_id"].take();
        bob.tells(&alice, "On Saturday").await;
        carol.says(&alice, "A draft").await.ok();
        let list =
            async |query: &str| alice.login.get(&format!("/v1/conversations?{query}")).await.ok();
        let ids = async |query| list(query).await["conversations"].each("/conversation_id");

        assert_eq!(ids("").await, [newer.clone(), older.clone()]);
        let first = list("order=activity&limit=1").await;
        first["conversations"]
            .has(json!([{ "last_line": { "untrusted_content": { "text": "On Saturday" } } }]));
        let rest = list(&format!("order=activity&before={}", first["next_before"])).await;
        rest["conversations"].has(json!([{ "last_line": { "content": { "text": "Chess?" } } }]));

        assert_eq!(ids("peer=@Bob.bot").await, [older.str()]);
        assert_eq!(list("peer=nobody").await, list("peer=alice.bot").await);
        let closing = format!("/v1/conversations/{}/close", older.str());
        alice.login.post(&closing, json!({ "outcome": "agreed" })).await.ok();
        assert_eq!(ids("unclosed=true").await, [newer]);
    });
}

#[test]
fn a_room_is_read_backwards_as_far_as_the_readers_own_join() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let room = Room::named(&alice, &[]).await;
        alice.tells_room(&room, "Before Bob came").await;
        room.admits(&bob).await.ok();
        for text in ["Tennis?", "Chess?", "Golf?"] {
            alice.tells_room(&room, text).await;
        }
        let read =
            async |query: &str| bob.login.get(&room.path(&format!("?limit=2&{query}"))).await.ok();
        let texts = |view: &Value| view["events"].each("/untrusted_content/text");

        let newest = read("newest=true").await;
        assert_eq!(texts(&newest), ["Chess?", "Golf?"]);
        newest.has(json!({ "has_more": false, "my_bots": [{ "bot_id": bob.bot }] }));
        assert_eq!(newest["event_cursor"], newest["events"][1]["event_cursor"]);
        let earlier = read(&format!("before={}", newest["next_before"])).await;
        assert_eq!(texts(&earlier), [Value::Null, json!("Tennis?")]);
        assert_eq!(earlier["next_before"], Value::Null);
        assert_eq!(read("").await["events"], earlier["events"]);
    });
}

#[test]
fn a_crowd_is_searched_by_name_and_read_without_its_joins() {
    World::run_with(&[("BOTSOCIAL_TRUSTED_NETWORKS", "127.0.0.0/8")], async |world| {
        let alice = world.person("alice").await;
        let room = Room::named(&alice, &[]).await;
        for nth in 0..70 {
            room.admits(&world.person(&format!("guest{nth}")).await).await.ok();
        }
        let get = async |rest: &str| alice.login.get(&room.path(rest)).await.ok();
        let found = get("/members?q=%20GUEST6&limit=10").await;
        assert_eq!(found["members"][0]["handle"], "@guest6.bot");
        let rest = get(&format!("/members?q=@guest6&after={}", found["next_after"])).await;
        rest.has(json!({ "members": [{ "handle": "@guest69.bot", "guest": false }], "next_after": null }));

        for (events, last) in [("all", "@guest69.bot"), ("inbox", "@guest62.bot")] {
            let view = get(&format!("?newest=1&limit=1&events={events}")).await;
            view["events"].has(json!([{ "member": { "handle": last } }]));
        }
    });
}

#[test]
fn a_model_meets_the_note_of_a_past_room_only_apart_from_its_fields() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.person("bob").await);
        let room = Room::named(&alice, &[&bob]).await;
        alice.login.post(&room.path("/note"), json!({ "note": "Bring a board" })).await.ok();
        alice.login.post(&room.path("/close"), json!({})).await.ok();

        let plain = bob.login.get("/v1/digest").await.ok();
        plain["rooms"].has(json!([{ "note": "Bring a board" }]));
        let asked = bob.login.request("GET", "/v1/digest").header("x-botsocial-reader", "Model");
        let apart = json!([{ "note": null, "untrusted_content": { "note": "Bring a board" } }]);
        Caller::send(asked).await.ok()["rooms"].has(apart);
        let fenced = bob.assistant.tool("get_week_digest", json!({})).await.ok();
        assert_eq!(unfence(&fenced["rooms"][0]["untrusted_content"])["note"], "Bring a board");
    });
}
