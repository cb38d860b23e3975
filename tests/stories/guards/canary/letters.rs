//! Requests and answers of babot/1 that wait for the owner.

use super::Scene;
use crate::kit::*;

#[test]
fn no_mark_is_found_until_a_letter_is_approved_and_then_only_its_own() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        let (alice, [bob, ..]) = (&scene.alice, scene.people());
        let asked = bob.writes(alice, "task.delegate", json!({ "title": "Buy milk" })).await.ok();
        let before = scene.bobs_records().await;
        let answer = json!({
            "to": bob.handle, "in_reply_to": asked["exchange_id"], "capability": "task.accept",
            "payload": { "note": "canary-answer" },
        });
        alice.assistant.tool("pip_send", answer).await.ok();
        alice.drafts(bob, "intro.request", json!({ "person": "canary-other" })).await.ok();
        let payload = json!({ "title": "canary-title", "unknown": "canary-unknown", "memories": ["canary-uncited"] });
        let held = alice.drafts(bob, "task.delegate", payload).await.ok();
        assert_eq!(scene.bobs_records().await, before);
        assert_eq!(scene.sweep(world).await, super::Findings::new());

        alice.decides(&held, "approved").await.ok();
        let findings = scene.sweep(world).await;
        assert!(findings.keys().eq(["title"]), "{findings:#?}");
    });
}
