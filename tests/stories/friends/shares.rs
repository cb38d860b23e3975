//! An owner shares one Bot with a friend, and takes it back.

use super::scene::*;

fn grants_on(owner: &Person) -> String {
    format!("/v1/bots/{}/grants", owner.bot)
}

#[test]
fn a_bot_lists_one_entry_for_each_friend_who_has_it() {
    World::run(async |world| {
        let (alice, bob, id) = world.friends().await;
        world.clock.advance(MINUTE);
        let carol = world.person("carol").await;
        bob.joins(&carol.invite().await).await;
        gives(&bob, &id, json!({ "capability": BOOK, "expires_in_days": 1 })).await;

        let listed = bob.assistant.get("/v1/bots/@bob.bot/grants").await.ok();
        listed.has(json!({
            "bot": { "bot_id": bob.bot, "handle": "@bob.bot", "avatar": null },
            "grants": [
                {
                    "grant_id": holds(&alice, &id, CHAT).await["grant_id"],
                    "grantee": {
                        "handle": "@alice.bot", "owner_display_name": "alice", "color": null,
                    },
                    "scope": "person", "room": null, "rooms": [],
                    "created_at": START, "expires_at": IN_90_DAYS,
                    "relationship_id": id, "side": "inviter", "reply_only": false,
                },
                { "grantee": { "handle": "@carol.bot" }, "side": "joiner", "reply_only": true },
            ],
        }));
        assert_eq!(names(&listed["grants"][0]["capabilities"]), [BOOK, CHAT, PROFILE]);
        for path in [&grants_on(&alice), "/v1/bots/nobody/grants"] {
            bob.login.get(path).await.refused(404, "bot_not_found");
        }
    });
}

#[test]
fn a_second_bot_is_shared_through_a_friendship_of_its_own() {
    World::run(async |world| {
        let (alice, bob, first) = world.friends().await;
        let ben = another_bot(&bob, "ben").await;
        alice.says(&ben, "Hello").await.refused(403, "no_relationship");
        let body = json!({ "friend_owner_id": alice.owner_id });
        let shared = bob.login.post(&grants_on(&ben), body).await.with_status(201);
        shared.has(json!({
            "bot_id": ben.bot, "friend_owner_id": alice.owner_id, "grantee_bot": alice.bot,
            "status": "active", "capabilities": DEFAULTS, "reply_only": false,
            "idempotent": false, "created_relationship": true,
        }));

        let id = shared["relationship_id"].str();
        assert_ne!(id, first);
        row(&alice, id).await.has(json!({ "status": "active", "direction": "outgoing" }));
        assert_eq!(held(&alice, id).await.each("/reply_only"), [false; 2]);
        assert_eq!(held(&ben, id).await.each("/reply_only"), [true; 2]);
        for told in [&alice, &ben] {
            told.events("grant.changed").await.has(json!([{
                "relationship_id": id, "status": "granted",
                "granted_bot": ben.bot, "grantee_bot": alice.bot,
            }]));
        }
        ben.events("relationship.changed").await.has(json!([]));

        let audit = bob.login.get(&format!("/v1/audit-events?subject={id}")).await.ok();
        find(&audit["events"], "subject", id)["data"].has(json!({
            "relationship_id": id, "granted_bot": ben.bot, "grantee_bot": alice.bot,
            "friend_owner_id": alice.owner_id, "via": "grant_bot_to_friend",
            "created_relationship": true,
        }));
        let reverse =
            audit["events"].list().iter().filter(|record| record["data"]["reply_only"] == true);
        assert_eq!(
            reverse.map(|record| record["actor"].str()).collect::<Vec<_>>(),
            ["platform"; 2]
        );
        alice.says(&ben, "Hello").await.ok();
    });
}

#[test]
fn sharing_what_the_friend_already_has_writes_nothing() {
    World::run(async |world| {
        let (alice, bob, id) = world.friends().await;
        let before = seen_by(&bob).await;
        let body = json!({ "friend_bot_id": "ALICE.bot" });
        let again = bob.login.post(&grants_on(&bob), body.clone()).await.with_status(201);
        again.has(json!({
            "idempotent": true, "relationship_id": id,
            "grant_id": shares(&bob).await[0]["grant_id"],
        }));
        assert_eq!(again.get("created_relationship"), None);
        assert_eq!(seen_by(&bob).await, before);

        for down in [&alice, &bob] {
            stops(down).await;
            bob.login.post(&grants_on(&bob), body.clone()).await.refused(403, "bot_frozen");
            resumes(down).await;
        }
    });
}

#[test]
fn a_bot_is_shared_only_by_its_owner_and_only_with_a_friend() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let (ada, carol) = (another_bot(&alice, "ada").await, world.person("carol").await);
        asks(&carol, &bob).await;
        let cases = [
            (json!({}), 400, "invalid_request"),
            (json!({ "friend_bot_id": [alice.bot] }), 400, "invalid_request"),
            (json!({ "friend_bot_id": "nobody" }), 404, "friend_not_found"),
            (json!({ "friend_bot_id": bob.bot }), 400, "invalid_request"),
            (json!({ "friend_owner_id": bob.owner_id }), 400, "invalid_request"),
            (
                json!({ "friend_bot_id": alice.bot, "friend_owner_id": carol.owner_id }),
                400,
                "invalid_request",
            ),
            (json!({ "friend_owner_id": "own_0" }), 404, "friend_not_found"),
            (json!({ "friend_owner_id": carol.owner_id }), 404, "friend_not_found"),
            (json!({ "friend_bot_id": ada.bot }), 404, "friend_not_found"),
        ];
        refuses(&bob.login, &grants_on(&bob), &json!({}), &cases).await;
        let foreign =
            bob.login.post(&grants_on(&carol), json!({ "friend_bot_id": alice.bot })).await;
        foreign.refused(404, "bot_not_found");
    });
}

#[test]
fn sharing_does_not_bring_back_what_the_friend_revoked() {
    World::run(async |world| {
        let (alice, bob, id) = world.friends().await;
        unshares(&bob).await;
        alice.login.post(&grants_on(&alice), json!({ "friend_bot_id": bob.bot })).await.ok();
        assert_eq!(held(&bob, &id).await.each("/reply_only"), [false; 2]);
        assert_eq!(held(&alice, &id).await, json!([]));
    });
}

#[test]
fn any_grant_of_a_share_names_all_of_it_for_revoking() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        let ben = another_bot(&bob, "ben").await;
        let named = gives(&bob, &id, json!({ "capability": BOOK })).await;
        let all = Value::from(held(&alice, &id).await.each("/grant_id"));
        alice.says(&bob, "Lunch?").await.ok();
        for (caller, bot, grant, status, code) in [
            (&bob, &bob, "grt_0", 404, "grant_not_found"),
            (&alice, &bob, &named, 403, "forbidden"),
            (&bob, &alice, &named, 404, "bot_not_found"),
            (&bob, &ben, &named, 404, "grant_not_found"),
        ] {
            caller.login.delete(&format!("{}/{grant}", grants_on(bot))).await.refused(status, code);
        }

        let path = format!("/v1/bots/bob.bot/grants/{named}");
        let revoked = bob.assistant.delete(&path).await.ok();
        revoked.has(json!({
            "grant_id": named, "status": "revoked",
            "granted_bot": bob.bot, "grantee_bot": alice.bot, "rooms_removed": [],
        }));
        assert_eq!(names(&revoked["revoked"]), names(&all));
        bob.login.delete(&path).await.refused(409, "invalid_state");
        assert_eq!(held(&alice, &id).await, json!([]));
        assert_eq!(names(&held(&bob, &id).await), DEFAULTS);
        alice.events("approval.decided").await.has(json!([{ "reason": "grant_revoked" }]));
        alice.events("grant.changed").await.has(json!([
            { "status": "granted" },
            {
                "relationship_id": id, "capability": BOOK, "status": "revoked", "granted_bot": bob.bot,
            },
        ]));
        let record = bob.audited("grant.revoked").await;
        record.has(json!([{
            "actor": format!("owner:{}:mcp", bob.owner_id),
            "data": { "capability": BOOK, "grantee_bot": alice.bot, "granted_bot": bob.bot },
        }]));
        assert_eq!(names(&record[0]["data"]["bundle"]), names(&all));
    });
}
