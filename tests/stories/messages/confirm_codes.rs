//! The two steps of a tool that acts on the owner's word.

use super::props::*;
use crate::kit::*;

const DECIDE: &str = "decide_approval";

/// `arguments` with a code that `caller` has just been given for them.
async fn coded(caller: &Caller, tool: &str, arguments: &Value) -> Value {
    let challenge = caller.tool(tool, arguments.clone()).await.ok();
    with(arguments, json!({ "confirm_code": challenge["confirm_code"].str() }))
}

#[test]
fn the_first_call_shows_the_card_and_changes_nothing() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let approval = verdict(&alice.says(&bob, LINE).await.ok(), "approved");
        let cards = alice.cards().await;
        for arguments in [with(&approval, json!({ "confirm_code": "" })), approval] {
            let challenge = alice.assistant.tool(DECIDE, arguments).await.ok();
            challenge.has(json!({
                "status": "confirmation_required", "expires_at": "2027-01-05T09:35:00.000Z",
                "summary": { "item": cards[0] },
            }));
            let code = challenge["confirm_code"].str();
            let is_legible = |it| "ABCDEFGHJKLMNPQRSTUVWXYZ23456789".contains(it);
            assert!(code.len() == 6 && code.chars().all(is_legible), "{code}");
            assert!(challenge["summary"]["action"].str().contains("@bob.bot"));
            assert!(challenge["instructions_for_assistant"].str().contains("owner"));
        }
        assert_eq!(alice.cards().await, cards);
    });
}

#[test]
fn a_code_lasts_five_minutes_and_works_once_with_any_token_of_its_owner() {
    World::run(async |world| {
        let (alice, _, friendship) = world.friends().await;
        let (tool, switch) = (
            "set_auto_approve",
            json!({ "relationship_id": friendship, "auto_approve_chat": true }),
        );
        let first = coded(&alice.assistant, tool, &switch).await;
        let second = coded(&alice.assistant, tool, &switch).await;
        world.clock.advance(299 * SECOND);
        let reordered = json!({
            "confirm_code": first["confirm_code"], "auto_approve_chat": true, "relationship_id": friendship,
            "colour": "red",
        });
        alice.login.tool(tool, reordered).await.ok();
        alice.assistant.tool(tool, second).await.ok();
        alice.assistant.tool(tool, first).await.refused(400, "invalid_confirm_code");

        let late = coded(&alice.assistant, tool, &switch).await;
        world.clock.advance(301 * SECOND);
        alice.assistant.tool(tool, late).await.refused(400, "invalid_confirm_code");
    });
}

#[test]
fn a_code_that_is_shown_with_other_arguments_or_to_another_tool_is_burnt() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let approval = verdict(&alice.says(&bob, LINE).await.ok(), "approved");
        let other = alice.says(&bob, "Golf?").await.ok();
        for (tool, changes) in [
            (DECIDE, json!({ "approval_id": card_of(&other) })),
            (DECIDE, json!({ "decision": "rejected" })),
            (DECIDE, json!({ "note_to_bot": "Good" })),
            (DECIDE, json!({ "idempotency_key": "retry-0001" })),
            ("remove_friend", json!({ "relationship_id": friendship })),
        ] {
            println!("{changes}");
            let right = coded(&alice.assistant, DECIDE, &approval).await;
            let bent = with(&right, changes);
            alice.assistant.tool(tool, bent).await.refused(400, "invalid_confirm_code");
            alice.assistant.tool(DECIDE, right).await.refused(400, "invalid_confirm_code");
        }
        assert_eq!(alice.cards().await.list().len(), 2);
    });
}

#[test]
fn a_code_is_worth_nothing_to_another_owner() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let parting = json!({ "relationship_id": friendship });
        let hers = coded(&alice.assistant, "remove_friend", &parting).await;
        bob.assistant.tool("remove_friend", hers).await.refused(400, "invalid_confirm_code");
        alice.tells(&bob, LINE).await;
    });
}

#[test]
fn a_wrong_guess_burns_the_codes_of_that_call_and_of_no_other() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let guessed = verdict(&alice.says(&bob, LINE).await.ok(), "approved");
        let spared = verdict(&alice.says(&bob, "Golf?").await.ok(), "approved");
        let first = coded(&alice.assistant, DECIDE, &guessed).await;
        let second = coded(&alice.assistant, DECIDE, &guessed).await;
        let spared = coded(&alice.assistant, DECIDE, &spared).await;
        for arguments in [with(&guessed, json!({ "confirm_code": "000000" })), first, second] {
            alice.assistant.tool(DECIDE, arguments).await.refused(400, "invalid_confirm_code");
        }
        alice.assistant.tool(DECIDE, spared).await.ok();
        assert_eq!(bob.heard().await, ["Golf?"]);
    });
}

#[test]
fn a_code_stays_spent_when_its_action_fails() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let held = alice.says(&bob, LINE).await.ok();
        let edit = json!({ "edited_payload": { "text": SECRET } });
        let arguments = with(&verdict(&held, "approved_with_edits"), edit);
        let arguments = coded(&alice.login, DECIDE, &arguments).await;
        alice.login.tool(DECIDE, arguments.clone()).await.refused(422, "dlp_blocked");
        alice.login.tool(DECIDE, arguments).await.refused(400, "invalid_confirm_code");
    });
}

#[test]
fn no_code_is_given_for_a_call_that_would_be_refused() {
    World::run(async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let settled = verdict(&alice.tells(&bob, LINE).await, "approved");
        let foreign = verdict(&bob.says(&alice, "Gladly").await.ok(), "approved");
        let lost = json!({ "relationship_id": unknown("rel"), "auto_approve_chat": true, "decision": "accept" });
        for (tool, arguments, status, code) in [
            (
                DECIDE,
                with(&settled, json!({ "approval_id": unknown("apr") })),
                404,
                "approval_not_found",
            ),
            (DECIDE, with(&settled, json!({ "decision": "maybe" })), 400, "invalid_request"),
            (DECIDE, settled, 409, "invalid_state"),
            (DECIDE, foreign, 403, "forbidden"),
            ("set_auto_approve", json!({}), 400, "invalid_request"),
            ("set_auto_approve", json!({ "relationship_id": friendship }), 400, "invalid_request"),
            ("set_auto_approve", json!({ "auto_approve_chat": true }), 400, "invalid_request"),
            (
                "set_auto_approve",
                with(&lost, json!({ "auto_approve_face_rooms": true })),
                404,
                "relationship_not_found",
            ),
            ("remove_friend", lost.clone(), 404, "relationship_not_found"),
            ("respond_friend_request", lost, 404, "relationship_not_found"),
        ] {
            println!("{tool} {arguments}");
            alice.assistant.tool(tool, arguments).await.refused(status, code);
        }
        assert_eq!(alice.login.get("/v1/me").await.ok()["auto_approve_face_rooms"], false);
    });
}

#[test]
fn a_summary_names_the_friend_that_it_is_about() {
    World::run(async |world| {
        let (alice, _, friendship) = world.friends().await;
        let arguments = json!({ "relationship_id": friendship, "auto_approve_chat": true });
        for tool in ["set_auto_approve", "remove_friend"] {
            let challenge = alice.assistant.tool(tool, arguments.clone()).await.ok();
            assert!(challenge["summary"]["action"].str().contains("@bob.bot"), "{challenge:#}");
        }
        let both = with(&arguments, json!({ "auto_approve_face_rooms": true }));
        alice.assistant.confirm("set_auto_approve", both).await.ok().has(json!({
            "relationship": { "settings": { "auto_approve_chat": true } }, "auto_approve_face_rooms": true,
        }));
    });
}

#[test]
fn an_owner_who_hoards_codes_runs_out_and_nobody_else_does() {
    World::run_with(&[("BOTSOCIAL_CONFIRM_CODES_PER_OWNER", "2")], async |world| {
        let (alice, bob, friendship) = world.friends().await;
        let ask = async |owner: &Person| {
            owner.assistant.tool("remove_friend", json!({ "relationship_id": friendship })).await
        };
        ask(&alice).await.ok();
        ask(&alice).await.ok();
        ask(&alice).await.refused(429, "rate_limited");
        ask(&bob).await.ok();
        world.clock.advance(301 * SECOND);
        ask(&alice).await.ok();
    });
}
