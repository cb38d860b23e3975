//! What comes in by OAuth and by A2A.

use super::{Findings, Scene, assert_sealed};
use crate::kit::*;

#[test]
fn no_mark_of_an_agent_is_found_until_its_line_is_approved_and_then_only_its_words() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        let (alice, [bob, ..]) = (&scene.alice, scene.people());
        let before = scene.bobs_records().await;
        let send = async |text: &str| {
            let marked = json!({
                "metadata": { "note": "canary-request" },
                "message": {
                    "messageId": format!("canary-id {text}"), "role": "ROLE_USER",
                    "metadata": { "note": "canary-metadata" }, "extensions": ["canary-extension"],
                    "referenceTaskIds": ["canary-reference"],
                    "parts": [
                        { "text": text, "filename": "canary-filename", "metadata": { "note": "canary-part" } },
                        { "data": { "note": format!("{text}-data") } },
                    ],
                },
            });
            alice.assistant.a2a(&bob.bot, "SendMessage", marked).await
        };
        send("canary-blocked password: hunter2").await.refused(200, "dlp_blocked");
        let withdrawn = send("canary-withdrawn").await.ok()["task"].take();
        alice.assistant.a2a("", "CancelTask", json!({ "id": withdrawn["id"] })).await.ok();
        let held = send("canary-line").await.ok()["task"].take();
        assert_eq!(scene.bobs_records().await, before);
        assert_eq!(scene.sweep(world).await, Findings::new());

        alice
            .decides(&json!({ "approval_id": held["metadata"]["approvalId"] }), "approved")
            .await
            .ok();
        let findings = scene.sweep(world).await;
        assert!(findings.keys().eq(["line", "line-data"]), "{findings:#?}");
        for place in ["connector GetTask", "host ListTasks", "OAuth list_inbox"] {
            assert!(findings["line"].contains(place), "the sweep is blind at {place}");
        }
    });
}

#[test]
fn nothing_of_an_oauth_client_reaches_others_and_none_of_its_secrets_is_stored() {
    World::run(async |world| {
        let scene = Scene::set(world).await;
        let (alice, [bob, ..]) = (&scene.alice, scene.people());
        let metadata = json!({ "client_name": "canary-name", "redirect_uris": [App::REDIRECT, "https://canary-host.example/"] });
        let id =
            world.anyone.post("/oauth/register", metadata).await.ok()["client_id"].str().to_owned();
        let app = App { anyone: world.anyone.clone(), id };
        let allowed = app
            .asks(alice, &json!({ "state": "canary-state", "scope": "canary-scope" }))
            .await
            .ok();
        let code = param(&allowed["redirect_url"], "code");
        let first = app.redeems(&code).await.ok();
        let pair = app.refreshes(&first).await.ok();
        let drafter = Person { assistant: app.holding(&pair), ..alice.clone() };
        let held = drafter.says(bob, "canary-line").await.ok();
        assert_eq!(scene.sweep(world).await, Findings::new());

        alice.decides(&held, "approved").await.ok();
        let findings = scene.sweep(world).await;
        assert!(findings.keys().eq(["line"]), "{findings:#?}");
        let mut secrets = vec![code.str()];
        for token in
            [&first, &pair].into_iter().flat_map(|it| [&it["access_token"], &it["refresh_token"]])
        {
            secrets.extend(token.str().split('.'));
            drafter.says(bob, token.str()).await.refused(422, "dlp_blocked");
        }
        assert_sealed(world, &secrets);
    });
}
