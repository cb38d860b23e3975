//! What the friend's side never learns.

use super::scene::*;

#[test]
fn titles_and_locations_never_reach_a_friend() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let words = json!({ "title": "canary-title", "location": "canary-location" });
        let entry = bob.adds_entry(with(wednesday(), &words)).await;
        bob.shows(json!(null)).await;
        bob.grants(json!({ "capability": BOOK })).await;

        let compared = alice.compares(&bob, days(5, 9)).await.ok();
        let failed = alice.decides(&alice.proposes(wednesday()).await.ok(), "approved").await.ok();
        assert_eq!(failed["reason"], "calendar_conflict");
        let seen = format!("{compared}{failed}{}", alice.sees_all().await);
        assert!(!seen.contains("canary") && !seen.contains(entry["id"].str()), "{seen}");
    });
}

#[test]
fn an_action_that_waits_is_rejected_or_fails_leaves_the_friend_no_trace() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        alice.adds_entry(wednesday()).await;
        let seen = bob.sees_all().await;
        world.clock.advance(MINUTE);
        let (clashing, late) =
            (alice.proposes(wednesday()).await.ok(), alice.proposes(soon()).await.ok());
        assert_eq!(bob.sees_all().await, seen);

        alice.fails(&clashing, "calendar_conflict").await;
        alice.decides(&clashing, "rejected").await.ok();
        world.clock.advance(HOUR);
        alice.fails(&late, "meeting_in_past").await;
        assert_eq!(bob.sees_all().await, seen);
    });
}

#[test]
fn of_a_booking_and_its_acceptance_only_the_title_and_the_time_cross() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        alice.opens(&mut bob, json!({ "summary": "hers-summary" })).await;
        let params = with(
            titled(wednesday(), TITLE),
            &json!({
                "start": "2027-01-06T10:00:00Z[a=hers-time]", "location": "hers-location", "hers-key": 1,
            }),
        );
        let draft = json!({ "action_type": BOOK, "params": params, "justification": "hers-why" });
        let meeting = alice.carries_out(&alice.drafts(draft).await.ok()).await;
        let params = json!({ "booking_id": meeting["booking_id"], "title": "his-title" });
        let draft = json!({ "action_type": ACCEPT, "params": params, "justification": "his-why" });
        bob.carries_out(&bob.drafts(draft).await.ok()).await;

        for (side, mark) in [(&bob, "hers-"), (&alice, "his-")] {
            let seen = side.sees_all().await;
            assert!(!seen.contains(mark), "{seen}");
        }
    });
}

#[test]
fn a_model_meets_the_friends_title_only_as_untrusted_content() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let held = bob.answers(&alice.books(titled(wednesday(), TITLE)).await).await.ok();
        let tool = async |name, arguments| bob.assistant.tool(name, arguments).await.ok();
        let entries = tool("list_calendar_entries", json!({})).await;
        assert_eq!(unfence(&entries["entries"][0]["untrusted_content"]), json!({ "title": TITLE }));

        let verdict = json!({ "approval_id": held["approval_id"], "decision": "approved" });
        let entry = json!({ "entry_id": entries["entries"][0]["id"] });
        for answer in [
            tool("get_conversation", json!({ "conversation_id": bob.chat })).await,
            tool("list_approvals", json!({})).await,
            tool("decide_approval", verdict).await,
            tool("update_calendar_entry", entry.clone()).await,
            tool("delete_calendar_entry", entry).await,
            entries,
            bob.signer.caller.get("/v1/events").await.ok(),
            bob.transcript().await,
        ] {
            assert!(!is_bare(&answer, TITLE), "{answer:#}");
        }
    });
}

/// Whether `text` is anywhere in `value` other than under `untrusted_content`.
fn is_bare(value: &Value, text: &str) -> bool {
    match value {
        Value::String(string) => string.contains(text),
        Value::Array(items) => items.iter().any(|item| is_bare(item, text)),
        Value::Object(fields) => {
            fields.iter().any(|(name, value)| name != "untrusted_content" && is_bare(value, text))
        }
        _ => false,
    }
}

#[test]
fn the_intents_window_and_length_reach_the_friend_with_the_first_line() {
    World::run(async |world| {
        let (mut alice, mut bob) = planners(world).await;
        let params = json!({ "window": days(7, 7), "duration_minutes": 45 });
        alice.opens(&mut bob, json!({ "params": params })).await;
        bob.asks(json!({})).await.refused(400, "invalid_time");
        let held = alice.signer.drafts(&alice.chat, json!({ "text": "Thursday?" })).await.ok();
        alice.decides(&held, "approved").await.ok();
        let answer = bob.asks(json!({})).await.ok();
        assert_eq!(answer["common_free_suggestions"][0]["end"], "2027-01-07T09:45:00+00:00");
    });
}

#[test]
fn a_question_does_not_betray_a_chat_whose_first_line_still_waits() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let grants = format!("/v1/relationships/{friendship}/grants");
        bob.login.post(&grants, json!({ "capability": FREEBUSY })).await.ok();
        let chat = assistant_starts(&alice, &bob).await["conversation_id"].take();
        let question =
            json!({ "conversation_id": chat, "subjects": [bob.bot], "window": days(6, 6) });
        alice.assistant.tool("query_freebusy", question).await.ok();

        assert_eq!(bob.audited("calendar.freebusy.queried").await.list().len(), 1);
        let records = bob.login.get("/v1/audit-events").await.ok();
        assert!(!records.to_string().contains(chat.str()), "{records:#}");
    });
}
