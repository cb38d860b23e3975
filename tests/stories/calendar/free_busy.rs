//! Asking when someone is busy: who may, about what, and what is recorded.

use super::scene::*;

#[test]
fn own_blocks_come_whole_and_unmerged() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        let across = span(&at(1, "00:00"), &at(6, "09:00"));
        let blocks = [across, wednesday(), wednesday(), slot(6, "10:30", "20:00")];
        let touching = [slot(6, "07:00", "08:00"), slot(6, "12:00", "13:00")];
        for entry in blocks.iter().chain(&touching) {
            alice.adds_entry(entry.clone()).await;
        }
        for subjects in [json!(null), json!(["self"]), json!([alice.bot, "self"])] {
            let question = json!({ "subjects": subjects, "window": slot(6, "08:00", "12:00") });
            let answer = alice.asks(question).await.with_status(200);
            assert_eq!(answer["results"], json!({ "self": { "busy": blocks } }));
        }
    });
}

#[test]
fn a_friends_blocks_come_with_the_terms_of_the_grant() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        bob.adds_entry(wednesday()).await;
        let grant = bob.shows(json!(null)).await;
        let answer = alice.asks(json!({ "subjects": [bob.bot], "window": days(6, 7) })).await;
        let expected = json!({
            "busy": [wednesday()], "grant_id": grant["grant_id"], "window": days(6, 7),
            "scope": { "window_days": 14, "hours": "09:00-18:00" },
            "redacted": ["title", "location", "attendees"],
        });
        assert_eq!(answer.with_status(200)["results"], json!({ &bob.bot: expected }));
        assert_eq!([alice.cards().await, bob.cards().await], [json!([]), json!([])]);
    });
}

#[test]
fn each_bound_of_the_window_falls_back_to_the_intents() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        alice.asks(json!({})).await.refused(400, "invalid_time");
        alice.opens(&mut bob, json!({ "params": { "window": days(7, 8) } })).await;
        bob.shows(json!(null)).await;
        for (window, expected) in [
            (json!(null), days(7, 8)),
            (json!({ "start": at(6, "00:00") }), days(6, 8)),
            (json!({ "end": at(8, "00:00") }), days(7, 7)),
        ] {
            let answer = alice.compares(&bob, window).await.ok();
            assert_eq!(answer["results"][&bob.bot]["window"], expected);
        }
    });
}

#[test]
fn a_window_is_positive_and_at_most_31_days() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        let until = |end: &str| span(&at(6, "00:00"), end);
        for (window, code) in [
            (until("next week"), "invalid_time"),
            (json!({ "start": 1, "end": 2 }), "invalid_time"),
            (until(&at(6, "00:00")), "invalid_request"),
            (until(&at(5, "00:00")), "invalid_request"),
            (until("2027-02-06T00:00:00.001Z"), "invalid_request"),
            (json!("next week"), "invalid_request"),
        ] {
            println!("{window}");
            alice.asks(json!({ "window": window })).await.refused(400, code);
        }
        assert_eq!(alice.audited("calendar.freebusy.queried").await, json!([]));
        alice.asks(json!({ "window": until("2027-02-06T00:00:00Z") })).await.with_status(200);
    });
}

#[test]
fn a_question_is_a_bots_and_about_the_two_in_its_chat() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        let mut eve = Side::new(world, &world.person("eve").await, "eva").await;
        let question = json!({ "conversation_id": alice.chat, "window": days(6, 6) });
        for (change, status, code) in [
            (
                json!({ "conversation_id": "cnv_01ARZ3NDEKTSV4RRFFQ69G5FAV" }),
                404,
                "conversation_not_found",
            ),
            (json!({ "subjects": ["self", eve.bot] }), 403, "intent_scope_violation"),
            (json!({ "subjects": ["everyone"] }), 403, "intent_scope_violation"),
            (json!({ "subjects": "self" }), 400, "invalid_request"),
            (json!({ "subjects": [] }), 400, "invalid_request"),
        ] {
            println!("{change}");
            alice.asks(with(question.clone(), &change)).await.refused(status, code);
        }
        eve.chat.clone_from(&alice.chat);
        eve.asks(question.clone()).await.refused(403, "not_a_member");
        alice.login.post("/v1/calendar/freebusy", question).await.refused(403, "bot_only");
    });
}

#[test]
fn an_envelope_is_bound_to_the_chat_and_the_friend_that_it_names() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        let other_chat = alice.chat.clone();
        alice.opens(&mut bob, json!({})).await;
        let ask = async |header: Value| {
            let payload = json!({ "conversation_id": alice.chat, "window": days(6, 6) });
            let envelope = alice.signer.envelope("calendar.freebusy.query", payload, &header);
            alice.signer.caller.post("/v1/calendar/freebusy", envelope).await
        };
        ask(json!({ "conversation_id": alice.chat, "to": bob.bot })).await.ok();
        ask(json!({ "conversation_id": other_chat })).await.refused(400, "invalid_envelope");
        ask(json!({ "to": "@carol.bot" })).await.refused(400, "invalid_envelope");
    });
}

#[test]
fn the_intent_must_allow_it_even_for_ones_own_calendar() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        bob.shows(json!(null)).await;
        for intent in [json!({ "type": "general_chat" }), json!({ "allowed_capabilities": [BOOK] })]
        {
            alice.opens(&mut bob, intent).await;
            alice.asks(json!({})).await.refused(403, "intent_scope_violation");
            alice.compares(&bob, days(6, 6)).await.refused(403, "intent_scope_violation");
        }
    });
}

#[test]
fn a_chat_that_is_paused_closed_or_expired_answers_nothing() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        bob.stops().await;
        alice.compares(&bob, days(6, 6)).await.refused(409, "conversation_paused");
        bob.resumes().await;
        bob.closes().await;
        alice.compares(&bob, days(6, 6)).await.refused(409, "conversation_closed");

        alice.opens(&mut bob, json!({})).await;
        world.clock.advance(3 * DAY);
        alice.compares(&bob, days(9, 9)).await.refused(409, "conversation_closed");
        assert_eq!(
            bob.events("conversation.closed").await.each("/outcome"),
            ["abandoned", "expired"]
        );
    });
}

#[test]
fn a_friends_calendar_takes_a_live_grant_in_that_direction() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let is_refused = async || {
            let refusal =
                alice.compares(&bob, days(6, 6)).await.refused(403, "capability_not_granted");
            refusal.has(json!({ "suggestion": "request_grant", "capability": FREEBUSY }));
        };
        alice.shows(json!(null)).await;
        bob.grants(json!({ "capability": BOOK })).await;
        is_refused().await;

        bob.revokes(&bob.shows(json!(null)).await).await;
        is_refused().await;

        bob.grants(json!({ "capability": FREEBUSY, "expires_in_days": 0.25 })).await;
        alice.compares(&bob, days(6, 6)).await.ok();
        world.clock.advance(6 * HOUR);
        is_refused().await;

        let rulings = alice.rulings_on(FREEBUSY).await;
        assert_eq!(rulings.each("/data/decision"), ["deny", "deny", "allow", "deny"]);
        assert_eq!(rulings[0]["data"]["reasons"], json!(["capability_not_granted"]));
    });
}

#[test]
fn a_grant_serves_one_bot_of_the_friend_and_not_its_sibling() {
    World::run(async |world| {
        let (alice, mut bob) = planners(world).await;
        bob.shows(json!(null)).await;
        let mut sibling = Side::new(world, &alice, "amy").await;
        sibling.meets(&mut bob).await;
        sibling.compares(&bob, days(6, 6)).await.refused(403, "capability_not_granted");
        alice.compares(&bob, days(6, 6)).await.ok();
    });
}

#[test]
fn an_owner_reads_of_each_question_about_their_calendar() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let grant = bob.shows(json!(null)).await;
        alice.busy().await;
        alice.compares(&bob, days(6, 6)).await.ok();

        let actor = format!("bot:{}", alice.bot);
        let mut both = [&alice.owner_id, &bob.owner_id];
        both.sort();
        let own = json!({ "owners": [alice.owner_id], "data": { "subjects": ["self"] } });
        let shared = json!({
            "actor": actor, "subject": alice.chat, "owners": both,
            "data": { "subjects": ["self", bob.bot], "envelope_id": "evt_2" },
        });
        alice.audited("calendar.freebusy.queried").await.has(json!([own, shared]));
        let (queried, ruled) =
            (bob.audited("calendar.freebusy.queried").await, bob.rulings_on(FREEBUSY).await);
        queried.has(json!([shared]));
        ruled.has(json!([{ "actor": actor, "subject": alice.chat, "owners": both, "data": {
            "decision": "allow", "reasons": ["grant.active"], "grant_id": grant["grant_id"],
            "policy_version": "2026.10.1-mvp",
        } }]));
        assert!(ruled[0]["seq"].as_u64() < queried[0]["seq"].as_u64());
    });
}

#[test]
fn questions_have_no_rate_limit() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        bob.shows(json!(null)).await;
        for _ in 0..61 {
            alice.compares(&bob, days(6, 6)).await.with_status(200);
        }
    });
}
