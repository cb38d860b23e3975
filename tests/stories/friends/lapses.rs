//! Grants run out, with a warning, unless they are renewed or in use.

use super::scene::*;

#[test]
fn a_lapsed_grant_stops_at_once_and_is_announced_once() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        gives(&bob, &id, json!({ "capability": CHAT, "expires_in_days": 0.5 })).await;
        let draft = alice.says(&bob, "Lunch?").await.ok();
        world.clock.advance(12 * HOUR + SECOND);

        alice.says(&bob, "Dinner?").await.refused(403, "capability_not_granted");
        alice.decides(&draft, "approved").await.refused(409, "invalid_state");
        assert_eq!(names(&held(&alice, &id).await), [PROFILE]);
        assert_eq!(shares(&bob).await[0]["capabilities"], json!([PROFILE]));
        world.restart().await;
        world.clock.advance(2 * HOUR);

        let cancelled = json!({ "decision": "cancelled", "reason": "grant_expired" });
        alice.events("approval.decided").await.has(json!([cancelled]));
        alice.events("grant.changed").await.has(json!([
            { "status": "granted" },
            { "relationship_id": id, "capability": CHAT, "status": "expired" },
        ]));
        bob.audited("grant.expired").await.has(json!([{
            "actor": "platform",
            "data": {
                "relationship_id": id, "capability": CHAT,
                "grantee_bot": alice.bot, "granted_bot": bob.bot,
            },
        }]));
    });
}

#[test]
fn the_overview_keeps_the_newest_lapsed_grant_until_it_is_renewed() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        let booking = async || {
            let granted =
                overview(&alice).await["friends"][0]["capabilities"]["granted_to_me"].take();
            assert_eq!(names(&granted), [BOOK, CHAT, PROFILE]);
            find(&granted, "capability", BOOK)
        };
        for until in [IN_A_DAY, "2027-01-08T09:30:00.000Z"] {
            gives(&bob, &id, json!({ "capability": BOOK, "expires_in_days": 1 })).await;
            booking().await.has(json!({ "status": "active", "expires_at": until }));
            world.clock.advance(2 * DAY);
            booking().await.has(json!({ "status": "expired", "expires_at": until }));
        }
    });
}

#[test]
fn both_bots_are_warned_once_a_week_before_a_long_grant_lapses() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        gives(&bob, &id, json!({ "capability": BOOK, "expires_in_days": 10 })).await;
        gives(&bob, &id, json!({ "capability": FREEBUSY, "expires_in_days": 5 })).await;
        let warning = json!({
            "relationship_id": id, "capability": BOOK, "granted_bot": bob.bot,
            "grantee_bot": alice.bot, "expires_at": "2027-01-15T09:30:00.000Z",
        });
        world.clock.advance((3 * DAY).saturating_sub(SECOND));
        alice.events("grant.expiring").await.has(json!([]));

        let mut listening = bob.login.stream("types=grant.expiring").await;
        world.clock.advance(HOUR);
        listening.event().await.has(warning.clone());
        drop(listening);
        world.clock.advance(8 * DAY);
        for owner in [&alice, &bob] {
            owner.events("grant.expiring").await.has(json!([warning]));
        }
    });
}

#[test]
fn a_grant_that_was_renewed_or_revoked_in_time_is_not_mourned() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        gives(&bob, &id, json!({ "capability": BOOK, "expires_in_days": 10 })).await;
        gives(&bob, &id, json!({ "capability": BOOK })).await;
        let brief =
            gives(&bob, &id, json!({ "capability": FREEBUSY, "expires_in_days": 10 })).await;
        bob.login.delete(&format!("/v1/grants/{brief}")).await.ok();
        for days in [4, 7] {
            world.clock.advance(days * DAY);
            alice.events("grant.expiring").await.has(json!([]));
        }
        bob.audited("grant.expired").await.has(json!([]));
        assert_eq!(holds(&alice, &id, BOOK).await["expires_at"], IN_90_DAYS);
    });
}

#[test]
fn a_friendship_that_nobody_uses_falls_silent_after_90_days() {
    run_for_months(async |world| {
        let (alice, bob, id) = equals(world).await;
        world.clock.advance(84 * DAY);
        let warned = alice.events("grant.expiring").await;
        assert_eq!(names(&warned), [CHAT, CHAT, PROFILE, PROFILE]);
        world.clock.advance(7 * DAY);

        alice.says(&bob, "Long time!").await.refused(403, "capability_not_granted");
        row(&alice, &id).await.has(json!({
            "status": "active", "capabilities": { "me_on_peer": [], "peer_on_me": [] },
        }));
        assert_eq!(shares(&bob).await, json!([]));
        alice.login.get("/v1/remote-bots").await.ok().has(json!({ "bots": [], "homes": [] }));
        gives(&bob, &id, json!({ "capability": CHAT })).await;
        alice.tells(&bob, "Long time!").await;
    });
}

#[test]
fn a_delivered_line_extends_the_defaults_that_its_sender_gave() {
    run_for_months(async |world| {
        let (alice, bob, id) = equals(world).await;
        gives(&alice, &id, json!({ "capability": BOOK })).await;
        world.clock.advance(29 * DAY);
        alice.tells(&bob, "With more than 60 days left").await;
        world.clock.advance(2 * DAY);
        let draft = alice.says(&bob, "With fewer").await.ok();
        assert_eq!(held(&bob, &id).await.each("/expires_at"), [IN_90_DAYS; 3]);

        alice.decides(&draft, "approved").await.ok();
        let extended = "2027-05-06T09:30:00.000Z";
        for (capability, until) in [(CHAT, extended), (PROFILE, extended), (BOOK, IN_90_DAYS)] {
            assert_eq!(holds(&bob, &id, capability).await["expires_at"], until, "{capability}");
        }
        assert_eq!(held(&alice, &id).await.each("/expires_at"), [IN_90_DAYS; 2]);

        world.clock.advance(60 * DAY);
        assert_eq!(names(&held(&bob, &id).await), DEFAULTS);
        world.clock.advance(24 * DAY);
        let warned = bob.events("grant.expiring").await.each("/expires_at");
        assert_eq!(warned.iter().filter(|until| *until == extended).count(), 2);
    });
}

#[test]
fn use_extends_no_grant_whose_end_its_owner_chose_and_revives_none() {
    World::run(async |world| {
        let (alice, bob, id) = equals(world).await;
        gives(&alice, &id, json!({ "capability": CHAT, "expires_in_days": 7 })).await;
        let profile = holds(&bob, &id, PROFILE).await["grant_id"].take();
        alice.login.delete(&format!("/v1/grants/{}", profile.str())).await.ok();
        alice.tells(&bob, "One week only").await;
        held(&bob, &id).await.has(json!([{ "capability": CHAT, "expires_at": IN_A_WEEK }]));
    });
}
