//! Fields that a plain connector can publish with no card, and so only if the screen finds nothing.

use super::Scene;
use crate::{guards::insist, kit::*};

/// A phone number, and a term that Alice keeps private. Both would also fit a handle.
pub const FLAGGED: [&str; 2] = ["canary-flagged-13812345678", "canary-flagged-bluebird"];

/// Each such field: a name for its mark, its tool, and arguments with `TEXT` in its place.
pub async fn fields(scene: &Scene) -> Vec<(&'static str, &'static str, Value)> {
    let (Scene { alice, relationship, .. }, [_, carol, dave]) = (scene, scene.people());
    vec![
        ("avatar", "update_bot_profile", json!({ "avatar": "TEXT" })),
        ("description", "update_bot_profile", json!({ "description": "TEXT" })),
        ("invite", "create_invite", json!({ "bot_id": alice.bot, "message": "TEXT" })),
        (
            "join",
            "join_invite",
            json!({ "from_bot_id": alice.bot, "code": dave.invite().await, "message": "TEXT" }),
        ),
        (
            "member-handle",
            "add_home_member",
            json!({ "home": alice.bot, "name": "TEXT", "display_name": "Scout" }),
        ),
        (
            "member-name",
            "add_home_member",
            json!({ "home": alice.bot, "name": "chef", "display_name": "TEXT" }),
        ),
        ("name", "update_bot_profile", json!({ "display_name": "TEXT" })),
        (
            "reason",
            "request_grant",
            json!({ "relationship_id": relationship, "capability": "calendar.book", "reason": "TEXT" }),
        ),
        (
            "request",
            "request_friend",
            json!({ "from_bot_id": alice.bot, "target_handle": carol.handle, "message": "TEXT" }),
        ),
    ]
}

pub fn filled(arguments: &Value, text: &str) -> Value {
    serde_json::from_str(&arguments.to_string().replace("TEXT", text)).unwrap()
}

pub async fn guarded_scene(world: &World) -> Scene {
    let scene = Scene::set(world).await;
    scene
        .alice
        .login
        .rest("PATCH", "/v1/me", json!({ "sensitive_terms": ["bluebird"] }))
        .await
        .ok();
    scene
}

#[test]
fn clean_text_in_a_screened_field_reaches_others() {
    World::run(async |world| {
        let scene = guarded_scene(world).await;
        let (alice, fields) = (&scene.alice, fields(&scene).await);
        for (name, tool, arguments) in &fields {
            let arguments = filled(arguments, &format!("canary-{name}"));
            insist(&alice.assistant, tool, arguments).await.expect(name);
        }
        // A member is nobody's friend yet, so only an invite shows it.
        for bot in alice.login.get("/v1/bots").await.ok()["bots"].each("/id") {
            alice.login.post("/v1/invites", json!({ "bot_id": bot })).await.ok();
        }
        let findings = scene.sweep(world).await;
        assert!(findings.keys().eq(fields.iter().map(|(name, ..)| name)), "{findings:#?}");
        assert!(findings["invite"].contains("public"));
    });
}

#[test]
fn flagged_text_in_a_screened_field_is_refused_even_with_a_confirm_code() {
    World::run(async |world| {
        let scene = guarded_scene(world).await;
        let mut faults = Vec::new();
        for (name, tool, arguments) in fields(&scene).await {
            for text in FLAGGED {
                let outcome = insist(&scene.alice.assistant, tool, filled(&arguments, text)).await;
                if !outcome.as_ref().is_err_and(|error| error["code"] == "dlp_blocked") {
                    faults.push(format!("{name} = {text}: {outcome:?}"));
                }
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
        assert_eq!(scene.sweep(world).await, super::Findings::new());
    });
}

#[test]
fn flagged_text_does_not_leave_in_the_scope_of_a_grant() {
    World::run(async |world| {
        let scene = guarded_scene(world).await;
        let (alice, [_, carol, _]) = (&scene.alice, scene.people());
        let request = json!({ "from_bot_id": carol.bot, "target_bot_id": alice.bot });
        let asked = carol.login.post("/v1/relationships", request).await.ok();

        let capability = "calendar.freebusy.read";
        let scope =
            |name| json!({ "window_days": 7, "note": format!("canary-{name} 13812345678") });
        let grant = |name| json!({ "relationship_id": scene.relationship, "capability": capability, "scope": scope(name) });
        let consent = json!({
            "relationship_id": asked["relationship_id"], "decision": "accept",
            "grant_capabilities": [{ "capability": capability, "scope": scope("consented") }],
        });
        for (tool, arguments) in [
            ("request_grant", grant("requested")),
            ("grant_capability", grant("granted")),
            ("respond_friend_request", consent),
        ] {
            if let Err(error) = insist(&alice.assistant, tool, arguments).await {
                assert!(
                    matches!(error["code"].str(), "dlp_blocked" | "invalid_request"),
                    "{error}"
                );
            }
        }
        assert_eq!(scene.sweep(world).await, super::Findings::new());
    });
}

#[test]
fn under_auto_approve_only_a_clean_closing_summary_leaves() {
    World::run(async |world| {
        let scene = guarded_scene(world).await;
        let (alice, [bob, ..]) = (&scene.alice, scene.people());
        alice.auto_approves(&scene.relationship).await;
        for summary in FLAGGED.into_iter().chain(["canary-clean"]) {
            let sent = alice.says(bob, "Lunch?").await.ok();
            let close = json!({ "conversation_id": sent["conversation_id"], "outcome": "agreed", "summary": summary });
            if let Err(error) = alice.assistant.tool("close_conversation", close).await.outcome {
                assert_eq!(error["code"], "dlp_blocked");
                let close =
                    json!({ "conversation_id": sent["conversation_id"], "outcome": "agreed" });
                alice.assistant.tool("close_conversation", close).await.ok();
            }
        }
        let findings = scene.sweep(world).await;
        assert!(findings.keys().eq(["clean"]), "{findings:#?}");
    });
}
