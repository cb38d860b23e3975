//! What each owner says that their Bots do in a room.

use super::scene::*;

#[test]
fn a_role_is_cleaned_cut_and_cleared() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::by_code(CODE, &[&alice, &bob]).await;
        let cases = [
            (json!(" keeps \n @the\u{7} score "), json!("keeps the score")),
            (json!(" @ "), Value::Null),
            (json!("x".repeat(81)), json!("x".repeat(80))),
            (Value::Null, Value::Null),
        ];
        for (given, kept) in cases {
            casts(&bob.login, &room, &json!({ "@BOB.bot": given })).ok().await;
            assert_eq!(alice.sees(&room).await.ok()["members"].each("/role"), [Value::Null, kept]);
        }
    });
}

#[test]
fn one_event_tells_of_a_change_and_every_call_is_audited() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let (ada, amy) = (another_bot(&alice, "ada").await, another_bot(&alice, "amy").await);
        let room = Room::by_code(CODE, &[&alice, &ada, &amy]).await;
        let roles = json!({ "ada": null, "alice.bot": "umpire", "amy": "scribe" });
        let view = casts(&alice.login, &room, &roles).ok().await;
        let events = logged(&view, "room.role_changed");
        events.has(json!([{ "actor_bot": alice.bot }]));
        assert!(!events.to_string().contains("umpire"));

        assert_eq!(casts(&alice.login, &room, &roles).ok().await, view);
        let record = json!({ "data": { "bots": [
            { "bot": ada.bot, "role": null },
            { "bot": alice.bot, "role": "umpire" },
            { "bot": amy.bot, "role": "scribe" },
        ] } });
        alice.audited("face_room.role_changed").await.has(json!([record, record]));
    });
}

#[test]
fn a_seat_named_twice_takes_the_last_value() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let room = Room::by_code(CODE, &[&alice]).await;
        for (first, last) in [(&alice.handle, &alice.bot), (&alice.bot, &alice.handle)] {
            let body = format!(r#"{{"roles":{{"{first}":"umpire","{last}":"scribe"}}}}"#);
            let put = alice.login.request("PUT", &room.path("/roles"));
            let view = put.header("content-type", "application/json").body(body).ok().await;
            assert_eq!(view["members"][0]["role"], "scribe", "{first} before {last}");
            assert_eq!(logged(&view, "room.role_changed").list().len(), 1);
        }
    });
}

#[test]
fn one_bad_entry_refuses_all_the_roles() {
    run_limited(&[("MAX_MEMBERS", 3)], async |world| {
        let [alice, bob] = people(world).await;
        let amy = another_bot(&alice, "amy").await;
        another_bot(&alice, "away").await;
        let room = Room::by_code(CODE, &[&alice, &amy, &bob]).await;
        stops(&amy).await;
        let before = alice.sees(&room).await.ok();
        let cases = [
            (Value::Null, 400, "invalid_request"),
            (json!(["umpire"]), 400, "invalid_request"),
            (json!({}), 400, "invalid_request"),
            (json!({ "a": "x", "b": "x", "c": "x", "d": "x" }), 400, "invalid_request"),
            (json!({ "alice.bot": "umpire", "bob.bot": 7 }), 404, "bot_not_found"),
            (json!({ "alice.bot": "umpire", "away": "scribe" }), 404, "bot_not_found"),
            (json!({ "@amy": "scribe", "alice.bot": 7 }), 400, "invalid_request"),
            (json!({ "alice.bot": "umpire", "amy": "scribe" }), 403, "bot_frozen"),
        ];
        for (roles, status, code) in cases {
            casts(&alice.login, &room, &roles).refused(status, code).await;
        }
        assert_eq!(alice.sees(&room).await.ok(), before);
    });
}
