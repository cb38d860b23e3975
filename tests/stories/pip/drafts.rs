//! A Bot's draft of an answer, and the owner's edits.

use super::{answer, hours, task, yes};
use crate::kit::*;

#[test]
fn a_draft_replaces_the_card_so_that_nothing_unseen_is_approved() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let sent = alice.writes(&bob, "task.delegate", task()).await.ok();
        let (old, note) = (bob.only_card().await, json!({ "note": "Away that week" }));
        bob.assistant.tool("pip_send", answer(&alice, &sent, "task.decline", &note)).await.ok();
        bob.decides(&old, "approved").await.refused(409, "invalid_state");
        assert_eq!(alice.exchange(&sent).await["letters"].list().len(), 1);

        let draft = json!({ "capability": "task.decline", "payload": note });
        assert_eq!(bob.only_card().await["pip"]["draft"], draft);
        let with_slot = json!({ "decision": "approved", "slot": hours(9, 10) });
        bob.reviews(with_slot).await.refused(400, "invalid_request");
        bob.reviews(yes()).await.ok();
        alice.only_card().await["pip"]
            .has(json!({ "capability": "task.decline", "untrusted_content": note }));
    });
}

#[test]
fn an_edit_leaves_in_place_of_the_draft_and_one_that_would_not_apply_is_refused() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.drafts(&bob, "task.delegate", task()).await.ok();
        let edit = async |decision, fields: Value| {
            alice.reviews(json!({ "decision": decision, "edited_params": fields })).await
        };
        let new = json!({ "title": "Feed the cat" });
        edit("approved", new.clone()).await.refused(400, "invalid_request");
        for wrong in [json!({ "titel": "Feed the cat" }), json!({ "title": "" })] {
            edit("approved_with_edits", wrong).await.refused(400, "invalid_request");
        }
        let secret = json!({ "note": "password: hunter2" });
        edit("approved_with_edits", secret).await.refused(422, "dlp_blocked");
        edit("approved_with_edits", new.clone()).await.ok();
        assert_eq!(bob.only_card().await["pip"]["untrusted_content"], new);
    });
}

#[test]
fn a_playdate_takes_only_yes_or_no() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.writes(&bob, "playdate.propose", task()).await.ok();
        let edited =
            json!({ "decision": "approved_with_edits", "edited_params": { "note": "Later" } });
        bob.reviews(edited).await.refused(400, "invalid_request");
        bob.reviews(yes()).await.ok();
        alice.only_card().await["pip"].has(json!({ "capability": "playdate.accept" }));
    });
}
