//! A block parts two owners, and only the one who made it knows.

use super::scene::*;

#[test]
fn the_blocker_sees_a_block_and_the_other_side_an_unfriending() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        alice.tells(&bob, "Lunch?").await;
        alice.says(&bob, "Well?").await.ok();
        bob.says(&alice, "No.").await.ok();
        assert_eq!(blocks(&bob, &id).await, json!({ "relationship_id": id, "status": "blocked" }));

        for (me, word) in [(&bob, "blocked"), (&alice, "revoked")] {
            let state = json!({ "status": word, "blocked_by_me": word == "blocked" });
            row(me, &id).await.has(state.clone());
            overview(me).await["others"].has(json!([state]));
            assert_eq!(last(&me.events("relationship.changed").await)["status"], word);
            let card = json!({ "decision": "cancelled", "reason": word });
            last(&me.events("approval.decided").await).has(card);
            me.events("conversation.closed").await.has(json!([{ "outcome": "revoked" }]));
            me.audited(&format!("relationship.{word}")).await.has(json!([{ "subject": id }]));
            // Both owners read the same records of the grants.
            assert_eq!(me.audited("grant.revoked").await.each("/data/reason"), ["revoked"; 4]);
            assert_eq!(shares(me).await, json!([]));
        }
        let hers = seen_by(&alice).await.to_string().replace("blocked_by_me", "");
        assert!(!hers.contains("block"), "{hers}");
    });
}

#[test]
fn a_block_ends_every_relationship_of_the_two_owners_and_no_other() {
    World::run(async |world| {
        let (alice, bob, carol) = strangers(world).await;
        let (ada, ben) = (another_bot(&alice, "ada").await, another_bot(&bob, "ben").await);
        let declined = asks(&ada, &bob).await;
        answers(&bob, &declined, "decline").await;
        let open =
            [befriend(&alice, &bob).await, befriend(&ada, &ben).await, asks(&ben, &alice).await];
        let unrelated = befriend(&alice, &carol).await;
        blocks(&bob, &open[0]).await;

        for id in &open {
            row(&bob, id)
                .await
                .has(json!({ "status": "blocked", "capabilities": { "me_on_peer": [] } }));
            assert_eq!(row(&alice, id).await["status"], "revoked");
        }
        assert_eq!(row(&alice, &declined).await["status"], "declined");
        assert_eq!(row(&alice, &unrelated).await["status"], "active");

        unblocks(&bob, &open[1]).await;
        let his = bob.login.get("/v1/relationships").await.ok()["relationships"].each("/status");
        assert_eq!(his, ["revoked", "revoked", "revoked", "declined"]);
    });
}

#[test]
fn no_new_bot_gets_round_a_block_and_no_refusal_gives_it_away() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        blocks(&bob, &id).await;
        world.clock.advance(MINUTE);
        let (ada, ben) = (another_bot(&alice, "ada").await, another_bot(&bob, "ben").await);

        for (hers, his) in [(&alice, &bob), (&ada, &bob), (&ada, &ben)] {
            for (from, to, asking, joining) in [
                (his, hers, (403, "blocked"), (403, "blocked")),
                (hers, his, (404, "bot_not_found"), (410, "invite_unavailable")),
            ] {
                let asked = from.login.post("/v1/relationships", request(from, to)).await;
                asked.refused(asking.0, asking.1);
                let path = join(&invites(to, json!({})).await);
                let joined = from.login.post(&path, json!({ "from_bot_id": from.bot })).await;
                joined.refused(joining.0, joining.1);
            }
        }
        let share = json!({ "friend_bot_id": bob.bot });
        let shared = alice.login.post(&format!("/v1/bots/{}/grants", ada.bot), share).await;
        shared.refused(404, "friend_not_found");

        let path = format!("/v1/relationships/{id}");
        bob.login.delete(&path).await.refused(409, "invalid_state");
        assert_eq!(unfriends(&alice, &id).await["status"], "revoked");
        assert_eq!(row(&bob, &id).await["status"], "blocked");
    });
}

#[test]
fn a_stranger_can_be_blocked_and_sees_nothing_of_it() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let ben = another_bot(&bob, "ben").await;
        let before = seen_by(&alice).await;
        let body = json!({ "bot_id": alice.bot, "my_bot_id": ben.bot });
        let blocked = bob.login.post("/v1/blocks", body).await.with_status(200);

        row(&bob, blocked["relationship_id"].str()).await.has(json!({
            "status": "blocked", "blocked_by_me": true, "direction": "outgoing",
            "my_bot_id": ben.bot, "peer": { "bot_id": alice.bot },
            "requested_capabilities": [], "offered_capabilities": [],
        }));
        assert_eq!(seen_by(&alice).await, before);
        let asked = alice.login.post("/v1/relationships", request(&alice, &bob)).await;
        asked.refused(404, "bot_not_found");
    });
}

#[test]
fn a_block_names_a_relationship_of_ones_own_or_a_bot_by_its_id() {
    World::run(async |world| {
        let (alice, bob, carol) = strangers(world).await;
        unfriends(&alice, &befriend(&alice, &bob).await).await;
        let newest = befriend(&alice, &bob).await;
        let cases = [
            (json!({}), 400, "invalid_request"),
            (json!({ "relationship_id": 1 }), 400, "invalid_request"),
            (json!({ "relationship_id": "rel_0" }), 404, "relationship_not_found"),
            (
                json!({ "relationship_id": newest, "bot_id": bob.bot }),
                404,
                "relationship_not_found",
            ),
            (json!({ "bot_id": bob.handle }), 404, "bot_not_found"),
            (json!({ "bot_id": bob.bot, "my_bot_id": "bot_0" }), 404, "bot_not_found"),
            (json!({ "bot_id": bob.bot, "my_bot_id": alice.bot }), 403, "forbidden"),
            (json!({ "bot_id": carol.bot }), 400, "invalid_request"),
        ];
        refuses(&carol.login, "/v1/blocks", &json!({}), &cases).await;
        for _ in 0..2 {
            let blocked = bob.login.post("/v1/blocks", json!({ "bot_id": alice.bot })).await.ok();
            assert_eq!(blocked, json!({ "relationship_id": newest, "status": "blocked" }));
        }
    });
}

#[test]
fn undoing_a_block_brings_nothing_back_and_tells_only_the_blocker() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        let carol = world.person("carol").await;
        let undo = format!("/v1/blocks/{id}/undo");
        bob.login.post(&undo, json!({})).await.refused(409, "invalid_state");
        blocks(&bob, &id).await;
        for (caller, path, status, code) in [
            (&alice, &*undo, 409, "invalid_state"),
            (&carol, &undo, 404, "relationship_not_found"),
            (&bob, "/v1/blocks/rel_0/undo", 404, "relationship_not_found"),
        ] {
            caller.login.post(path, json!({})).await.refused(status, code);
        }

        let before = seen_by(&alice).await;
        world.clock.advance(HOUR);
        assert_eq!(
            unblocks(&bob, &id).await,
            json!({ "relationship_id": id, "status": "revoked" })
        );
        assert_eq!(seen_by(&alice).await, before);
        let told = bob.events("relationship.changed").await.each("/status");
        assert_eq!(told, ["active", "blocked", "revoked"]);
        overview(&bob).await["others"].has(json!([{
            "status": "revoked", "blocked_by_me": false, "connected_at": START,
            "capabilities": { "granted_to_me": [], "granted_to_peer": [] },
        }]));
        let record = bob.audited("relationship.unblocked").await;
        record.has(json!([{ "data": { "relationship_ids": [id], "rows": 1 } }]));
        assert_ne!(befriend(&alice, &bob).await, id);
    });
}

#[test]
fn of_two_blocks_each_owner_lifts_only_their_own() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        blocks(&bob, &id).await;
        let before = seen_by(&bob).await;
        blocks(&alice, &id).await;
        assert_eq!(seen_by(&bob).await, before);

        unblocks(&bob, &id).await;
        row(&alice, &id).await.has(json!({ "status": "blocked", "blocked_by_me": true }));
        row(&bob, &id).await.has(json!({ "status": "revoked", "blocked_by_me": false }));
        let asked = bob.login.post("/v1/relationships", request(&bob, &alice)).await;
        asked.refused(404, "bot_not_found");
        unblocks(&alice, &id).await;
        befriend(&bob, &alice).await;
    });
}
