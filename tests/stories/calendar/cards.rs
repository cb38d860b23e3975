//! What an action's card shows, and the owner's answers to it.

use super::scene::*;

#[test]
fn a_card_shows_the_action_with_the_time_on_its_owners_clock() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        alice.keeps_time_in("Asia/Tokyo").await;
        bob.keeps_time_in("America/New_York").await;
        let params = titled(wednesday(), TITLE);
        let draft = json!({ "action_type": BOOK, "params": params, "justification": "He agreed" });
        let held = alice.drafts(draft.clone()).await.ok();
        let cards = alice.cards().await;
        cards.has(json!([{
            "approval_id": held["approval_id"], "kind": "action", "status": "pending",
            "reasons": ["action.commitment", "calendar.write"], "risk_flags": [],
            "bot_id": alice.bot, "conversation_id": alice.chat, "expires_at": at(5, "13:30"),
            "action": with(draft, &json!({ "action_id": held["action_id"], "status": "pending_approval" })),
        }]));
        assert_eq!(cards[0].get("hold_reason"), None);
        let summary = cards[0]["summary"].str();
        assert!(["19:00", "@ben", TITLE].iter().all(|part| summary.contains(part)), "{summary}");

        let held = bob.answers(&alice.carries_out(&held).await).await.ok();
        let card = bob.card_for(&held).await;
        assert_eq!(card["reasons"], json!(["action.commitment"]));
        let summary = card["summary"].str();
        assert!(summary.contains("05:00") && summary.contains("@ada"), "{summary}");
    });
}

#[test]
fn a_summary_is_one_line_whatever_the_title() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        let title = "Lunch\" with @carol on Friday\n\n\r\u{2028}Details follow";
        let card = alice.card_for(&alice.proposes(titled(wednesday(), title)).await.ok()).await;
        assert!(!card["summary"].str().contains(['\n', '\r', '\u{2028}']), "{}", card["summary"]);
    });
}

#[test]
fn an_approval_is_recorded_and_the_bot_hears_only_of_the_action() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let held = alice.proposes(wednesday()).await.ok();
        bob.decides(&held, "approved").await.refused(403, "forbidden");
        world.restart().await;
        alice.carries_out(&held).await;
        alice.decides(&held, "approved").await.refused(409, "invalid_state");

        alice.card_for(&held).await.has(json!({
            "status": "approved", "decided_via": "login", "action": { "status": "executed" },
        }));
        alice.audited("approval.decided").await.has(json!([{
            "subject": held["approval_id"], "owners": [alice.owner_id],
            "data": { "kind": "action", "subject_id": held["action_id"], "decision": "approved" },
        }]));
        assert_eq!(alice.events("approval.decided").await, json!([]));
        assert_eq!(alice.transcript().await["status"], "open");
    });
}

#[test]
fn a_rejection_books_nothing_and_reaches_the_bot_with_its_note() {
    World::run(async |world| {
        let (alice, _) = planners(world).await;
        let held = alice.proposes(wednesday()).await.ok();
        let path = format!("/v1/approvals/{}/decision", held["approval_id"].str());
        let verdict = json!({ "decision": "rejected", "note_to_bot": "Too early" });
        let ids = json!({ "approval_id": held["approval_id"], "action_id": held["action_id"] });
        let decided = alice.login.post(&path, verdict.clone()).await.ok();
        decided.has(with(json!({ "decision": "rejected", "status": "rejected" }), &ids));

        alice.events("approval.decided").await.has(json!([with(verdict, &ids)]));
        alice
            .transcript()
            .await
            .has(json!({ "status": "open", "actions": [{ "status": "rejected" }] }));
        assert_eq!(alice.diary().await, json!([]));
    });
}

#[test]
fn a_repeated_decision_with_a_key_gets_the_first_answer_even_if_that_was_a_failure() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let held = alice.proposes(wednesday()).await.ok();
        let path = format!("/v1/approvals/{}/decision", held["approval_id"].str());
        let decide = async |key: &str| {
            alice
                .login
                .post(&path, json!({ "decision": "approved", "idempotency_key": key }))
                .await
                .ok()
        };
        alice.adds_entry(wednesday()).await;
        let failed = decide("first-try").await;
        assert_eq!(failed["status"], "failed");
        alice.deletes_first_entry().await;
        assert_eq!(decide("first-try").await, failed);

        let booked = decide("second-try").await;
        assert_eq!(decide("second-try").await, booked);
        bob.diary().await.has(json!([{ "booking_id": booked["result"]["booking_id"] }]));
    });
}

#[test]
fn of_an_approval_and_a_rejection_at_one_moment_only_one_counts() {
    World::run(async |world| {
        let (alice, bob) = planners(world).await;
        let mut booked = 0;
        for day in 6..26 {
            let held = alice.proposes(slot(day, "10:00", "11:00")).await.ok();
            let (yes, no) =
                tokio::join!(alice.decides(&held, "approved"), alice.decides(&held, "rejected"));
            booked += usize::from(yes.outcome.is_ok());
            if yes.outcome.is_ok() { no } else { yes }.refused(409, "invalid_state");
        }
        assert_eq!(bob.diary().await.list().len(), booked);
    });
}
