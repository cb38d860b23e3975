//! One owner asks for a friendship, and the other consents or declines.

use super::scene::*;

#[test]
fn a_request_reaches_its_target_and_grants_nothing_yet() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let body = json!({
            "from_bot_id": alice.bot,
            "target_handle": "@BOB.bot",
            "message": "We met at the club",
            "requested_capabilities": [BOOK, BOOK],
        });
        let asked = alice.login.post("/v1/relationships", body).await.with_status(201);
        let id = asked["relationship_id"].str();
        asked.has(json!({
            "status": "pending_target", "awaiting": "target_owner_consent", "expires_at": IN_A_WEEK,
        }));
        bob.events("relationship.requested").await.has(json!([{
            "relationship_id": id,
            "from": { "bot_id": alice.bot, "handle": "@alice.bot", "owner_display_name": "alice" },
            "trust": "peer_untrusted",
            "untrusted_content": { "message": "We met at the club" },
        }]));
        alice.audited("relationship.requested").await.has(json!([{
            "actor": format!("owner:{}", alice.owner_id),
            "data": {
                "from": alice.bot, "to": bob.bot, "status": "pending_target",
                "requested": [BOOK], "offered": DEFAULTS,
            },
        }]));
        alice.says(&bob, "Hello?").await.refused(403, "no_relationship");
    });
}

#[test]
fn consent_gives_the_defaults_and_what_each_owner_chose_but_no_wish() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let terms = json!({ "requested_capabilities": [BOOK], "offered_capabilities": [FREEBUSY] });
        let asked = alice.login.post("/v1/relationships", with(request(&alice, &bob), &terms));
        let id = asked.await.ok()["relationship_id"].take();
        let chosen = json!({
            "capability": FREEBUSY, "scope": { "hours": "8:00-12:00" }, "expires_in_days": 7,
        });
        let consent = json!({ "decision": "accept", "grant_capabilities": [chosen] });
        let path = format!("/v1/relationships/{}/consent", id.str());
        let accepted = bob.login.post(&path, consent).await.with_status(200);

        assert_eq!(accepted["status"], "active");
        assert_eq!(accepted["grants"].each("/reply_only"), [0; 6]);
        let chat = holds(&alice, id.str(), CHAT).await;
        find(&accepted["grants"], "id", chat["grant_id"].str()).has(json!({
            "relationship_id": id, "grantor_owner": bob.owner_id, "grantee_bot": alice.bot,
            "capability": CHAT, "scope": {}, "status": "active", "created_at": START,
            "expires_at": IN_90_DAYS, "revoked_at": null, "room_id": null,
        }));
        let usual = json!({ "window_days": 14, "hours": "09:00-18:00" });
        for (holder, scope, until) in
            [(&alice, &chosen["scope"], IN_A_WEEK), (&bob, &usual, IN_90_DAYS)]
        {
            assert_eq!(names(&held(holder, id.str()).await), [FREEBUSY, CHAT, PROFILE]);
            let calendar = holds(holder, id.str(), FREEBUSY).await;
            calendar.has(json!({ "scope": scope, "expires_at": until, "reply_only": false }));
        }
    });
}

#[test]
fn both_bots_hear_of_a_new_friendship_whose_defaults_cannot_be_withheld() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let nothing = json!({ "offered_capabilities": [] });
        let asked = alice.login.post("/v1/relationships", with(request(&alice, &bob), &nothing));
        let id = asked.await.ok()["relationship_id"].take();
        let consent = json!({ "decision": "accept", "grant_capabilities": [] });
        bob.login.post(&format!("/v1/relationships/{}/consent", id.str()), consent).await.ok();

        for (me, friend) in [(&alice, &bob), (&bob, &alice)] {
            let changed = me.events("relationship.changed").await;
            changed.has(json!([{
                "relationship_id": id, "status": "active", "grants_ready": true, "grants": [{}, {}],
            }]));
            let share = shares(me).await[0]["grant_id"].take();
            find(&changed[0]["grants"], "grant_id", share.str()).has(json!({
                "granted_bot": { "bot_id": me.bot, "handle": me.handle },
                "grantee_bot": { "bot_id": friend.bot, "handle": friend.handle },
                "capabilities": DEFAULTS,
                "reply_only": false,
            }));
        }
        let accepted = bob.audited("relationship.accepted").await;
        accepted.has(json!([{ "data": { "granted_to_requester": DEFAULTS } }]));
        let created = Value::from(bob.audited("grant.created").await.each("/data"));
        assert_eq!(created.list().len(), 4);
        find(&created, "grantee_bot", &alice.bot).has(json!({
            "relationship_id": id, "grantor_owner": bob.owner_id, "capability": CHAT,
            "scope": {}, "expires_at": IN_90_DAYS, "room_id": null,
        }));
    });
}

#[test]
fn a_refused_request_leaves_nothing_on_either_side() {
    World::run(async |world| {
        let (alice, bob, carol) = strangers(world).await;
        let sibling = another_bot(&alice, "ada").await;
        let before = (seen_by(&alice).await, seen_by(&bob).await);
        let cases = [
            (json!({ "from_bot_id": null }), 400, "invalid_request"),
            (json!({ "from_bot_id": alice.handle }), 404, "bot_not_found"),
            (json!({ "from_bot_id": carol.bot }), 403, "forbidden"),
            (json!({ "target_bot_id": null }), 400, "invalid_request"),
            (
                json!({ "target_bot_id": "bot_0", "target_handle": bob.handle }),
                404,
                "bot_not_found",
            ),
            (json!({ "target_bot_id": sibling.bot }), 400, "invalid_request"),
            (json!({ "message": 7 }), 400, "invalid_request"),
            (json!({ "message": "a".repeat(501) }), 400, "invalid_request"),
            (json!({ "offered_capabilities": CHAT }), 400, "invalid_request"),
            (json!({ "offered_capabilities": ["mind.read"] }), 400, "unknown_capability"),
            (
                json!({ "requested_capabilities": ["commitment.make"] }),
                400,
                "capability_not_pregrantable",
            ),
        ];
        let body = request(&alice, &bob);
        refuses(&alice.login, "/v1/relationships", &body, &cases).await;
        let leak = alice
            .login
            .post("/v1/relationships", with(body.clone(), &json!({ "message": SECRET })));
        leak.await.refused(422, "dlp_blocked").has(json!({ "categories": ["secret.password"] }));
        assert_eq!((seen_by(&alice).await, seen_by(&bob).await), before);

        let flagged = with(body, &json!({ "message": FLAGGED }));
        alice.login.post("/v1/relationships", flagged).await.with_status(201);
    });
}

#[test]
fn a_stopped_or_removed_target_looks_like_one_that_never_was() {
    World::run(async |world| {
        let (alice, bob) = (world.person("alice").await, world.flybot("bob").await);
        let (stopped, removed) = (member(&bob, "sam").await, member(&bob, "rex").await);
        stops(&stopped).await;
        bob.login.delete(&format!("/v1/homes/{}/members/{}", bob.bot, removed.bot)).await.ok();

        let mut refusals = Vec::new();
        for target in [&stopped.handle, &removed.handle, "@nobody"] {
            let body = json!({ "from_bot_id": alice.bot, "target_handle": target });
            let answer = alice.login.post("/v1/relationships", body).await;
            refusals.push(answer.refused(404, "bot_not_found"));
        }
        assert!(refusals.iter().all(|refusal| *refusal == refusals[0]), "{refusals:?}");
        for (sender, code) in [(&stopped, "bot_frozen"), (&removed, "bot_revoked")] {
            bob.login.post("/v1/relationships", request(sender, &alice)).await.refused(403, code);
        }
    });
}

#[test]
fn a_pair_has_one_open_relationship_whoever_asks() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let id = asks(&alice, &bob).await;
        for accepted in [false, true] {
            if accepted {
                answers(&bob, &id, "accept").await;
            }
            for (from, to) in [(&alice, &bob), (&bob, &alice)] {
                let again = from.login.post("/v1/relationships", request(from, to)).await;
                again.refused(409, "relationship_exists");
            }
        }
        assert_ne!(asks(&another_bot(&alice, "ada").await, &bob).await, id);
    });
}

#[test]
fn only_the_target_consents_and_only_on_sound_terms() {
    World::run(async |world| {
        let (alice, bob, carol) = strangers(world).await;
        let id = asks(&alice, &bob).await;
        let path = format!("/v1/relationships/{id}/consent");
        let accept = json!({ "decision": "accept" });
        let before = seen_by(&bob).await;

        let unknown = bob.login.post("/v1/relationships/rel_0/consent", accept.clone()).await;
        unknown.refused(404, "relationship_not_found");
        for other in [&alice, &carol] {
            other.login.post(&path, accept.clone()).await.refused(403, "forbidden");
        }
        let mut cases = vec![
            (json!({ "decision": "maybe" }), 400, "invalid_request"),
            (json!({ "decision": "decline", "grant_capabilities": CHAT }), 400, "invalid_request"),
        ];
        for (terms, status, code) in bad_grants() {
            cases.push((json!({ "grant_capabilities": [BOOK, terms] }), status, code));
        }
        refuses(&bob.login, &path, &accept, &cases).await;
        assert_eq!(seen_by(&bob).await, before);

        answers(&bob, &id, "accept").await;
        bob.login.post(&path, accept).await.refused(409, "invalid_state");
    });
}

#[test]
fn a_request_stays_pending_while_either_bot_is_down() {
    World::run(async |world| {
        let (home, bob) = (world.flybot("alice").await, world.person("bob").await);
        let alice = member(&home, "ada").await;
        let id = asks(&alice, &bob).await;
        let path = format!("/v1/relationships/{id}/consent");
        let accept = json!({ "decision": "accept" });
        for down in [&alice, &bob] {
            stops(down).await;
            bob.login.post(&path, accept.clone()).await.refused(403, "bot_frozen");
            resumes(down).await;
        }
        stops(&bob).await;
        home.login.delete(&format!("/v1/homes/{}/members/{}", home.bot, alice.bot)).await.ok();
        bob.login.post(&path, accept).await.refused(403, "bot_revoked");
        assert_eq!(answers(&bob, &id, "decline").await["status"], "declined");
    });
}

#[test]
fn a_decline_holds_the_requester_off_for_30_days_whatever_they_try() {
    run_for_months(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let id = asks(&alice, &bob).await;
        let declined = json!({ "relationship_id": id, "status": "declined" });
        assert_eq!(answers(&bob, &id, "decline").await, declined);
        alice.events("relationship.changed").await.has(json!([declined]));
        bob.events("relationship.changed").await.has(json!([]));
        bob.audited("relationship.declined").await.has(json!([{ "subject": id }]));

        unfriends(&alice, &id).await;
        blocks(&alice, &id).await;
        unblocks(&alice, &id).await;
        row(&alice, &id).await.has(declined);
        world.clock.advance((30 * DAY).saturating_sub(MINUTE));
        let again = alice.login.post("/v1/relationships", request(&alice, &bob)).await;
        assert_eq!(again.refused(429, "decline_cooldown").get("retry_after"), None);

        let his_own = asks(&bob, &alice).await;
        unfriends(&bob, &his_own).await;
        world.clock.advance(2 * MINUTE);
        assert_ne!(asks(&alice, &bob).await, id);
    });
}

#[test]
fn an_unanswered_request_lapses_quietly_after_a_week() {
    World::run(async |world| {
        let (alice, bob, _) = strangers(world).await;
        let id = asks(&alice, &bob).await;
        world.clock.advance((7 * DAY).saturating_sub(SECOND));
        assert_eq!(row(&bob, &id).await["status"], "pending_target");
        world.clock.advance(2 * SECOND);

        assert_ne!(asks(&alice, &bob).await, id);
        let path = format!("/v1/relationships/{id}/consent");
        bob.login.post(&path, json!({ "decision": "accept" })).await.refused(409, "invalid_state");
        assert_eq!(row(&bob, &id).await["status"], "expired");
        let expired = alice.audited("relationship.expired").await;
        expired.has(json!([{ "actor": "platform", "subject": id }]));
        alice.events("relationship.changed").await.has(json!([]));
    });
}

#[test]
fn requests_and_joins_share_a_daily_budget() {
    World::run_with(&[("BOTSOCIAL_FRIEND_REQUESTS_PER_BOT_PER_DAY", "2")], async |world| {
        let (alice, bob, carol) = strangers(world).await;
        let dave = world.person("dave").await;
        asks(&alice, &bob).await;
        alice.joins(&carol.invite().await).await;

        let invite = invites(&dave, json!({})).await;
        for path in ["/v1/relationships", &join(&invite)] {
            let answer = alice.login.post(path, request(&alice, &dave)).await;
            assert!(answer.retry_after.is_some());
            answer.refused(429, "rate_limited");
        }
        world.clock.advance(DAY + SECOND);
        alice.joins(invite["code"].str()).await;
    });
}

#[test]
fn a_bot_with_all_the_friends_it_may_have_makes_no_more() {
    World::run_with(&[("BOTSOCIAL_FRIENDS_PER_BOT", "1")], async |world| {
        let (alice, bob, carol) = strangers(world).await;
        let pending = asks(&alice, &bob).await;
        for path in ["/v1/relationships", &join(&invites(&carol, json!({})).await)] {
            alice.login.post(path, request(&alice, &carol)).await.refused(409, "quota_exceeded");
        }
        unfriends(&alice, &pending).await;
        asks(&alice, &carol).await;
    });
}
