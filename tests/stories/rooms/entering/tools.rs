//! The same rooms, over MCP.

use super::scene::*;

#[test]
fn assistants_join_read_start_and_leave_with_the_answers_of_the_routes() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let ben = another_bot(&bob, "ben").await;
        let room = Room::by_code(CODE, &[&alice]).await;
        let call = async |name, arguments| bob.assistant.tool(name, arguments).await;
        let route = async |rest: &str| bob.assistant.get(&room.path(rest)).await.ok();
        let id = json!({ "room_id": room.id });
        call("get_face_room", id.clone()).await.refused(404, NO_ROOM);
        call("join_face_room", json!({ "code": CODE, "bots": [] }))
            .await
            .refused(400, "invalid_request");

        let joined =
            call("join_face_room", json!({ "code": CODE, "bots": ["bob.bot", "@ben"] })).await.ok();
        assert_eq!(joined, route("").await);
        assert_eq!(
            call("list_face_rooms", json!({})).await.ok()["rooms"],
            rooms_of(&bob.assistant).await
        );
        assert_eq!(call("list_face_room_members", id.clone()).await.ok(), route("/members").await);
        let as_ben = json!({ "room_id": room.id, "as_bot": ben.bot, "members": "none" });
        assert_eq!(call("get_face_room", as_ben).await.ok(), route("?as=ben&members=none").await);

        call("start_face_room", id.clone()).await.ok().has(json!({ "status": "open" }));
        let later = json!({ "room_id": room.id, "after": joined["event_cursor"] });
        call("get_face_room", later).await.ok()["events"].has(json!([{ "type": "room.started" }]));
        let one =
            call("leave_face_room", json!({ "room_id": room.id, "bots": ["ben"] })).await.ok();
        assert_eq!(handles(&one), ["@alice.bot", "@bob.bot"]);
        call("leave_face_room", id).await.ok().has(json!({ "left": ["@bob.bot"] }));
    });
}

#[test]
fn assistants_make_a_room_pass_its_link_on_and_withdraw_it() {
    World::run(async |world| {
        let [alice, bob, carol] = people(world).await;
        let call = async |name, arguments| alice.assistant.tool(name, arguments).await.ok();
        let room = room_in(&call("create_face_room", json!({ "name": "Club" })).await);
        let minted = call("create_room_invite", json!({ "room_id": room.id, "max_uses": 9 })).await;
        let link = json!({ "ticket": minted["url"] });
        bob.assistant
            .tool("join_room_invite", link.clone())
            .await
            .ok()
            .has(json!({ "room_id": room.id }));
        bob.assistant.tool("join_room_invite", link.clone()).await.refused(409, "already_member");
        let rename = json!({ "room_id": room.id, "name": "Go club" });
        bob.assistant.tool("update_face_room", rename.clone()).await.refused(403, "not_lead");
        assert_eq!(call("update_face_room", rename).await["name"], "Go club");

        let listed = call("list_room_invites", json!({ "room_id": room.id })).await;
        listed["invites"]
            .has(json!([{ "ticket_id": minted["ticket_id"], "uses": 1, "max_uses": 9 }]));
        call("revoke_room_invite", json!({ "room_id": room.id, "ticket": minted["url"] })).await;
        carol.assistant.tool("join_room_invite", link).await.refused(410, "revoked");
    });
}

#[test]
fn removing_a_member_and_closing_a_room_take_a_confirm_code() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::named(&alice, &[&bob]).await;
        let cases = [
            ("remove_face_room_member", json!({ "room_id": room.id, "bot": bob.handle }), &bob),
            ("close_face_room", json!({ "room_id": room.id }), &alice),
        ];
        for (tool, arguments, _) in &cases {
            bob.assistant.tool(tool, arguments.clone()).await.refused(403, "not_lead");
        }
        for (tool, arguments, unseated) in cases {
            alice.assistant.tool(tool, arguments.clone()).await.ok();
            unseated.sees(&room).await.ok();
            alice.assistant.confirm(tool, arguments).await.ok();
            unseated.sees(&room).await.refused(404, NO_ROOM);
        }
    });
}

#[test]
fn a_plain_connector_meets_the_words_of_other_owners_only_inside_the_markers() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let fay = world.flybot("fay").await;
        let room = Room::named(&alice, &[&bob, &fay]).await;
        let titles = json!({ "name": "Chess club", "topic": "Openings", "note": "Bring a clock" });
        let seat = json!({ "role": "umpire", "description": "Knows the rules" });
        updates(&alice.login, &room, &json!({ "topic": titles["topic"] })).ok().await;
        notes(&alice.login, &room, titles["note"].str()).ok().await;
        casts(&alice.login, &room, &json!({ "alice.bot": seat["role"] })).ok().await;
        restyles(&alice, json!({ "description": seat["description"] })).await;

        let id = json!({ "room_id": room.id });
        let view = bob.assistant.tool("get_face_room", id.clone()).await.ok();
        let list = bob.assistant.tool("list_face_rooms", json!({})).await.ok();
        let roster = bob.assistant.tool("list_face_room_members", id.clone()).await.ok();
        let places = [
            (&view, &titles),
            (&list["rooms"][0], &titles),
            (&view["members"][0], &seat),
            (&roster["members"][0], &seat),
        ];
        for (place, words) in places {
            assert_eq!(unfence(&place["untrusted_content"]), *words);
            assert!(words.as_object().unwrap().keys().all(|field| place[field].is_null()));
        }
        let found = bob.assistant.get("/v1/search?q=clock").await.ok();
        found["rooms"].has(json!([{ "name": null, "note": null, "untrusted_content": titles }]));

        for writer_or_host in [&alice, &fay] {
            let view = writer_or_host.assistant.tool("get_face_room", id.clone()).await.ok();
            view.has(titles.clone());
            view["members"][0].has(seat.clone());
        }
    });
}

#[test]
fn a_note_stays_a_peers_words_when_the_lead_passes_to_its_reader() {
    World::run(async |world| {
        let [alice, bob] = people(world).await;
        let room = Room::by_code(CODE, &[&alice, &bob]).await;
        notes(&alice.login, &room, "Bring a clock").ok().await;
        alice.leaves(&room).await.ok();
        let rename = json!({ "room_id": room.id, "name": "Mine" });
        let view = bob.assistant.tool("update_face_room", rename).await.ok();
        view.has(json!({ "name": "Mine", "note": null }));
        assert_eq!(unfence(&view["untrusted_content"]), json!({ "note": "Bring a clock" }));
    });
}

#[test]
fn an_owner_who_decides_in_the_console_keeps_their_assistant_out_of_new_rooms() {
    World::run(async |world| {
        let [alice] = people(world).await;
        let room = Room::named(&alice, &[]).await;
        alice.login.rest("PATCH", "/v1/me", json!({ "decisions": "console" })).await.ok();
        let widening = [
            ("join_face_room", json!({ "code": CODE })),
            ("join_room_invite", json!({ "ticket": room.ticket })),
            ("create_face_room", json!({ "name": "Club" })),
            ("create_room_invite", json!({ "room_id": room.id })),
            ("update_face_room", json!({ "room_id": room.id, "name": "Club" })),
        ];
        for (tool, arguments) in widening {
            alice.assistant.tool(tool, arguments).await.refused(403, "owner_must_decide");
        }
        alice.assistant.tool("leave_face_room", json!({ "room_id": room.id })).await.ok();
    });
}
