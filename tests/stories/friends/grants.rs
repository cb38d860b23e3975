//! Giving and taking back one capability.

use super::scene::*;

#[test]
fn a_grant_has_the_scope_and_the_life_that_its_owner_chose() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        let usual = json!({ "window_days": 14, "hours": "09:00-18:00" });
        let narrow = json!({ "window_days": 3, "hours": "7:30-11:00" });
        for (capability, scope, days, stored, until) in [
            (FREEBUSY, json!(null), json!(null), &usual, IN_90_DAYS),
            (FREEBUSY, json!({}), json!("7"), &usual, IN_A_WEEK),
            (FREEBUSY, narrow.clone(), json!(0.5), &narrow, "2027-01-05T21:30:00.000Z"),
            (BOOK, json!({}), json!(3650), &json!({}), "2037-01-02T09:30:00.000Z"),
        ] {
            let terms =
                json!({ "capability": capability, "scope": scope, "expires_in_days": days });
            let given = bob.login.post(&format!("/v1/relationships/{id}/grants"), terms).await;
            let given = given.with_status(201);
            given.has(
                json!({ "capability": capability, "grantee_bot": alice.bot, "status": "active" }),
            );

            let grant = json!({ "capability": capability, "scope": stored, "expires_at": until });
            let own = json!({ "grant_id": given["grant_id"], "reply_only": false });
            assert_eq!(holds(&alice, &id, capability).await, with(grant.clone(), &own));
            last(&bob.audited("grant.created").await)["data"].has(grant);
            let told =
                json!({ "relationship_id": id, "capability": capability, "status": "granted" });
            last(&alice.events("grant.changed").await).has(told);
        }
        assert_eq!(names(&held(&alice, &id).await), [BOOK, FREEBUSY, CHAT, PROFILE]);
        assert_eq!(names(&held(&bob, &id).await), DEFAULTS);
        bob.events("grant.changed").await.has(json!([]));
    });
}

#[test]
fn a_scope_carries_no_words_of_its_own_to_the_friend() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        let scope = json!({ "window_days": 3, "room": "east" });
        gives(&bob, &id, json!({ "capability": FREEBUSY, "scope": scope })).await;
        assert_eq!(holds(&alice, &id, FREEBUSY).await["scope"], json!({ "window_days": 3 }));
    });
}

#[test]
fn bad_terms_are_refused_before_the_live_grant_is_touched() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        gives(&bob, &id, json!({ "capability": FREEBUSY })).await;
        let before = seen_by(&alice).await;
        let path = format!("/v1/relationships/{id}/grants");
        refuses(&bob.login, &path, &json!({}), &bad_grants()).await;
        assert_eq!(seen_by(&alice).await, before);
    });
}

#[test]
fn a_grant_needs_an_active_friendship_of_ones_own_and_two_running_bots() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        let carol = world.person("carol").await;
        let pending = asks(&another_bot(&alice, "ada").await, &bob).await;
        let grant = async |owner: &Person, relationship: &str| {
            let path = format!("/v1/relationships/{relationship}/grants");
            owner.login.post(&path, json!({ "capability": BOOK })).await
        };
        grant(&bob, "rel_0").await.refused(404, "relationship_not_found");
        grant(&bob, &pending).await.refused(409, "invalid_state");
        for relationship in [&id, &pending] {
            grant(&carol, relationship).await.refused(403, "forbidden");
        }
        for down in [&alice, &bob] {
            stops(down).await;
            grant(&bob, &id).await.refused(403, "bot_frozen");
            resumes(down).await;
        }
        assert_eq!(names(&held(&alice, &id).await), DEFAULTS);
    });
}

#[test]
fn only_the_grantor_revokes_and_only_by_the_id_that_is_live() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        let superseded = gives(&bob, &id, json!({ "capability": BOOK })).await;
        let live = gives(&bob, &id, json!({ "capability": BOOK })).await;
        for (caller, grant, status, code) in [
            (&bob, "grt_0", 404, "grant_not_found"),
            (&alice, &live, 403, "forbidden"),
            (&bob, &superseded, 409, "invalid_state"),
        ] {
            caller.login.delete(&format!("/v1/grants/{grant}")).await.refused(status, code);
        }

        let path = format!("/v1/grants/{live}");
        assert_eq!(
            bob.login.delete(&path).await.ok(),
            json!({ "grant_id": live, "status": "revoked" })
        );
        bob.login.delete(&path).await.refused(409, "invalid_state");
        assert_eq!(names(&held(&alice, &id).await), DEFAULTS);
        let told = json!({ "relationship_id": id, "capability": BOOK, "status": "revoked" });
        last(&alice.events("grant.changed").await).has(told);
        let record =
            json!({ "subject": live, "data": { "capability": BOOK, "grantee_bot": alice.bot } });
        bob.audited("grant.revoked").await.has(json!([record]));
    });
}

#[test]
fn revoking_chat_cancels_the_grantees_drafts_and_leaves_the_rest_open() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        let chat = alice.tells(&bob, "Lunch?").await["conversation_id"].take();
        let hers = alice.says(&bob, "Well?").await.ok();
        let his = bob.says(&alice, "Not today").await.ok();
        for (capability, cards_left) in [(PROFILE, 1), (CHAT, 0)] {
            let grant = holds(&alice, &id, capability).await["grant_id"].take();
            bob.login.delete(&format!("/v1/grants/{}", grant.str())).await.ok();
            assert_eq!(alice.cards().await.list().len(), cards_left, "{capability}");
        }

        let cancelled = json!({ "decision": "cancelled", "reason": "grant_revoked" });
        last(&alice.events("approval.decided").await).has(cancelled);
        alice.decides(&hers, "approved").await.refused(409, "invalid_state");
        alice.says(&bob, "Please?").await.refused(403, "capability_not_granted");
        bob.decides(&his, "approved").await.ok();
        assert_eq!(alice.heard().await, ["Not today"]);
        assert_eq!(row(&alice, &id).await["status"], "active");
        let chat = alice.login.get(&format!("/v1/conversations/{}", chat.str())).await.ok();
        assert_eq!(chat["status"], "open");
    });
}
