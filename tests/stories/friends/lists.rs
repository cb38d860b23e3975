//! What each side reads of its relationships.

use super::scene::*;

#[test]
fn each_side_reads_a_relationship_from_its_own_end() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let terms = json!({
            "message": "Hi", "requested_capabilities": [FREEBUSY], "offered_capabilities": [BOOK],
        });
        let asked = alice.login.post("/v1/relationships", with(request(&alice, &bob), &terms));
        let id = asked.await.ok()["relationship_id"].take();
        answers(&bob, id.str(), "accept").await;

        for (me, peer, direction, side) in
            [(&alice, &bob, "outgoing", "joiner"), (&bob, &alice, "incoming", "inviter")]
        {
            let common = json!({
                "relationship_id": id, "status": "active", "direction": direction, "side": side,
                "peer": { "bot_id": peer.bot, "handle": peer.handle, "description": null },
                "expires_at": null, "blocked_by_me": false,
                "settings": { "auto_approve_chat": false },
            });
            let common = with(common, &terms);
            let own = json!({ "my_bot_id": me.bot, "created_at": START });
            row(me, id.str()).await.has(with(common.clone(), &own));
            let own = json!({
                "connected_at": START, "requested_at": START, "last_activity_at": START,
                "conversation_count": 0, "last_conversation": null,
            });
            overview(me).await["friends"].has(json!([with(common, &own)]));
        }
        let hers = row(&alice, id.str()).await["capabilities"].take();
        assert_eq!(names(&hers["me_on_peer"]), DEFAULTS);
        assert_eq!(names(&hers["peer_on_me"]), [BOOK, CHAT, PROFILE]);
        let his = overview(&bob).await["friends"][0]["capabilities"].take();
        assert_eq!(names(&his["granted_to_peer"]), DEFAULTS);
        assert_eq!(names(&his["granted_to_me"]), [BOOK, CHAT, PROFILE]);
    });
}

#[test]
fn the_list_goes_by_creation_and_the_overview_by_status_and_last_change() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let (mut people, mut ids) = (Vec::new(), Vec::new());
        for name in ["early", "late", "waiting", "unwilling"] {
            let person = world.person(name).await;
            ids.push(asks(&alice, &person).await);
            people.push(person);
            world.clock.advance(MINUTE);
        }
        ids.push(asks(&world.person("eager").await, &alice).await);
        for (number, decision) in [(1, "accept"), (0, "accept"), (3, "decline")] {
            world.clock.advance(MINUTE);
            answers(&people[number], &ids[number], decision).await;
        }

        let all = alice.login.get("/v1/relationships").await.ok();
        ids.reverse();
        assert_eq!(all["relationships"].each("/relationship_id"), ids);
        let friends = alice.login.get("/v1/friends").await.ok();
        assert_eq!(friends["friends"].each("/peer/handle"), ["@late.bot", "@early.bot"]);
        overview(&alice).await.has(json!({
            "friends": [
                { "peer": { "handle": "@early.bot" }, "connected_at": "2027-01-05T09:36:00.000Z" },
                { "peer": { "handle": "@late.bot" }, "requested_at": "2027-01-05T09:31:00.000Z" },
            ],
            "pending_outgoing": [{ "peer": { "handle": "@waiting.bot" }, "connected_at": null }],
            "pending_incoming": [{ "peer": { "handle": "@eager.bot" } }],
            "others": [{ "status": "declined", "connected_at": null }],
        }));
    });
}

#[test]
fn an_owner_reads_for_all_their_bots_and_a_bot_for_itself() {
    World::run(async |world| {
        let (alice, bob, first) = world.friends().await;
        let ada = world.signer(&alice, "ada").await;
        let second = ada.befriends(&alice, &bob).await;
        stops(&alice).await;

        for list in ["relationships", "friends"] {
            let path = format!("/v1/{list}");
            let hers = alice.login.get(&path).await.ok();
            assert_eq!(hers[list].each("/relationship_id"), [&*second, &first]);
            assert_eq!(ada.caller.get(&path).await.ok()[list].each("/relationship_id"), [&*second]);
        }
        alice.login.get("/v1/friends-overview").await.ok().has(json!({
            "bots": [{ "handle": "@alice.bot", "status": "frozen" }, { "handle": "@ada" }],
            "bot": { "bot_id": alice.bot, "owner_display_name": "alice", "avatar": null },
            "friends": [{ "relationship_id": first }],
        }));
        let of_ada =
            json!({ "bot": { "bot_id": ada.id }, "friends": [{ "relationship_id": second }] });
        alice.login.get("/v1/friends-overview?bot_id=@ada").await.ok().has(of_ada.clone());
        ada.caller.get("/v1/friends-overview").await.ok().has(of_ada);
        for (reader, bot) in
            [(&ada.caller, &*alice.bot), (&alice.login, &bob.bot), (&alice.login, "nobody")]
        {
            let answer = reader.get(&format!("/v1/friends-overview?bot_id={bot}")).await;
            answer.refused(403, "forbidden");
        }
    });
}

#[test]
fn an_owner_without_a_bot_has_an_empty_overview_and_nothing_to_act_with() {
    World::run(async |world| {
        let bob = world.person("bob").await;
        let account = json!({ "username": "zoe", "password": PASSWORD });
        let zoe = world.anyone.post("/v1/owners", account).await.ok();
        let zoe = world.anyone.holding(&zoe["owner_token"]);
        zoe.get("/v1/friends-overview").await.ok().has(json!({
            "bots": [], "bot": null,
            "friends": [], "pending_incoming": [], "pending_outgoing": [], "others": [],
        }));
        for (path, body) in [
            ("/v1/invites", json!({})),
            (&join(&invites(&bob, json!({})).await), json!({})),
            ("/v1/blocks", json!({ "bot_id": bob.bot })),
        ] {
            zoe.post(path, body).await.refused(400, "invalid_request");
        }
    });
}

#[test]
fn a_look_is_shown_to_friends_and_to_nobody_before_or_after() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let look = json!({ "avatar": "otter", "color": "#336699" });
        let profile = format!("/v1/bots/{}/profile", bob.bot);
        bob.login.rest("PATCH", &profile, look.clone()).await.ok();
        let preview = world.anyone.get(&link(&invites(&bob, json!({})).await)).await.ok();
        assert!(!preview.to_string().contains("otter"));

        let id = asks(&alice, &bob).await;
        assert!(!seen_by(&alice).await.to_string().contains("otter"));
        answers(&bob, &id, "accept").await;
        row(&alice, &id).await["peer"].has(look.clone());
        overview(&alice).await["friends"][0]["peer"].has(look);
        unfriends(&bob, &id).await;
        assert!(!seen_by(&alice).await.to_string().contains("otter"));
    });
}

#[test]
fn the_overview_follows_the_latest_chat_to_its_deadline() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let older = alice.tells(&bob, "Lunch?").await["conversation_id"].take();
        world.clock.advance(MINUTE);
        let start = json!({ "friend": bob.handle, "text": "And tennis?" });
        let newer = alice.assistant.tool("start_conversation", start).await.ok();
        alice.decides(&newer, "approved").await.ok();
        world.clock.advance(MINUTE);
        let reply = json!({ "conversation_id": older, "text": "Noon suits me" });
        let reply = bob.assistant.tool("send_message", reply).await.ok();
        bob.decides(&reply, "approved").await.ok();

        let then = "2027-01-05T09:32:00.000Z";
        overview(&alice).await["friends"].has(json!([{
            "conversation_count": 2,
            "last_activity_at": then,
            "last_conversation": {
                "conversation_id": older, "status": "open", "outcome": null,
                "intent": "general_chat", "summary": "chat",
                "turn": { "count": 2, "max": null }, "updated_at": then,
            },
        }]));
        world.clock.advance(4 * DAY);
        let latest = overview(&alice).await["friends"][0]["last_conversation"].take();
        latest.has(json!({ "status": "closed", "outcome": "expired" }));
    });
}

#[test]
fn auto_approve_is_one_owners_secret_and_ends_with_the_friendship() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        let carol = world.person("carol").await;
        let path = format!("/v1/relationships/{id}/settings");
        let on = json!({ "auto_approve_chat": true });
        for (caller, path) in [(&carol, &*path), (&alice, "/v1/relationships/rel_0/settings")] {
            caller.login.rest("PUT", path, on.clone()).await.refused(404, "relationship_not_found");
        }
        for body in [json!({}), json!({ "auto_approve_chat": "true" })] {
            alice.login.rest("PUT", &path, body).await.refused(400, "invalid_request");
        }

        let before = seen_by(&bob).await;
        world.clock.advance(MINUTE);
        let set = alice.login.rest("PUT", &path, on.clone()).await.ok();
        assert_eq!(set, json!({ "relationship_id": id, "settings": on }));
        assert_eq!(row(&alice, &id).await["settings"], on);
        alice.audited("relationship.settings_updated").await.has(json!([{ "data": on }]));
        assert_eq!(seen_by(&bob).await, before);

        unfriends(&alice, &id).await;
        alice.auto_approves(&id).await;
        let renewed = befriend(&alice, &bob).await;
        assert_eq!(row(&alice, &renewed).await["settings"]["auto_approve_chat"], false);
    });
}
