//! Of an action, the peer learns only the title that its owner approved, and only once it is done.

use super::{Findings, Scene};
use crate::{
    guards::errands::{hour_on, meeting_chat},
    kit::*,
};

fn marked(name: &str, day: u8) -> Value {
    let mut params = hour_on(day, &format!("canary-{name}-title"));
    params["location"] = format!("canary-{name}-location").into();
    params[format!("canary-{name}-key")] = true.into();
    json!({ "action_type": "calendar.book", "params": params, "justification": format!("canary-{name}-why") })
}

/// Bookings with Bob for the 6th and the 7th that wait on their cards.
struct Drafts {
    /// By a connector, in a chat that is under way.
    tool: Value,
    /// By a Bot, in a chat with a marked intent and no line yet.
    signed: Value,
    /// What Bob had before them.
    before: Vec<Value>,
}

async fn mark_actions(world: &World, scene: &Scene) -> Drafts {
    let (alice, [bob, ..]) = (&scene.alice, scene.people());
    let signer = world.signer(alice, "alice.signer").await;
    for relationship in [&signer.befriends(alice, bob).await, &scene.relationship] {
        let path = format!("/v1/relationships/{relationship}/grants");
        bob.login.post(&path, json!({ "capability": "calendar.book" })).await.ok();
    }
    let chat = meeting_chat(alice, bob).await;
    alice.auto_approves(&scene.relationship).await;
    let intent = json!({
        "type": "schedule_meeting", "summary": "canary-intent-summary",
        "params": { "topic": "canary-intent-params" }, "success_criteria": "canary-intent-criteria",
    });
    let opening = json!({ "peer_bot_id": bob.bot, "intent": intent });
    let opened = signer.post("/v1/conversations", "conversation.create", opening).await.ok();
    let path = format!("/v1/conversations/{}/actions", opened["conversation_id"].str());
    let before = scene.bobs_records().await;

    let mut blocked = marked("blocked", 8);
    blocked["params"]["title"] = "canary-blocked-title password: hunter2".into();
    signer.post(&path, "action.draft", blocked).await.refused(422, "dlp_blocked");
    let unknown = json!({ "action_type": "canary-action-type" });
    signer.post(&path, "action.draft", unknown).await.refused(403, "intent_scope_violation");

    let mut action = marked("tool", 6);
    action["conversation_id"] = chat;
    Drafts {
        tool: alice.assistant.tool("draft_action", action).await.ok(),
        signed: signer.post(&path, "action.draft", marked("signed", 7)).await.ok(),
        before,
    }
}

/// Drafts both, lets `ending` happen, and looks for any trace of them.
fn no_trace_is_left_after(ending: impl AsyncFnOnce(&World, &Person, [&Value; 2])) {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        let drafts = mark_actions(world, &scene).await;
        ending(world, &scene.alice, [&drafts.tool, &drafts.signed]).await;
        assert_eq!(scene.bobs_records().await, drafts.before);
        assert_eq!(scene.sweep(world).await, Findings::new());
    });
}

#[test]
fn an_action_that_waits_leaves_no_trace() {
    no_trace_is_left_after(async |_, alice, _| {
        assert_eq!(alice.cards().await.each("/kind"), ["action"; 2]);
    });
}

#[test]
fn a_rejected_action_leaves_no_trace() {
    no_trace_is_left_after(async |_, alice, drafts| {
        for draft in drafts {
            alice.decides(draft, "rejected").await.ok();
        }
    });
}

#[test]
fn a_lapsed_action_leaves_no_trace() {
    no_trace_is_left_after(async |world, alice, _| {
        world.clock.advance(HOUR * 5);
        assert_eq!(alice.cards().await, json!([]));
    });
}

#[test]
fn an_action_that_was_approved_and_failed_leaves_no_trace() {
    no_trace_is_left_after(async |_, alice, drafts| {
        for (draft, day) in drafts.into_iter().zip([6, 7]) {
            alice.login.post("/v1/calendar/entries", hour_on(day, "canary-clash")).await.ok();
            let failed = alice.decides(draft, "approved").await.ok();
            failed.has(json!({ "status": "failed", "reason": "calendar_conflict" }));
        }
    });
}

#[test]
fn of_an_approved_action_only_the_title_is_found() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        let drafts = mark_actions(world, &scene).await;
        for draft in [&drafts.tool, &drafts.signed] {
            assert_eq!(scene.alice.decides(draft, "approved").await.ok()["status"], "executed");
        }
        let findings = scene.sweep(world).await;
        assert!(findings.keys().eq(["signed-title", "tool-title"]), "{findings:#?}");
        for place in ["login /v1/calendar/entries", "connector get_conversation", "stream"] {
            assert!(findings["tool-title"].contains(place), "the sweep is blind at {place}");
        }
    });
}

#[test]
fn a_title_that_the_owner_replaced_is_not_found() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        let drafts = mark_actions(world, &scene).await;
        let path = format!("/v1/approvals/{}/decision", drafts.tool["approval_id"].str());
        let edit = json!({ "decision": "approved_with_edits", "edited_params": { "title": "canary-edited" } });
        scene.alice.login.post(&path, edit).await.ok();
        let findings = scene.sweep(world).await;
        assert!(findings.keys().eq(["edited"]), "{findings:#?}");
    });
}
